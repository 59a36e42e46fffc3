import type { Level } from '../report';
import { loggerOf, meaningOf } from './fields';
import { readHeader } from './header';
import { readAccessLine, readRequest } from './http';
import { parseObject, salvageObject, type Fields } from './json';
import { isLogfmt, parseLogfmt } from './logfmt';
import { looseFrame } from './loose-frames';
import type { Role } from './test-reports';
import type { Unwrapped } from './wrappers';

/** An event while its lines are being gathered. */
export interface Entry {
  line: number;
  endLine: number;
  /** Its first line as the file has it, and as the program wrote it. */
  raw: string;
  text: string;
  format: string;
  role?: Role;
  /** It has a time, or is a record with a message. */
  formed: boolean;
  wrapper?: string;
  /** As declared by the program. */
  level?: Level;
  wrapperLevel?: Level;
  status?: number;
  message: string;
  /** It has no level, and its message names no place and no error, which spares most lines every further test. */
  plain: boolean;
  /** The lines after the first, or the error of a structured record. */
  body: string;
  indent: number;
  hasFrames: boolean;
  /** The first line of a logfmt record in which a quoted value spans lines, and whether that is still open. */
  unclosed?: string;
  inQuote: boolean;
  /** Where Node says that an uncaught error was thrown, above its stack. */
  thrownAt?: string;
  crashed: boolean;
}

/** Nothing past this tells one kind of event from another, and it bounds the work of every pattern. */
export const MAX_MESSAGE_LENGTH = 1000;

const MAX_REQUEST_LENGTH = 5000;

const INLINE_FRAME =
  /(?:\\n\s{0,20}|\s\s)at [^\n]{1,500}?:\d+:\d+| at (?:(?:async |new )?\S{1,200}(?: \[as \S+\])? \((?:[^()]{1,300}:\d+|<anonymous>)\)|\S{1,300}:\d+:\d+ at )/;
const ERROR_OR_PLACE = /Error|Exception|Uncaught |[.:][\w/]+(?::\d|\(\d|\?| \d+:\d)|\(\d+:\d/;
const STRUCTURE = /[{=]|:\d+:\d/;
const HTML_FRAME = /<br ?\/?>(?:\s|&nbsp;)*at /;
const PRETTY_PID = /^[A-Z]+ \([\w./ -]+\):/;
const WINSTON = /^[a-z]+: /;

export function applyFields(entry: Entry, fields: Fields, lead?: string): void {
  const { level, message, status, trace, known } = meaningOf(fields, lead);
  entry.formed ||= known;
  entry.plain = false;
  entry.level ??= level;
  entry.status = status;
  entry.message = message;
  entry.body = trace;
  entry.hasFrames = trace !== '' && trace.includes('at ');
}

const ENTITIES: Record<string, string> = { nbsp: ' ', lt: '<', gt: '>', quot: '"', '#39': "'", amp: '&' };

/** A stack as a server's error page has it. */
const withoutHtml = (text: string): string =>
  text
    .replace(/^.*<pre>|<\/pre>.*/g, '')
    .replace(/<br ?\/?>/g, '\n  ')
    .replace(/&(#?\w{2,4});/g, (entity, name: string) => ENTITIES[name] ?? entity);

/** The logger that wrote a line of text with a level. */
function formatOf(text: string, stamped: boolean): string {
  const first = text.charCodeAt(0);
  if (first === 91 && text.startsWith('[Nest]')) return 'nest';
  if (first === 110 && text.startsWith('npm ')) return 'npm';
  if (stamped)
    return (text.charCodeAt(5) === 40 || text.charCodeAt(6) === 40) && PRETTY_PID.test(text) ? 'pino-pretty' : 'text';
  return WINSTON.test(text) ? 'winston' : 'text';
}

/** True if the message has no record or stack in it. */
function applyText(entry: Entry, { text, stamped }: Unwrapped): boolean {
  const { length, end, level, place } = readHeader(text, stamped);
  entry.formed ||= length > 0;
  entry.thrownAt = place;
  const message = length === 0 && end === undefined && entry.indent === 0 ? text : text.slice(length, end).trim();
  entry.level = level;
  entry.message = message;
  if (level) entry.format = formatOf(text, stamped);
  // Next names the place on a line of its own, above the error.
  const above = level === 'error' && message.includes(') @ ') ? looseFrame(message) : undefined;
  if (above !== undefined) {
    entry.thrownAt = /[^\s(]\S*:\d+(?=:\d+\)?$)/.exec(above)?.[0];
    entry.message = '';
    return true;
  }
  entry.plain = level === undefined && !ERROR_OR_PLACE.test(message);
  if (!STRUCTURE.test(message)) return true;
  const brace = message.indexOf('{"');
  const fields = brace < 0 ? undefined : parseObject(message.slice(brace));
  if (fields) {
    applyFields(entry, fields, message.slice(0, brace).trimEnd());
    if (brace === 0) entry.format = loggerOf(fields);
  } else if (brace === 0) {
    applyFields(entry, salvageObject(message));
    entry.format = 'json';
  } else if (message.includes('=') && isLogfmt(message)) {
    const record = parseLogfmt(message);
    applyFields(entry, record.fields);
    entry.format = 'logfmt';
    if (record.unclosed) {
      entry.unclosed = message;
      entry.inQuote = true;
      entry.body = '';
    }
  }
  return false;
}

/** Reads the first line of an event. */
export function openEntry(source: Unwrapped, line: number, endLine: number, indent: number): Entry {
  const entry: Entry = {
    line,
    endLine,
    raw: source.raw,
    text: source.text,
    format: 'console',
    role: undefined,
    formed: source.stamped,
    wrapper: source.wrapper,
    level: undefined,
    wrapperLevel: source.level,
    status: undefined,
    message: '',
    plain: false,
    body: '',
    indent,
    hasFrames: false,
    unclosed: undefined,
    inQuote: false,
    thrownAt: undefined,
    crashed: false,
  };
  let request = source.fields ? undefined : readAccessLine(source.text);
  let simple = false;
  if (request) simple = entry.plain = true;
  else if (source.fields) {
    entry.format = loggerOf(source.fields);
    applyFields(entry, source.fields);
  } else simple = applyText(entry, source);

  if (!simple && entry.message.includes('<br') && HTML_FRAME.test(entry.message))
    entry.message = withoutHtml(entry.message);
  // A stack that was flattened into the line.
  const frameAt =
    !simple && entry.message.includes(':') && entry.message.includes(' at ')
      ? entry.message.slice(0, 8000).search(INLINE_FRAME)
      : -1;
  if (frameAt >= 0 && !entry.unclosed) {
    entry.body ||= entry.message.slice(frameAt);
    entry.message = entry.message.slice(0, frameAt).trimEnd();
    entry.hasFrames = true;
  }
  if (entry.message.length > MAX_REQUEST_LENGTH) entry.message = entry.message.slice(0, MAX_REQUEST_LENGTH);
  if (entry.status === undefined) request ??= readRequest(entry.message);
  if (request) entry.status = request.status;
  if (request?.message !== undefined) {
    entry.message = request.message;
    if (entry.format === 'console') entry.format = 'access log';
  }
  if (entry.message.length > MAX_MESSAGE_LENGTH) entry.message = entry.message.slice(0, MAX_MESSAGE_LENGTH);
  return entry;
}
