import { MAX_LINE_LENGTH } from '../read/lines';
import type { Entry } from './entry';
import { linesOfRecords } from './exported';
import { Grouper } from './grouper';
import { isFrame } from './stack';
import { unwrap, type Unwrapped } from './wrappers';

/** What is still open of one program's output. */
interface Writer {
  events: Grouper;
  /** The pieces so far of a line that the container runtime split. */
  partial?: { source: Unwrapped; line: number; endLine: number };
}

const MAX_WRITERS = 32;

/** Recovers each program's own lines from a log that wraps, splits and interleaves them, and has them grouped into events. */
export class Assembler {
  private readonly writers = new Map<string, Writer>();
  private splitLines = 0;
  private last: { name: string; writer: Writer };

  constructor(
    private readonly emit: (entry: Entry) => void,
    private readonly onOverlong: (line: number) => void,
  ) {
    this.last = { name: '', writer: { events: new Grouper(emit) } };
    this.writers.set('', this.last.writer);
  }

  add(text: string, line: number, endLine: number, contained = false): void {
    // The last piece of a split line is no line of its own, so only the runtime's wrapper may come off it.
    const outer = this.splitLines > 0 ? unwrap(text, true) : undefined;
    const source = outer && this.writers.get(outer.writer)?.partial ? outer : unwrap(text);
    const records = source.fields && !contained ? linesOfRecords(source.fields) : undefined;
    if (records) {
      for (const record of records) this.add(record, line, endLine, true);
      return;
    }
    // The journal prints a message's further lines indented, without their prefix.
    const inherits = source.wrapper === undefined && (text === '' || text.charCodeAt(0) <= 32);
    const before = this.last;
    const writer = inherits ? before.writer : this.writerOf(source.writer);
    // A paste may begin in the middle of a line, behind the prefix that the error's frames have.
    if (line === 2 && before.name === '' && !writer.events.current && isFrame(source.text))
      [writer.events.current, before.writer.events.current] = [before.writer.events.current, undefined];
    if (source.partial) {
      if (writer.partial) return this.extendPartial(writer.partial, source.text, line);
      writer.partial = { source, line, endLine: line };
      this.splitLines++;
    } else if (writer.partial) {
      this.extendPartial(writer.partial, source.text, line);
      this.endPartial(writer);
    } else this.addLines(writer, source, line, endLine);
  }

  end(): void {
    for (const writer of this.writers.values()) this.close(writer);
  }

  private extendPartial(partial: NonNullable<Writer['partial']>, text: string, line: number): void {
    if (partial.source.text.length <= MAX_LINE_LENGTH) partial.source.text += text;
    partial.endLine = line;
  }

  private endPartial(writer: Writer): void {
    if (!writer.partial) return;
    const { source, line, endLine } = writer.partial;
    writer.partial = undefined;
    this.splitLines--;
    if (source.text.length > MAX_LINE_LENGTH) this.onOverlong(line);
    this.addLines(writer, { ...unwrap(source.text), wrapper: source.wrapper, raw: source.raw }, line, endLine);
  }

  private writerOf(name: string): Writer {
    if (name === this.last.name) return this.last.writer;
    const writer = this.writers.get(name) ?? { events: new Grouper(this.emit) };
    // A map keeps the order of insertion, so the writer that has been silent longest comes first.
    this.writers.delete(name);
    this.writers.set(name, writer);
    if (this.writers.size > MAX_WRITERS) {
      const [oldest] = this.writers;
      if (oldest) {
        this.close(oldest[1]);
        this.writers.delete(oldest[0]);
      }
    }
    this.last = { name, writer };
    return writer;
  }

  private close(writer: Writer): void {
    this.endPartial(writer);
    writer.events.close();
  }

  /** A wrapper may hold a whole stack in one of its records. */
  private addLines(writer: Writer, source: Unwrapped, line: number, endLine: number): void {
    if (source.wrapper === undefined || source.fields || !source.text.includes('\n'))
      return writer.events.add(source, line, endLine);
    for (const text of source.text.split(/\r?\n/)) writer.events.add({ ...source, text }, line, endLine);
  }
}
