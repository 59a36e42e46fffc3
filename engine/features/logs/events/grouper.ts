import { MAX_MESSAGE_LENGTH, openEntry, type Entry } from './entry';
import { isCaption, readHeader } from './header';
import {
  announcesError,
  CARET,
  goesOn,
  indentOf,
  isBare,
  isHead,
  LAST_WORDS,
  lastCodeOf,
  LOCATION,
  mayBeginError,
  NATIVE_FRAME,
  NPM_REPORT,
} from './line-shapes';
import { endsInQuote, isLogfmt } from './logfmt';
import { isCodeFrame, isPlaceless, looseFrame, prefixedFrame } from './loose-frames';
import { ERROR_HEAD, isFrame } from './stack';
import { isInBlock, roleOf } from './test-reports';
import type { Unwrapped } from './wrappers';

const MAX_HELD = 24;
const MAX_BODY_LENGTH = 64 * 1024;
/** How many lines of other writers may stand between two lines of one event. */
const MAX_GAP = 200;

function append(entry: Entry, text: string, endLine: number): void {
  if (entry.body.length < MAX_BODY_LENGTH) entry.body += `\n${text.slice(0, MAX_BODY_LENGTH)}`;
  entry.endLine = endLine;
}

/** Gathers one program's lines into events: a stack, its causes and a printed object belong to the line before them. */
export class Grouper {
  current: Entry | undefined;
  /** Entries before `current` that a stack may yet show to be the start of the same event. */
  private readonly held: Entry[] = [];

  constructor(private readonly emit: (entry: Entry) => void) {}

