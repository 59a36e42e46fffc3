import type { Level } from '../report';
import { applyFields, MAX_MESSAGE_LENGTH, type Entry } from './entry';
import { parseObject, salvageObject } from './json';
import { isFailure } from './levels';
import { parseLogfmt } from './logfmt';
import { ERROR_HEAD, isFrame, mentionedFrame, type LoggedFrame } from './stack';
import { StackReader, stackOfOne, type KeptStack } from './stack-reader';

/** What gave an event its level. */
export type Basis = 'declared' | 'status' | 'stack' | 'crash' | 'none';

export interface LogEvent {
  line: number;
  endLine: number;
  /** Its first line, in which its time can be looked up. */
  raw: string;
  level: Level;
  basis: Basis;
  status?: number;
  /** Without its header, and with the error's own message where that adds to it. */
  message: string;
  /** The lines below the first, or the error of a record. */
  body: string;
  /** A stack was printed, whether or not a frame of it can be the project's. */
  traced: boolean;
  stack?: KeptStack;
}

const HEAD_LINES = 40;
const FIRST_FRAME = /(?:^|\s)at [^\n]{0,600}?(?::\d|<anonymous>)|@[^\s@]{1,500}:\d+:\d/;
const ERROR_FIELD = /^\s*"?(?:err|error|reason)"?: ['"](.{1,500})['"],?$/;
const UNFINISHED = /(?::| in|: [[{])$/;
/** A component's name in brackets is all that the first line has, where a message begins with a line break. */
const ONLY_A_LABEL = /^\[[\w.-]{1,60}\]:?$/;
const MAY_NAME_PLACE = /[sxe](?::\d|\(\d|\?| \d+:\d|:? .*\(\d+:\d)/;
const NAMED_ERROR =
  /^(?:Uncaught (?:\(in promise\)|\w*(?:Error|Exception)\b)|(?:[A-Z][\w$]{0,80})?(?:Error|Exception)(?: \[\w+\])?:)/;

/** The first error that the lines name, with the first of its causes if it has no message of its own. */
function errorHead(body: string, structured: boolean): string {
  if (!structured && !/[Ee]rr|Exception|reason/.test(body)) return '';
  const lines = body.slice(0, 8000).split('\n', HEAD_LINES);
  if (structured && lines[0] && !isFrame(lines[0]) && !/^\w*Error:? *$/.test(lines[0])) return lines[0].trim();
  const heads: string[] = [];
  for (const [i, line] of lines.entries()) {
    const match = /Error|Exception/.test(line) && !isFrame(line) ? ERROR_HEAD.exec(line) : null;
    if (!match) continue;
    const head = line
      .slice(line.indexOf(match[1] ?? '', match.index))
      .replace(/\\n.*|['"],?$(?<=,)/, '')
      .trim();
    heads.push(head);
    if (/: ./.test(head)) break;
    const next = lines.slice(i + 1).find((later) => later.trim() !== '');
    if (next && !isFrame(next)) return `${head} ${next.trim()}`;
  }
  const field = heads.length === 0 && lines.map((line) => ERROR_FIELD.exec(line)?.[1]).find(Boolean);
  return field ? `error: ${field}` : heads.join(' ');
}

function withError(message: string, head: string): string {
  if (message.includes(head)) return message;
  // Its name may be the last word of the message.
  const name = head.slice(0, head.indexOf(' '));
  if (name.endsWith(':') && message.endsWith(name)) return message + head.slice(name.length);
  const said = head.slice(head.indexOf(': ') + 2);
  if (head.includes(message.trim())) return head;
  // The error's name says much, so it is put before a message that was logged without it.
  return said.length > 8 && message.includes(said) ? message.replace(said, () => head) : `${message} ${head}`;
}

/** A message of several lines that opens with a bracket is all needed. One that opens with a lead-in gives its point last. */
function withConclusion(message: string, lines: string): string {
  const last = lines.slice(-500).trim().split('\n').at(-1)?.trim() ?? '';
  if (/[[{]$/.test(message)) return message + lines.slice(0, 2000).replace(/\s+/g, ' ').trimEnd();
  return /^[A-Z][a-z']* \S/.test(last) && !message.includes(last) ? `${message} ${last}` : message;
}

/** An object that was printed over several lines, as JSON or by `util.inspect`. */
function readPrintedObject(entry: Entry): void {
  const text = entry.message + entry.body;
  const json = parseObject(text);
  const { body, hasFrames } = entry;
  applyFields(entry, json ?? salvageObject(text));
  if (json) entry.format = 'json';
  else Object.assign(entry, { body, hasFrames });
}

function judge(
  { crashed, level, wrapperLevel, status, message, plain }: Entry,
  traced: boolean,
): Pick<LogEvent, 'level' | 'basis'> {
  if (crashed) return { level: 'fatal', basis: 'crash' };
  // Request loggers write every response at one level.
  if (status !== undefined && status >= 500 && level !== 'error' && level !== 'fatal')
    return { level: 'error', basis: 'status' };
  if (level) return { level, basis: 'declared' };
  if (traced) return { level: 'error', basis: 'stack' };
  if (!plain && NAMED_ERROR.test(message)) return { level: 'error', basis: 'declared' };
  if (status !== undefined) return { level: status >= 400 ? 'warn' : 'info', basis: 'status' };
  return { level: wrapperLevel ?? 'none', basis: wrapperLevel ? 'declared' : 'none' };
}

/** The place that an event names outside a stack: above it, in its message, or in the further lines of a failure's. */
function placeNamed({ thrownAt, plain, body }: Entry, message: string, level: Level): LoggedFrame | undefined {
  if (level === 'info' || level === 'debug') return undefined;
  if (thrownAt !== undefined) return mentionedFrame(thrownAt, true);
  if (plain && body === '') return undefined;
  const further = isFailure(level)
    ? body
        .slice(0, 2000)
        .split('\n', HEAD_LINES)
        .filter((line) => !isFrame(line))
    : [];
  for (const text of [message, ...further]) {
    const frame = MAY_NAME_PLACE.test(text) ? mentionedFrame(text) : undefined;
    if (frame) return frame;
  }
  return undefined;
}

/** Makes events of finished entries. */
export class EventReader {
  private readonly stacks = new StackReader();

  read(entry: Entry): LogEvent {
    if (entry.unclosed !== undefined) applyFields(entry, parseLogfmt(entry.unclosed + entry.body).fields);
    else if (entry.message === '{' && entry.body !== '') readPrintedObject(entry);
    const { line, endLine, status, body, thrownAt } = entry;
    let { message } = entry;
    let traced = thrownAt !== undefined;
    let stack: KeptStack | undefined;
    if (body !== '') {
      const structured = body.charCodeAt(0) !== 10;
      if (!structured && ONLY_A_LABEL.test(message) && !isFrame(body.slice(1)))
        message = `${message} ${body.trimStart().split('\n', 1)[0]}`;
      const isHead = ERROR_HEAD.test(message);
      // An error's name may stand alone, with its message on the next line.
      const head =
        isHead && /: ./.test(message) ? '' : errorHead(isHead && !structured ? message + body : body, structured);
      if (head !== '' && entry.format !== 'test report') message = withError(message, head);
      const start = body.search(FIRST_FRAME);
      if (start > 0 && entry.role === undefined && UNFINISHED.test(message))
        message = withConclusion(message, body.slice(0, start));
      traced ||= start >= 0 && (entry.hasFrames || /:\d+:\d/.test(body));
      if (start >= 0) stack = this.stacks.read(body.slice(body.lastIndexOf('\n', start) + 1));
    }
    const { level, basis } = judge(entry, traced);
    if (!stack) {
      const frame = placeNamed(entry, message, level);
      stack = frame && stackOfOne(frame);
    }
    if (message.length > MAX_MESSAGE_LENGTH) message = message.slice(0, MAX_MESSAGE_LENGTH);
    return {
      line,
      endLine,
      raw: entry.raw,
      level,
      basis,
      status,
      message: message || (thrownAt ?? ''),
      body,
      traced,
      stack,
    };
  }
}
