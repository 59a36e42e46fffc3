import type { Level } from '../report';
import { LEVEL_NAMES, levelOf } from './levels';
import { openingAt, timeEnd } from './times';

/** What a logger puts before the message: times, a level, process ids and the names of components. */
export interface Header {
  length: number;
  /** Where the message ends, if more of the header follows it. */
  end?: number;
  level?: Level;
  /** Where a browser's console says that an uncaught error was thrown. */
  place?: string;
}

const ANY_CASE = LEVEL_NAMES.flatMap((name) => [name, name.toUpperCase(), name.replace(/^./, (c) => c.toUpperCase())]);
const NAME = `(${ANY_CASE.join('|')})`;
const CAPITALS = `(${LEVEL_NAMES.filter((name) => name !== 'http')
  .join('|')
  .toUpperCase()})`;

/** The first three letters of every level, in either case. */
const OPENINGS = new Uint8Array(1 << 15);
for (const name of [...LEVEL_NAMES, 'npm']) OPENINGS[openingAt(name, 0)] = 1;

function mayBeLevel(text: string, at: number): boolean {
  const first = text.charCodeAt(at);
  return at + 2 < text.length && (first === 91 || first === 60 || first === 40 || OPENINGS[openingAt(text, at)] === 1);
}

/** The commonest marks, which are read without making a match. */
function plainLevel(text: string, at: number): Level | undefined {
  const first = text.charCodeAt(at);
  if (first === 73 || first === 105) return text.startsWith(first === 73 ? 'INFO ' : 'info: ', at) ? 'info' : undefined;
  if (first === 76) return text.startsWith('LOG ', at) ? 'info' : undefined;
  if (first === 68) return text.startsWith('DEBUG ', at) ? 'debug' : undefined;
  return first === 69 && text.startsWith('ERROR ', at) ? 'error' : undefined;
}

const sticky = (source: string): RegExp => new RegExp(source, 'y');

