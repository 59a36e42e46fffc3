import path from 'node:path';
import { plural, type LogReport } from '../../engine';
import { formatScore } from '../shell/heat';
import { withProgress } from '../shell/commands';
import { lineStart, openCommand, shortPlace } from '../shell/navigation';
import { action, ERROR_COLOR, icon, noteRow, section, WARNING_COLOR, warningRow, type Row } from '../shell/row-tree';
import type { Services } from '../shell/services';
import { capitalized, dotted, lines } from '../shell/text';
import type { LogSource } from './choose-log';

/** A row of an event, which Explain This Failure acts on. */
export type EventRow = Row & { event?: number };

type LogEvent = LogReport['anomalies'][number];
type Frame = LogEvent['frames'][number];

/** How many lines stand before and after an event of a compressed log. */
const NEIGHBOURS = 30;

const LEVEL_ICONS: Partial<Record<LogEvent['level'], Row['icon']>> = {
  fatal: icon('flame', ERROR_COLOR),
  error: icon('error', ERROR_COLOR),
  warn: icon('warning', WARNING_COLOR),
};

function frameRow({ root }: LogReport, { file, line, function: name, approximate, deployedAt, changed }: Frame): Row {
  const place = { file: path.resolve(root, file), line };
  return {
    label: name ?? shortPlace(place),
    description: dotted(name && shortPlace(place), approximate && 'approximate', changed && 'changed since'),
    tooltip: lines(
      `${file}:${line}`,
      approximate && 'The line is not certain: the code that ran was built, transformed or of another version.',
      deployedAt && `In the deployed version it was ${deployedAt.file}:${deployedAt.line}.`,
      changed && `The ${changed} has changed since it was deployed.`,
    ),
    icon: icon('debug-stackframe'),
    kind: 'symbol',
    place,
  };
}

/** The editor cannot open a compressed log, so a click there shows the line with its neighbours, under their numbers. */
function opener(
  { texts, engine }: Services,
  source: LogSource,
  report: LogReport,
  event: LogEvent,
): (line: number) => Row['command'] {
  const { logFile } = source;
  if (logFile === undefined)
    return (line) => action(() => texts.show(`${source.name}.log`, source.text, { selection: lineStart(line) }));
  if (!report.format.includes('gzip')) return (line) => openCommand({ file: logFile, line });
  const name = path.basename(logFile);
  return (line) =>
    action(async () => {
      const [from, to] = [Math.max(1, line - NEIGHBOURS), line + event.endLine - event.line + NEIGHBOURS];
      const read = await withProgress(`Reading ${name}`, (task) =>
        engine.call('logLines', { logFile, from, to }, task),
      );
      const numbered = read.map((text, i) => `${String(from + i).padStart(String(to).length)}  ${text}`);
      await texts.show(`${name}, line ${line}.log`, numbered.join('\n'), { selection: lineStart(line - from + 1) });
    });
}

function causeRows({ root }: LogReport, { findings = [], suspects = [] }: LogEvent): Row[] {
  const found = findings.map(({ file, line, reason, actionable }): Row => {
    const place = { file: path.resolve(root, file), line };
    return {
      ...noteRow(reason),
      description: shortPlace(place),
      icon: actionable ? icon('bug', ERROR_COLOR) : icon('lightbulb'),
      place,
    };
  });
  const commits = suspects.map(({ commit, date, subject }): Row => ({
    key: commit,
    label: subject,
    description: dotted(commit.slice(0, 7), date),
    tooltip: lines(subject, `${commit} last changed a line of this stack, on ${date}.`),
    icon: icon('git-commit'),
  }));
  return [...section('Findings on these lines', found), ...section('Last changed by', commits, { expanded: false })];
}

function eventRow(services: Services, source: LogSource, report: LogReport, event: LogEvent): EventRow {
  const {
    template,
    lastLine,
    firstSeen,
    lastSeen,
    text,
    count,
    level,
    line,
    reason,
    score,
    frames,
    causeFrames = [],
    unresolvedFrames = [],
    omittedFrames,
  } = event;
  const open = opener(services, source, report, event);
  const shown = [...new Set([...event.occurrences, lastLine ?? line])];
  const occurrences = shown.map((at): Row => ({
    label: `Line ${at}`,
    description: at === lastLine ? 'latest' : undefined,
    icon: icon('output'),
    command: open(at),
  }));
  const listed = count > shown.length ? `the first ${shown.length - 1} and the latest of ${count}` : String(count);
  // One occurrence's host or id would pass for that of all.
  const [headline = ''] = (count > 1 && template.includes('<*>') ? template : text).split('\n');
  const seen = firstSeen === lastSeen ? firstSeen : `${firstSeen} to ${lastSeen}`;
  return {
    key: `${level}:${event.template}`,
    label: count > 1 ? `${count}× ${headline}` : headline,
    description: dotted(`line ${line}`, lastSeen && `last ${lastSeen}`),
    kind: frames.length + causeFrames.length > 0 ? 'event' : undefined,
    event: line,
    tooltip: lines(
      `${text}\n`,
      capitalized(reason),
      dotted(`Score ${formatScore(score)}`, plural(count, 'time'), `first on line ${line}`),
      seen && `Seen ${seen}`,
    ),
    icon: LEVEL_ICONS[level] ?? icon('info'),
    command: open(line),
    expanded: event === report.anomalies.find((other) => other.frames.length > 0),
    children: [
      ...frames.map((frame) => frameRow(report, frame)),
      ...(omittedFrames ? [noteRow(`and ${plural(omittedFrames, 'more frame')}`)] : []),
      ...section(
        'Caused by',
        causeFrames.map((frame) => frameRow(report, frame)),
      ),
      ...unresolvedFrames.map(noteRow),
      ...causeRows(report, event),
      ...section('In the log', count > 1 ? occurrences : [], { description: listed, expanded: false }),
    ],
  };
}

export function logRows(services: Services, source: LogSource, report: LogReport): EventRow[] {
  const hidden = report.anomalyCount - report.returned;
  return [
    ...(report.warnings ?? []).map(warningRow),
    ...report.anomalies.map((event) => eventRow(services, source, report, event)),
    ...(hidden > 0 ? [noteRow(`and ${plural(hidden, 'kind')} of event with lower scores`)] : []),
  ];
}
