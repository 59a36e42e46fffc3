import { plural } from '../../base/plural';
import { bullets, code, places, prose } from '../../toolkit/markdown';
import { sections } from '../../toolkit/terminal';
import { findingsMarkdown } from '../findings';
import { shownName } from '../ranking';
import { describeBroken } from './broken-uses';
import { allNewFindings, omittedOf, totalOf, type ChangesReply } from './reply';
import { describeEntryPoint, describePath, summaryOf } from './summary';

/** What a reviewer should know of a change. Scores and callers are left to the full report. */
export function changesMarkdown(reply: ChangesReply): string {
  const { files, broken, tests, untested, omitted = {}, hint, warnings = [] } = reply;
  const { findings, moreFindings } = allNewFindings(reply);
  return sections(
    '### Faultline changes',
    prose(hint ?? totalOf(reply)),
    summaryOf(reply, code),
    bullets(
      'Broken',
      broken.map((row) => `${prose(describeBroken(row))}. Still used at ${places(row.usedAt, row.omittedUses)}.`),
      omitted.broken,
    ),
    findingsMarkdown(findings),
    moreFindings > 0 && `${plural(moreFindings, 'more new finding')} not shown.`,
    bullets(
      'Calls removed',
      files.flatMap(({ file, removedCalls }) =>
        removedCalls.map(
          ({ name, from, line }) =>
            `${code(`${file}:${line}`)}: ${code(shownName(from))} no longer calls ${code(name)}`,
        ),
      ),
      omittedOf(reply, 'removedCalls'),
    ),
    bullets(
      'Tests deleted or skipped',
      files.flatMap(({ file, removedTests }) => removedTests.map((title) => `${code(file)}: ${prose(title)}`)),
      omittedOf(reply, 'removedTests'),
    ),
    bullets(
      'Could not be compared',
      files.flatMap(({ file, problem }) => (problem ? `${code(file)}: ${prose(problem)}` : [])),
    ),
    bullets(
      'Entry points',
      reply.entryPoints.map(
        (row) => `${describeEntryPoint(row, code)}${row.path.length > 1 ? `: ${code(describePath(row))}` : ''}`,
      ),
      omitted.entryPoints,
    ),
    bullets(
      'Tests to run',
      tests.map(({ file, reason }) => `${code(file)} ${prose(reason)}`),
      omitted.tests,
    ),
    reply.testCommand !== undefined && `To run them: ${code(reply.testCommand)}`,
    bullets('No link from a test was found', untested.map(code), omitted.untested),
    bullets('Warnings', warnings.map(prose)),
  );
}
