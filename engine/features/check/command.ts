import { plural } from '../../base/plural';
import { defineCommand, EXIT } from '../../toolkit/command';
import { plain, sections, warningLines } from '../../toolkit/terminal';
import { callTool, type ReplyOf } from '../../toolkit/tool';
import { renderFinding } from '../findings';
import { describeFailures, describeSkipped } from '../ranking';
import { checkProject } from './check-project';
import { toSarif } from './sarif';

type Reply = ReplyOf<typeof checkProject>;

/** A gate that could read none of the code must not pass. */
function exitCode({ findings, scanned, notChecked }: Reply): number {
  if (findings.length > 0) return EXIT.found;
  return scanned === 0 && notChecked.length > 0 ? EXIT.failed : EXIT.done;
}

function total({ findings, scanned, lines, base, preexisting, notChecked }: Reply): string {
  if (scanned === 0) return 'No source file could be checked.';
  const noun = base === undefined ? 'finding' : 'new finding';
  const count = findings.length === 0 ? `No ${noun}s` : plural(findings.length, noun);
  const since = base === undefined ? '' : ` since ${plain(base)}`;
  const older = preexisting ? ` Not shown: ${plural(preexisting, 'older finding')}.` : '';
  const failed = new Set(notChecked.map(({ file }) => file)).size;
  const partial = failed > 0 ? ` ${plural(failed, 'file')} could not be checked in full.` : '';
  return `${count}${since} in ${plural(scanned, 'file')} (${plural(lines, 'line')}).${older}${partial}`;
}

export const checkCommand = defineCommand({
  name: 'check',
  summary: 'Find runtime bugs with the local detectors; exit with 1 if there are any',
  tool: checkProject,
  argument: { syntax: '[DIR]', parameter: 'directory' },
  examples: ['check', 'check --base main', 'check packages/api --sarif > faultline.sarif'],
  render: (reply) =>
    sections(
      reply.findings.map((finding) => renderFinding(finding.file, finding)).join('\n\n'),
      describeFailures(reply.notChecked),
      [total(reply), describeSkipped(reply.skipped), warningLines(reply.warnings)].filter(Boolean).join('\n'),
    ),
  exitCode,
  modes: [
    {
      flag: '--sarif',
      description: 'Print SARIF 2.1.0, for code scanning.',
      async run(input, workspace, task) {
        const reply = await callTool(checkProject, input, workspace, task);
        return { text: JSON.stringify(toSarif(reply), undefined, 2), exitCode: exitCode(reply) };
      },
    },
  ],
});
