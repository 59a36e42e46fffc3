import path from 'node:path';
import { plural, type LogReport } from '../../engine';
import { formatScore } from '../shell/heat';
import { lineStart, openCommand, shortPlace } from '../shell/navigation';
import { action, ERROR_COLOR, icon, noteRow, section, WARNING_COLOR, warningRow, type Row } from '../shell/row-tree';
import type { Services } from '../shell/services';
import { capitalized, dotted, lines } from '../shell/text';
import type { LogSource } from './choose-log';

type LogEvent = LogReport['anomalies'][number];
type Frame = LogEvent['frames'][number];

const LEVEL_ICONS: Partial<Record<LogEvent['level'], Row['icon']>> = {
  fatal: icon('flame', ERROR_COLOR),
  error: icon('error', ERROR_COLOR),
  warn: icon('warning', WARNING_COLOR),
};

function frameRow({ root }: LogReport, { file, line, function: name, approximate }: Frame): Row {
  const place = { file: path.resolve(root, file), line };
  return {
    label: name ?? shortPlace(place),
    description: dotted(name && shortPlace(place), approximate && 'approximate'),
    tooltip: lines(
      `${file}:${line}`,
      approximate && 'Placed by its name, without a source map. The line is not certain.',
    ),
    icon: icon('debug-stackframe'),
    kind: 'symbol',
    place,
  };
}

/** The editor cannot open a compressed log, so a click there shows the event's own text. */
function opener(
  { texts }: Services,
  source: LogSource,
  report: LogReport,
  event: LogEvent,
): (line: number) => Row['command'] {
  if (source.logFile === undefined)
    return (line) => action(() => texts.show(`${source.name}.log`, source.text, { selection: lineStart(line) }));
  const name = `${path.basename(source.logFile)}, line ${event.line}.log`;
  if (report.format.includes('gzip')) return () => action(() => texts.show(name, event.text));
  return (line) => openCommand({ file: source.logFile, line });
}

function eventRow(services: Services, source: LogSource, report: LogReport, event: LogEvent): Row {
  const {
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
  const occurrences = event.occurrences.map((at): Row => ({
    label: `Line ${at}`,
    icon: icon('output'),
    command: open(at),
  }));
  const listed = count > occurrences.length ? `the first ${occurrences.length} of ${count}` : String(count);
  const [headline = ''] = text.split('\n');
  return {
    key: `${level}:${event.template}`,
    label: count > 1 ? `${count}× ${headline}` : headline,
    description: `line ${line}`,
    tooltip: lines(
      `${text}\n`,
      capitalized(reason),
      dotted(`Score ${formatScore(score)}`, plural(count, 'time'), `first on line ${line}`),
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
      ...section('In the log', count > 1 ? occurrences : [], { description: listed, expanded: false }),
    ],
  };
}

export function logRows(services: Services, source: LogSource, report: LogReport): Row[] {
  const hidden = report.anomalyCount - report.returned;
  return [
    ...(report.warnings ?? []).map(warningRow),
    ...report.anomalies.map((event) => eventRow(services, source, report, event)),
    ...(hidden > 0 ? [noteRow(`and ${plural(hidden, 'kind')} of event with lower scores`)] : []),
  ];
}