/** A level that is marked as one, by brackets, capitals or a colon. "Error:" is an error's own name, and stays. */
const MARKED_LEVEL = sticky(
  String.raw`[[<(] *${NAME} *[\]>)]:?|${CAPITALS}(?![\w.=/-])[:!]?|(?!Error:)${NAME} *[:|](?!//)|npm (ERR|WARN|error|warn|notice)\b!?`,
);
/** After a time, a level needs no mark. */
const BARE_LEVEL = sticky(
  String.raw`(info|warn|warning|error|debug|fatal|trace|verbose|(?:Info|Warning|Error|Debug)(?=\s\s|\t))(?=\s)`,
);
/** Request and process ids, or the name of a service, when a level follows them. */
const BEFORE_LEVEL = sticky(
  String.raw`(?:(?:[\w.:#-]{0,40}[\d@][\w.:#-]{0,40}|[A-Z_]{2,20}|undefined|-)\s+){1,4}?(?=${CAPITALS}\b)|[\w.-]{1,40}(?=\s*\|\s*${CAPITALS}\b|(?: -)? +${CAPITALS}[ :])|\w{1,30}[-.][\w.-]{1,30}(?= (?:error|warn|info|debug): )`,
);
/** A program with its process, thread or user, as in `mailer[12:0]` or `imap(ann)<7>:`, when a level and a colon follow it. */
const TAG = sticky(String.raw`[\w.-]{1,40}[[(<]\S{1,100}[\])>]:?(?= (?!Error:)${NAME}: )`);
const BRACKETED = sticky(
  String.raw`\[(?:[^[\]]|\[[^[\]]{0,80}\]){0,200}\]:?|\((?:[\w.-]{1,40}[/:])?\d+(?: on [\w.-]+)?\):?`,
);
const COMPONENT = sticky(
  String.raw`[a-z]\w{0,40}(?:\.[\w$]{1,80}){1,12}(?<!Error|Exception|\.[cm]?[jt]sx?):(?= )|\d+#\d+:(?: \*\d+)?`,
);
const BETWEEN_BARS = sticky(String.raw`[\w.-]{1,60}(?=\|)`);
/** With the time in its usual spelling, which spares the search among all others. */
const NEST = sticky(String.raw`\[Nest\] \d+ +-(?: [\d/]{8,10}, [\d:]{7,8} [AP]M(?= ))?`);
const NODE_WARNING = /^\(node:\d+\) (?=(?:\[\w+\] )?\w*Warning:)/;
/** Kubernetes' own tools and sidecars: the level's initial, the date, the time, a thread and a place. */
const KLOG = /^[IWEF]\d{4} [\d:.]{8,15} +\d+ [\w.-]{1,80}:\d+\] /;
const KLOG_LEVELS: Record<string, Level> = { V: 'trace', D: 'debug', I: 'info', W: 'warn', E: 'error', F: 'fatal' };
/** The marks of a CI service, and the symbols that command-line tools use for a level. */
const SYMBOL = /^\s?(?:##\[(\w+)\]|::(error|warning|notice|debug)(?: [^:]{0,300})?::|([⨯⚠])\ufe0f? +)/;
const THROWN_AT = /^(\S{1,300}:\d+) (?=Uncaught )/;
/** Android's header: a process, a thread, the level's initial and a tag. */
const INITIAL = sticky(String.raw`\d+ +\d+ ([VDIWEF]) [^:]{1,60}:(?= )`);
/** The console of Chromium or Electron, as their own log has it. The place is the caller's, or where an error was thrown. */
const CONSOLE = /^(\[[\d:/.]{10,60}:[A-Z]+:CONSOLE[:(]\d+\)?\] ")(.*)", source: (\S+) \((\d+)\)$/;
const WORD = /^[A-Za-z]+ /;
const NO_HEADER: Header = { length: 0 };
const MAX_IDS = 5;
const MAX_PARTS = 12;

function endOf(pattern: RegExp, text: string, at: number): number {
  pattern.lastIndex = at;
  return pattern.test(text) ? pattern.lastIndex : 0;
}

/** Passes over ids, such as a host's or a process's, if a time follows them. An id has a digit, or is a dash. */
function afterIds(text: string, from: number): number {
  for (let at = from, id = 0; id < MAX_IDS; id++) {
    const start = at;
    let digit = false;
    for (
      let code = at < text.length ? text.charCodeAt(at) : 0;
      code > 32;
      code = ++at < text.length ? text.charCodeAt(at) : 0
    ) {
      if (code === 61 || code === 91 || code === 34 || at - start > 80) return 0;
      digit ||= code >= 48 && code <= 57;
    }
    if (!digit && !(at - start === 1 && text.charCodeAt(start) === 45)) return 0;
    while (at < text.length && text.charCodeAt(at) <= 32) at++;
    if (timeEnd(text, at) > 0) return at;
  }
  return 0;
}

/** Passes over spaces, with one bar, dash or colon among them. */
function afterGap(text: string, from: number): number {
  let at = from;
  let separated = false;
  for (; at < text.length; at++) {
    const code = text.charCodeAt(at);
    if (code <= 32) continue;
    if (separated || !(code === 124 || ((code === 45 || code === 58 || code === 44) && text.charCodeAt(at + 1) <= 32)))
      break;
    separated = true;
  }
  return at;
}

/** `stamped` says that a time has already been taken off the front. */
export function readHeader(text: string, stamped: boolean): Header {
  // Most lines without a header are known by their first word.
  if (!stamped && !mayBeLevel(text, 0) && WORD.test(text) && timeEnd(text, 0) === 0) return NO_HEADER;
  const printed = text.charCodeAt(0) === 91 && text.length > 40 && text.charCodeAt(1) <= 57 && CONSOLE.exec(text);
  if (printed) {
    const [, before = '', said = '', url, row] = printed;
    const level = /^Uncaught |Error: /.test(said) ? 'error' : undefined;
    return { length: before.length, end: before.length + said.length, level, place: level && `${url}:${row}` };
  }
  const warning = text.charCodeAt(0) === 40 && NODE_WARNING.exec(text);
  if (warning) return { length: warning[0].length, level: 'warn' };
  const klog = text.length > 30 && text.charCodeAt(5) === 32 && text.charCodeAt(4) <= 57 && KLOG.exec(text);
  if (klog) return { length: klog[0].length, level: KLOG_LEVELS[text.charAt(0)] };
  const opening = text.charCodeAt(text.charCodeAt(0) === 32 ? 1 : 0);
  const symbol = (opening === 35 || opening === 58 || opening > 127) && SYMBOL.exec(text);
  if (symbol) {
    const named = symbol[3] ? (symbol[3] === '⨯' ? 'error' : 'warn') : levelOf(symbol[1] ?? symbol[2]);
    return { length: symbol[0].length < text.length ? symbol[0].length : 0, level: named ?? 'info' };
  }
  const thrown = text.charCodeAt(text.indexOf(' ') + 1) === 85 && THROWN_AT.exec(text);
  if (thrown) return { length: thrown[0].length, level: 'error', place: thrown[1] };
  let level: Level | undefined;
  // A bracket before the message belongs to the message, unless a time or a level shows that there is a header.
  let proven = stamped;
  let length = 0;
  let at = stamped || text.charCodeAt(0) <= 32 ? afterGap(text, 0) : 0;
  for (let part = 0; part < MAX_PARTS && at < text.length; part++) {
    if (proven) length = at;
    const first = text.charCodeAt(at);
    let end = 0;
    if (!level && mayBeLevel(text, at)) {
      MARKED_LEVEL.lastIndex = BARE_LEVEL.lastIndex = at;
      level = plainLevel(text, at);
      const match = level ? null : (MARKED_LEVEL.exec(text) ?? (proven ? BARE_LEVEL.exec(text) : null));
      if (level) end = at + (first === 76 ? 3 : 5);
      else if (match) {
        level = levelOf(match[1] ?? match[2] ?? match[3] ?? match[4]);
        end = at + match[0].length;
      }
    }
    if (!end && first === 91) end = endOf(NEST, text, at);
    else end ||= timeEnd(text, at);
    if (end) proven = true;
    else if (first === 91 || first === 40) end = endOf(BRACKETED, text, at);
    else if (level) end = first >= 65 && first <= 90 ? 0 : endOf(COMPONENT, text, at);
    else {
      INITIAL.lastIndex = at;
      const initial = proven && first <= 57 ? INITIAL.exec(text) : null;
      if (initial) [level, end] = [KLOG_LEVELS[initial[1] ?? ''], INITIAL.lastIndex];
      else
        end =
          (proven && (endOf(BEFORE_LEVEL, text, at) || endOf(TAG, text, at))) || (part < 3 ? afterIds(text, at) : 0);
    }
    if (!end && proven && text.charCodeAt(at - 1) === 124) end = endOf(BETWEEN_BARS, text, at);
    if (!end) break;
    at = afterGap(text, end);
    // A line that is all header keeps its last part as its message.
    if (proven && at < text.length) length = at;
  }
  return { length, level };
}

/** "Trace:" alone on its line reads as a level, but above a stack it is a caption. */
export const isCaption = (text: string, level: Level | undefined): boolean => level === 'trace' && /^\w+:$/.test(text);
