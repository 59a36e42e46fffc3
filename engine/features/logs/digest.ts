import { setImmediate } from 'node:timers/promises';
import { plural } from '../../base/plural';
import type { Task } from '../../base/task';
import { Assembler } from './events/assembler';
import { EventReader } from './events/event';
import { TestReports } from './events/test-reports';
import type { Kind } from './kinds/kind';
import { rarityOf, scoreOf } from './kinds/score';
import { KindTable, MAX_KINDS } from './kinds/table';
import { readBytes, unreadableLog } from './read/bytes';
import { CsvRows } from './read/csv-rows';
import { ChunkDecoder } from './read/decoder';
import { JsonDocuments } from './read/json-documents';
import { LineSplitter, MAX_LINE_LENGTH, type TakeLine } from './read/lines';

export type LogSource = { file: string; maxBytes?: number } | { text: string };

export interface ScoredKind {
  kind: Kind;
  score: number;
}

/** All that is kept of a log once it has been read. */
export interface Digest {
  format: string;
  lines: number;
  events: number;
  /** Worst first. */
  kinds: ScoredKind[];
  /** Events with a time, a level, a status, a stack or a record's message, and those with a stack. */
  formed: number;
  traced: number;
  /** What was not read or not kept. */
  warnings: string[];
}

const TEXT_PIECE = 64 * 1024;
/** The table holds on to the latest line of each kind, and with it a piece of the log, for at most this many pieces. */
const PIECES_HELD = 32;
/** A format is named if this share of the events has it. */
const NAMED_SHARE = 0.02;

class Tally {
  private readonly counts = new Map<string, { name: string; count: number }>();

  private last = { name: '', count: 0 };

  add(name: string): void {
    if (name !== this.last.name) {
      this.last = this.counts.get(name) ?? { name, count: 0 };
      this.counts.set(name, this.last);
    }
    this.last.count++;
  }

  common(total: number): string {
    const frequent = [...this.counts].filter(([, { count }]) => count >= total * NAMED_SHARE);
    return frequent
      .sort((a, b) => b[1].count - a[1].count)
      .map(([name]) => name)
      .join(' + ');
  }
}

/** Hands a log's text to `lines`, until it ends or `goOn`, which is asked after each piece, returns false. */
export async function feed(
  source: LogSource,
  lines: LineSplitter,
  task: Task,
  goOn: () => boolean,
): Promise<{ storage: string[]; problem?: string }> {
  if ('text' in source) {
    for (let at = 0; at < source.text.length && goOn(); at += TEXT_PIECE) {
      task.signal?.throwIfAborted();
      lines.write(source.text.slice(at, at + TEXT_PIECE));
      await setImmediate();
    }
    lines.end();
    return { storage: [] };
  }
  const decoder = new ChunkDecoder();
  const take = (bytes: Buffer): boolean => {
    lines.write(decoder.write(bytes));
    return !decoder.binary && goOn();
  };
  const { gzip, problem } = await readBytes(source.file, take, task, source.maxBytes);
  lines.write(decoder.end());
  lines.end();
  if (decoder.binary) throw unreadableLog(source.file, 'holds binary data, not text');
  if (problem && lines.count === 0)
    throw unreadableLog(source.file, problem, 'nothing of it could be read; get a new copy');
  const { encoding = 'utf-8' } = decoder;
  return { storage: [...(encoding === 'utf-8' ? [] : [encoding]), ...(gzip ? ['gzip'] : [])], problem };
}

/** Streams a log into its kinds of event. Memory does not grow with the log. */
export async function digestLog(source: LogSource, allOccurrences: boolean, task: Task = {}): Promise<Digest> {
  const table = new KindTable(allOccurrences);
  const reader = new EventReader();
  const [formats, wrappers] = [new Tally(), new Tally()];
  const overlong = { count: 0, first: 0 };
  const noteOverlong = (line: number): void => {
    if (overlong.count++ === 0) overlong.first = line;
  };
  let [formed, traced, pieces] = [0, 0, 0];
  const reports = new TestReports((entry) => {
    const event = reader.read(entry);
    table.add(event);
    if (entry.formed || event.level !== 'none') formed++;
    if (event.traced || event.stack) traced++;
    formats.add(entry.format);
    if (entry.wrapper) wrappers.add(entry.wrapper);
  });
  const assembler = new Assembler((entry) => reports.add(entry), noteOverlong);
  const take: TakeLine = (text, line, endLine) => assembler.add(text, line, endLine);
  const documents = new JsonDocuments(take, noteOverlong);
  const rows = new CsvRows(take, (text, line) => documents.add(text, line));
  const lines = new LineSplitter(
    (text, line) => rows.add(text, line),
    noteOverlong,
    (text, line, first) => {
      rows.passTitles();
      return documents.addPiece(text, line, first);
    },
  );
  const { storage, problem } = await feed(source, lines, task, () => {
    if (++pieces % PIECES_HELD === 0) table.readTimes();
    return true;
  });
  rows.end();
  documents.end(lines.count);
  assembler.end();
  reports.end();

  const { events, dropped } = table;
  const kinds = table
    .finish()
    .map((kind) => ({ kind, score: scoreOf(kind.first, kind.wording, rarityOf(kind.count, events)) }));
  kinds.sort((a, b) => b.score - a.score || a.kind.first.line - b.kind.first.line);

  const warnings = [
    problem && `The log ${problem}. Only its first ${plural(lines.count, 'line')} could be read.`,
    overlong.count > 0 &&
      `${plural(overlong.count, 'line')} passed the limit of ${MAX_LINE_LENGTH / 1024 ** 2} MB and only the start was read, first at line ${overlong.first}.`,
    documents.cut.count > 0 &&
      `A list of JSON records is cut short or damaged at line ${documents.cut.first}. The records before that were read.`,
    dropped.events > 0 &&
      `The log passed the limit of ${plural(MAX_KINDS, 'kind')} of event. ${plural(dropped.events, 'event')} scoring at most ${dropped.score.toFixed(2)} are in no row, so counts may be low. Split or filter the log to see them.`,
  ].filter((warning) => typeof warning === 'string');
  const written = [formats.common(events) || 'empty', wrappers.common(events), rows.header && 'CSV']
    .filter(Boolean)
    .join(' in ');
  return { format: [written, ...storage].join(', '), lines: lines.count, events, formed, traced, kinds, warnings };
}