  add(source: Unwrapped, line: number, endLine: number): void {
    if (lastCodeOf(source.text) <= 32) source.text = source.text.trimEnd();
    const { text } = source;
    const indent = indentOf(text);
    if (indent < 0 || (text.charCodeAt(indent) === 96 && /^\s*`{3,}[\w-]*$/.test(text))) return;
    const { current } = this;
    const near = current !== undefined && line - current.endLine <= MAX_GAP;
    const role = source.fields || current?.inQuote ? undefined : roleOf(text);
    // An error's own message may hold a numbered list.
    const opens =
      role !== undefined &&
      (role !== 'heading' || current?.role !== undefined || !(near && !current.hasFrames && isHead(current)));
    if (near && !source.fields && !opens && this.continues(current, text, indent, endLine)) return;

    const entry = openEntry(source, line, endLine, indent);
    if (opens) entry.role = role;
    if ((!near || entry.message.length < text.length) && isFrame(entry.message)) {
      // Some loggers give every line of a stack a header.
      if (near) return this.addFrame(current, entry.message, endLine);
      entry.body = entry.message;
      entry.hasFrames = true;
    }
    if (current) {
      if (
        near &&
        this.held.length < MAX_HELD &&
        isBare(entry) &&
        !current.hasFrames &&
        (this.held.length > 0 || (current.role === undefined && mayBeginError(current)))
      )
        this.held.push(current);
      else {
        this.release();
        this.emit(current);
      }
    }
    this.current = entry;
  }

  /** Emits all that is open. */
  close(): void {
    this.release();
    if (this.current) this.emit(this.current);
    this.current = undefined;
  }

  private release(): void {
    if (this.held.length > 0) for (const entry of this.held.splice(0)) this.emit(entry);
  }

  /** Adds the line to the open event if it belongs there. */
  private continues(current: Entry, text: string, indent: number, line: number): boolean {
    if (current.inQuote && !isLogfmt(text)) {
      append(current, text, line);
      current.inQuote = endsInQuote(text) && line - current.line < MAX_GAP;
      return true;
    }
    if (isFrame(text)) {
      this.addFrame(current, text, line);
      return true;
    }
    if (current.thrownAt !== undefined && current.message === '') {
      if (!isCodeFrame(text)) current.message = text.trim().replace(/^⨯ /, '').slice(0, MAX_MESSAGE_LENGTH);
      current.endLine = line;
      return true;
    }
    if (lastCodeOf(text) === 94 && CARET.test(text) && this.startCrash(current, line)) return true;
    if (indent === 0 && (current.hasFrames || current.thrownAt !== undefined) && LAST_WORDS.test(text)) {
      current.crashed = true;
      current.endLine = line;
      return true;
    }

    if (current.level === 'fatal' && NATIVE_FRAME.test(text)) {
      current.endLine = line;
      return true;
    }
    if (current.format === 'npm' && current.level === 'error' && NPM_REPORT.test(text)) {
      const said = text.replace(NPM_REPORT, '');
      if (isFrame(said)) this.addFrame(current, said, line);
      else current.message = `${current.message} ${said}`.trim().slice(0, MAX_MESSAGE_LENGTH);
      current.endLine = line;
      return true;
    }

    if (this.continuesStack(current, text, line)) return true;
    const belongs = (current.role !== undefined && isInBlock(current, text, indent)) || goesOn(current, text, indent);
    if (belongs) append(current, text, line);
    return belongs;
  }

  /** Adds a line that is part of a stack only by what stands above it. */
  private continuesStack(current: Entry, text: string, line: number): boolean {
    // Most lines follow a request that was served, or plain information.
    if (!current.hasFrames && (current.level === 'info' || (current.status ?? 500) < 500)) return false;
    const last = lastCodeOf(text);
    const endsLikeFrame = last === 41 || last === 123 || (last >= 48 && last <= 57);
    const prefixed = endsLikeFrame && text.includes(' at ') && prefixedFrame(text, current.text);
    if (prefixed && !ERROR_HEAD.test(text.slice(0, text.indexOf(' at ')))) {
      const bare = current.text.trim().split(/\s+/).slice(prefixed.words).join(' ');
      const header = readHeader(bare, false);
      if (!current.hasFrames && current.message.length > bare.length) {
        current.message = bare.slice(header.length, MAX_MESSAGE_LENGTH);
        current.level ??= header.level;
      }
      this.addFrame(current, prefixed.frame, line);
      return true;
    }
    if (current.hasFrames && (isPlaceless(text) || isCodeFrame(text))) {
      current.endLine = line;
      return true;
    }
    const failing =
      current.hasFrames ||
      current.role !== undefined ||
      current.thrownAt !== undefined ||
      this.held.length > 0 ||
      mayBeginError(current);
    if (!failing) return false;
    const frame = looseFrame(text);
    if (frame === undefined) {
      if (!isCodeFrame(text)) return false;
      // An error may show its code and have no stack. The lines above, which name the place, are then its own.
      const entry = this.gather(current, true);
      if (isHead(entry)) entry.level ??= 'error';
      entry.endLine = line;
      return true;
    }
    // A path and a line alone are how Node begins the report of a new crash.
    if (LOCATION.test(text) && !/:\d+:\d+$/.test(text)) return false;
    // Before the first frame, a place alone on its line belongs to the error's message.
    if (!current.hasFrames && !/[\s@]|^\(/.test(text)) return false;
    this.addFrame(current, frame, line);
    return true;
  }

  /** Node prints an uncaught error below its place, its line of source and a caret. */
  private startCrash(current: Entry, line: number): boolean {
    // Bun prints numbered source and a caret above the error, and names the place only in the stack.
    if (isCodeFrame(current.text)) {
      this.release();
      this.current = undefined;
      return true;
    }
    const before = this.held.at(-1);
    const start = LOCATION.test(current.message)
      ? current
      : before && LOCATION.test(before.message)
        ? before
        : undefined;
    if (!start) return false;
    if (start === before) this.held.pop();
    this.release();
    this.current = { ...start, thrownAt: start.message, message: '', body: '', endLine: line };
    return true;
  }

  private addFrame(current: Entry, text: string, line: number): void {
    const entry = this.gather(current, false);
    append(entry, text, line);
    entry.hasFrames = true;
  }

  /** Joins the lines of an error's message. If none names an error, they are the last line alone, or `all` that are held. */
  private gather(current: Entry, all: boolean): Entry {
    const { held } = this;
    if (held.length > 0) {
      let from = isHead(current) ? held.length : held.findLastIndex(isHead);
      if (from < 0) from = all || CARET.test(current.message) ? 0 : held.length;
      const head = held[from] ?? current;
      const before = held[from - 1];
      const adjacent = before !== undefined && head.line - before.endLine <= 2;
      if (adjacent && isBare(head) && announcesError(before) && !/json|pino$|bunyan|logfmt/.test(before.format)) from--;
      const [first = current, ...rest] = [...held.splice(from), current];
      if (isCaption(first.text, first.level)) first.level = undefined;
      for (const part of rest) append(first, part.message + part.body, part.endLine);
      this.release();
      return (this.current = first);
    }
    return current;
  }
}
