import { isatty } from 'node:tty';
import { stripVTControlCharacters } from 'node:util';
import { InputError } from '../../base/errors';
import { plural } from '../../base/plural';
import { defineCommand } from '../../toolkit/command';
import { color, plain, scoreColumn, sections, table, warningLines } from '../../toolkit/terminal';
import type { ReplyOf } from '../../toolkit/tool';
import { analyzeLogs } from './analyze-logs';
import { MAX_LOG_BYTES, type SourceFrame } from './report';

type Reply = ReplyOf<typeof analyzeLogs>;
type Row = ReplyOf<typeof analyzeLogs>['anomalies'][number];

function frameLine(
  label: string,
  { file, line, function: name, approximate, built, deployedAt, changed }: SourceFrame,
): string {
  const notes = [
    built && 'built file, source not found',
    approximate && 'approximate',
    deployedAt &&
      `was ${deployedAt.file === file ? `line ${deployedAt.line}` : `${deployedAt.file}:${deployedAt.line}`}`,
    changed && `the ${changed} has changed since`,
  ].filter(Boolean);
  return `${label} ${color.cyan(plain(`${file}:${line}`))}${name ? ` in ${plain(name)}` : ''}${notes.length > 0 ? plain(` (${notes.join('; ')})`) : ''}`;
}

function detailsOf({
  reason,
  frames,
  causeFrames = [],
  unresolvedFrames = [],
  omittedFrames,
  count,
  occurrences,
  firstSeen,
  lastSeen,
  findings = [],
  suspects = [],
}: Row): string[] {
  const more = count > occurrences.length ? ', …' : '';
  return [
    color.dim(plain(count > 1 ? `${reason}; lines ${occurrences.join(', ')}${more}` : reason)),
    ...(firstSeen === undefined
      ? []
      : [color.dim(plain(firstSeen === lastSeen ? `at ${firstSeen}` : `from ${firstSeen} to ${lastSeen}`))]),
    ...frames.map((frame) => frameLine('at', frame)),
    ...causeFrames.map((frame) => frameLine('cause at', frame)),
    ...unresolvedFrames.map((frame) => color.dim(`not placed: ${plain(frame)}`)),
    ...(omittedFrames ? [color.dim(`and ${plural(omittedFrames, 'more frame')}`)] : []),
    ...findings.map(({ file, line, detector, reason: why }) =>
      plain(`finding at ${file}:${line} (${detector}): ${why}`),
    ),
    ...suspects.map(({ commit, date, subject }) =>
      plain(`last changed by ${commit.slice(0, 7)} on ${date}: ${subject}`),
    ),
  ];
}

function listing(rows: Row[]): string {
  const [heading = '', ...lines] = table(rows, [
    scoreColumn('Score', (row) => row.score),
    { title: 'Level', value: (row) => row.level },
    { title: 'Count', value: (row) => row.count, right: true },
    { title: 'Line', value: (row) => row.line, right: true },
    { title: 'Event', value: (row) => row.text },
  ]).split('\n');
  const indent = ' '.repeat(stripVTControlCharacters(heading).indexOf('Event') + 2);
  return [heading, ...rows.flatMap((row, i) => [lines[i], ...detailsOf(row).map((detail) => indent + detail)])].join(
    '\n',
  );
}

export const logsCommand = defineCommand({
  name: 'logs',
  summary: 'Find the failures in a log, and the source lines that raised them',
  tool: analyzeLogs,
  argument: { syntax: '[FILE]', parameter: 'logFile' },
  examples: [
    'logs app.log',
    'logs app.log.gz --directory services/api --limit 5',
    'logs app.log --threshold 0 --json',
    'logs - --commit v2.4.0 < trace.txt',
  ],
  async prepare(input, saveStandardInput) {
    if (input.logFile !== '-') return input;
    if (isatty(0)) throw new InputError('Nothing is piped in. Pipe a log into "faultline logs -", or name a file.');
    return { ...input, logFile: await saveStandardInput(MAX_LOG_BYTES) };
  },
  render({ format, lines, events, anomalies, anomalyCount, returned, inconclusive, warnings }: Reply) {
    const read = `${plural(events, 'event')} in ${plural(lines, 'line')} (${format})`;
    const found = inconclusive
      ? `No conclusion from ${read}.`
      : anomalyCount === 0
        ? `Nothing reaches the threshold among ${read}.${events > 0 ? ' --threshold 0 lists every kind.' : ''}`
        : `${returned} of ${plural(anomalyCount, 'anomaly', 'anomalies')}, from ${read}.${returned < anomalyCount ? ' Raise --limit for more.' : ''}`;
    return sections(returned > 0 && listing(anomalies), [found, warningLines(warnings)].filter(Boolean).join('\n'));
  },
});
