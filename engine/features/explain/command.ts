import { z } from 'zod';
import { plural } from '../../base/plural';
import { defineCommand, EXIT } from '../../toolkit/command';
import { color, plain, sections, warningLines } from '../../toolkit/terminal';
import { checkInput, defineTool } from '../../toolkit/tool';
import { renderFindings } from '../findings';
import { analyzeLogs, logsCommand } from '../logs';
import { PROVIDER_IDS } from '../predict';
import { explainFailure, explanationSchema, previewExplanation, type Explanation } from './explain';

/** `analyze_logs` never sends anything, so explaining is an addition that only the command line has. */
const explainableLogs = defineTool({
  ...analyzeLogs,
  input: analyzeLogs.input.extend({
    explain: z
      .boolean()
      .default(false)
      .describe("Send one event, masked, with its frames' code to a model, and print the cause."),
    event: z
      .int()
      .min(1)
      .optional()
      .describe('With --explain: the Line of the event. Default: the worst with a frame.'),
    provider: z.enum(PROVIDER_IDS).optional().describe('With --explain. Default: first installed CLI.'),
    model: z.string().optional().describe("With --explain. Default: the provider's."),
    refresh: z.boolean().default(false).describe('With --explain: ignore a saved answer.'),
  }),
  output: analyzeLogs.output.extend({ explanation: explanationSchema.optional() }),
  async run(input, workspace, task) {
    const reply = await analyzeLogs.run(input, workspace, task);
    if (!input.explain) return reply;
    return { ...reply, explanation: explanationSchema.parse(await explainFailure(input, workspace, task)) };
  },
});

function renderExplanation({
  line,
  status,
  summary,
  findings,
  error,
  viaProvider,
  cached,
  masked,
  warnings,
}: Explanation): string {
  const facts = [
    `By ${viaProvider}`,
    cached && 'Saved from an earlier call',
    masked && `${plural(masked, 'secret')} masked`,
  ];
  return [
    color.bold(`The cause of the event on line ${line}`),
    error !== undefined && `${color.yellow('unavailable')}  ${plain(error)}`,
    summary !== undefined && plain(summary),
    status === 'none' && 'The model found no cause in the code that it was sent.',
    findings.length > 0 && renderFindings(findings),
    error === undefined && color.dim(`${facts.filter(Boolean).join('. ')}.`),
    warningLines(warnings),
  ]
    .filter(Boolean)
    .join('\n');
}

export const explainableLogsCommand = defineCommand({
  ...logsCommand,
  tool: explainableLogs,
  examples: [...logsCommand.examples, 'logs app.log --explain --event 212'],
  render: (reply) =>
    sections(logsCommand.render(reply), reply.explanation !== undefined && renderExplanation(reply.explanation)),
  exitCode: ({ explanation }) => (explanation?.status === 'unavailable' ? EXIT.failed : EXIT.done),
  modes: [
    {
      flag: '--print-prompt',
      description: 'Print exactly what --explain would send, and send nothing.',
      async run(input, workspace, task) {
        const { text, masked } = await previewExplanation(checkInput(explainableLogs, input), workspace, task);
        return { text, note: masked > 0 ? `${plural(masked, 'secret')} masked.` : undefined };
      },
    },
  ],
});
