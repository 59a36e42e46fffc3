import { plural } from '../../base/plural';
import { defineCommand, formatMode } from '../../toolkit/command';
import { color, plain, scoreColumn, sections, table, warningLines } from '../../toolkit/terminal';
import { renderFindings } from '../findings';
import { shownName } from '../ranking';
import { analyzeChanges } from './analyze-changes';
import { describeBroken } from './broken-uses';
import { changesMarkdown } from './markdown';
import { allNewFindings, omittedOf, totalOf, type ChangesReply } from './reply';
import { describePath, summaryOf } from './summary';

/** A heading over rows of text, with the count of those that were cut. Nothing if there are neither. */
function list(heading: string, rows: string[], omitted = 0): string | false {
  const more = omitted > 0 ? [color.dim(`  and ${omitted} more`)] : [];
  return (
    rows.length + omitted > 0 && [color.bold(heading), ...rows.map((row) => `  ${plain(row)}`), ...more].join('\n')
  );
}

function riskTable({ files, omitted }: ChangesReply): string | false {
  type Row = { label: string; change?: string; from?: string; riskBefore?: number; riskAfter?: number };
  const more = (count: number | undefined, indent: string, noun: string): Row[] =>
    count ? [{ label: `${indent}and ${plural(count, `more ${noun}`)}` }] : [];
  const rows = files.flatMap((file): Row[] => [
    { ...file, label: file.file },
    ...file.functions.map((row) => ({ ...row, label: `  ${shownName(row.name)}:${row.line}` })),
    ...more(file.omitted?.functions, '  ', 'function'),
  ]);
  return (
    rows.length > 0 &&
    table(
      [...rows, ...more(omitted?.files, '', 'file')],
      [
        scoreColumn('Before', (row) => (row.change === 'added' ? undefined : row.riskBefore)),
        scoreColumn('After', (row) => (row.change === 'deleted' ? undefined : row.riskAfter)),
        { title: 'Change', value: (row) => row.change, paint: color.dim },
        { title: 'File and function', value: ({ label, from }) => (from ? `${label} (from ${from})` : label) },
      ],
    )
  );
}

function render(reply: ChangesReply): string {
  const { files, broken, affected, tests, untested, notAnalyzed, omitted = {}, hint } = reply;
  const { findings, moreFindings } = allNewFindings(reply);
  const brokenRows = broken.flatMap(({ name, file, what, usedAt, omittedUses }) => [
    describeBroken({ name, file, what }),
    ...usedAt.map((place) => `  still used at ${place.file}:${place.line}`),
    ...(omittedUses ? [`  and ${plural(omittedUses, 'more place')}`] : []),
  ]);
  return sections(
    plain(summaryOf(reply) || ''),
    list('Broken', brokenRows, omitted.broken),
    findings.length > 0 && [color.bold('New findings'), ...renderFindings(findings)].join('\n'),
    moreFindings > 0 && `${plural(moreFindings, 'more new finding')} not shown.`,
    list(
      'Calls removed',
      files.flatMap(({ file, removedCalls }) =>
        removedCalls.map(({ name, from, line }) => `${file}:${line}  ${shownName(from)} no longer calls ${name}`),
      ),
      omittedOf(reply, 'removedCalls'),
    ),
    list(
      'Tests deleted or skipped',
      files.flatMap(({ file, removedTests }) => removedTests.map((title) => `${file}  ${title}`)),
      omittedOf(reply, 'removedTests'),
    ),
    list(
      'Could not be compared',
      files.flatMap(({ file, problem }) => (problem ? `${file}: ${problem}` : [])),
    ),
    riskTable(reply),
    list(
      'Entry points',
      reply.entryPoints.map(
        (row) =>
          `${row.file}:${row.line}  ${row.kind} ${row.name}${row.path.length > 1 ? `: ${describePath(row)}` : ''}`,
      ),
      omitted.entryPoints,
    ),
    list(
      'Affected callers',
      affected.map(
        ({ name, file, line, depth }) =>
          `${file}:${line}  ${shownName(name)}${depth > 1 ? ` (${depth} calls away)` : ''}`,
      ),
      omitted.affected,
    ),
    list(
      'Tests to run',
      tests.map(({ file, reason }) => `${file}  ${reason}`),
      omitted.tests,
    ),
    reply.testsInOtherPackages !== undefined &&
      color.dim(`Not listed: ${plural(reply.testsInOtherPackages, 'linked test')} in other packages.`),
    list('To run them', reply.testCommand === undefined ? [] : [reply.testCommand]),
    list('No link from a test was found', untested, omitted.untested),
    list('Changed, but not source', notAnalyzed, omitted.notAnalyzed),
    [
      plain(hint ?? totalOf(reply)),
      reply.truncated && 'Some lists were cut; raise --limit for more.',
      warningLines(reply.warnings),
    ]
      .filter(Boolean)
      .join('\n'),
  );
}

export const changesCommand = defineCommand({
  name: 'changes',
  summary: 'Show what a change breaks, whom it affects and which tests to run',
  tool: analyzeChanges,
  argument: { syntax: '[DIR]', parameter: 'directory' },
  examples: ['changes', 'changes --base main --markdown', 'changes packages/api --base HEAD~3 --json'],
  render,
  modes: [
    formatMode(analyzeChanges, '--markdown', 'Print a short comment for a pull request.', (reply) => ({
      text: changesMarkdown(reply),
    })),
  ],
});
