import { explain, InputError } from '../../base/errors';
import { plural } from '../../base/plural';
import { defineCommand, EXIT } from '../../toolkit/command';
import { color, plain, table } from '../../toolkit/terminal';
import type { ReplyOf } from '../../toolkit/tool';
import { listProviders } from './list-providers';
import { predictFailures, type VerdictReply } from './predict-failures';
import { previewPrompts } from './preview';
import { renderVerdicts } from './render';

const verdictsIn = (reply: ReplyOf<typeof predictFailures>): VerdictReply[] => reply.results ?? [reply as VerdictReply];

export const predictCommand = defineCommand({
  name: 'predict',
  summary: 'Have a model, or the local detectors, name the line likeliest to fail',
  tool: predictFailures,
  argument: { syntax: '<FILE...>', parameter: 'files' },
  hidden: ['file'],
  examples: [
    'predict src/orders.ts',
    'predict src/orders.ts src/stock.ts --base main --provider codex',
    'predict src/orders.ts --provider local',
    'predict src/orders.ts --print-prompt',
  ],
  prepare: ({ files, ...rest }) => (files?.length === 1 ? { ...rest, file: files[0] } : { ...rest, files }),
  // A failure is printed beside its file.
  wording: (problem) => explain(problem.parameter === 'file' ? { ...problem, parameter: undefined } : problem),
  render: (reply) => renderVerdicts(verdictsIn(reply), reply.failures ?? []),
  exitCode: (reply) =>
    reply.failures?.length || verdictsIn(reply).some(({ status }) => status === 'unavailable')
      ? EXIT.failed
      : EXIT.done,
  modes: [
    {
      flag: '--print-prompt',
      description: 'Print exactly what would be sent, and send nothing.',
      async run(input, workspace, task) {
        const { prompts, failures } = await previewPrompts(input, workspace, task);
        if (failures.length > 0) throw new InputError(failures.map(({ error }) => error).join(' '));
        if (prompts.length === 0) return { text: 'Nothing would be sent.' };
        // A prompt has its control characters spelled out already, so it is safe to print as it is.
        const heading = (file: string): string => (input.files ? `===== ${plain(file)} =====\n` : '');
        const masked = prompts.reduce((sum, prompt) => sum + prompt.masked, 0);
        const note = masked > 0 ? `${plural(masked, 'secret')} masked.` : undefined;
        return { text: prompts.map(({ file, text }) => heading(file) + text).join('\n\n'), note };
      },
    },
  ],
});

export const providersCommand = defineCommand({
  name: 'providers',
  summary: 'Show which model CLIs are installed and signed in',
  tool: listProviders,
  examples: ['providers', 'providers --json'],
  render: ({ providers }) =>
    table(providers, [
      { title: 'Provider', value: (row) => row.id },
      { title: 'Installed', value: (row) => (row.installed ? (row.version ?? 'yes') : 'no') },
      {
        title: 'Signed in',
        value: ({ signedIn, provisional }) =>
          signedIn === null ? 'unknown' : signedIn ? `yes${provisional ? ' (not tried)' : ''}` : 'no',
      },
      { title: 'Next step', value: (row) => row.hint, paint: color.dim },
    ]),
});
