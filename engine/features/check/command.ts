import { plural } from '../../base/plural';
import { defineCommand, EXIT, formatMode } from '../../toolkit/command';
import { bullets, code, prose } from '../../toolkit/markdown';
import { color, plain, sections, warningLines } from '../../toolkit/terminal';
import type { ReplyOf } from '../../toolkit/tool';
import { findingsMarkdown, renderFindings } from '../findings';
import { describeFailures, describeSkipped } from '../ranking';
import { check } from './check-project';
import { toSarif } from './sarif';

type Reply = ReplyOf<typeof check>;

/** A gate that could not read the code must not pass. */
const exitCode = ({ error, failures }: Reply): number => (error ? EXIT.failed : failures > 0 ? EXIT.found : EXIT.done);

function summary(reply: Reply): string {
  const { findings, total, scanned, lines, base, preexisting, baselined = 0, notChecked, baselineWritten } = reply;
  if (scanned === 0 && reply.error) return '';
  const noun = base === undefined ? 'finding' : 'new finding';
  const count = total === 0 ? `No ${noun}s` : plural(total, noun);
  const failed = new Set(notChecked.map(({ file }) => file)).size;
  const found = `${count}${base === undefined ? '' : ` since ${base}`} in ${plural(scanned, 'file')} (${plural(lines, 'line')}).`;
  return [
    baselineWritten ? `Wrote ${plural(baselined, 'finding')} to ${baselineWritten}.` : found,
    findings.length < total && `Listed: ${findings.length}.`,
    preexisting && `Not shown: ${plural(preexisting, 'older finding')}.`,
    baselined && !baselineWritten && `In the baseline: ${plural(baselined, 'finding')}.`,
    reply.checker === 'not-installed' && 'No packages are installed, so their types had no say.',
    failed && `${plural(failed, 'file')} could not be checked in full.`,
  ]
    .filter(Boolean)
    .join(' ');
}

const render = (reply: Reply): string =>
  sections(
    ...renderFindings(reply.findings),
    describeFailures(reply.notChecked),
    [
      plain(summary(reply)),
      describeSkipped(reply.skipped),
      warningLines(reply.warnings),
      reply.error && `${color.red('Error:')} ${plain(reply.error)}`,
    ]
      .filter(Boolean)
      .join('\n'),
  );

const markdown = (reply: Reply): string =>
  sections(
    '### Faultline check',
    reply.error && `**Error:** ${prose(reply.error)}`,
    prose(summary(reply)),
    findingsMarkdown(reply.findings),
    bullets(
      'Not checked',
      reply.notChecked.map(({ file, reason }) => `${code(file)}: ${prose(reason)}`),
    ),
    bullets('Warnings', (reply.warnings ?? []).map(prose)),
  );

export const checkCommand = defineCommand({
  name: 'check',
  summary: 'Find runtime bugs with the local detectors; exit with 1 if there are any',
  tool: check,
  argument: { syntax: '[DIR]', parameter: 'directory' },
  examples: [
    'check',
    'check --base main --markdown',
    'check --write-baseline',
    'check --tier lead --detectors floating-promise,lost-update',
    'check packages/api --sarif > faultline.sarif',
  ],
  prepare: (input) => ({
    ...input,
    detectors:
      input.detectors &&
      String(input.detectors)
        .match(/[^\s,]+/g)
        ?.slice(),
  }),
  render,
  exitCode,
  modes: [
    formatMode(check, '--sarif', 'Print SARIF 2.1.0, for code scanning.', (reply) => ({
      text: JSON.stringify(toSarif(reply), undefined, 2),
      exitCode: exitCode(reply),
    })),
    formatMode(check, '--markdown', 'Print a short comment for a pull request.', (reply) => ({
      text: markdown(reply),
      exitCode: exitCode(reply),
    })),
  ],
});
