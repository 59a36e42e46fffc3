import type { Level } from '../report';
import { LEVEL_NAMES, levelOf } from './levels';
import { TIME } from './times';

/** What a logger puts before the message: times, a level, process ids and the names of components. */
export interface Header {
  length: number;
  level?: Level;
}

const ANY_CASE = LEVEL_NAMES.flatMap((name) => [name, name.toUpperCase(), name.replace(/^./, (c) => c.toUpperCase())]);
const NAME = `(${ANY_CASE.join('|')})`;
const CAPITALS = `(${LEVEL_NAMES.filter((name) => name !== 'http')
  .join('|')
  .toUpperCase()})`;

const MAY_BE_LEVEL = Uint8Array.from({ length: 128 }, (_, code) =>
  Number(['[', '<', '(', ...ANY_CASE].some((name) => name.charCodeAt(0) === code)),
);

const sticky = (source: string): RegExp => new RegExp(source, 'y');

/** A level that is marked as one, by brackets, capitals or a colon. "Error:" is an error's own name, and stays. */
const MARKED_LEVEL = sticky(
  String.raw`[[<(] *${NAME} *[\]>)]:?|${CAPITALS}(?![\w.=/-])[:!]?|(?!Error:)${NAME} *[:|](?!//)|npm (ERR|WARN|error|warn|notice)\b!?`,
);
/** After a time, a level needs no mark. */
const BARE_LEVEL = sticky(String.raw`(info|warn|warning|error|debug|fatal|trace|verbose)(?=\s)`);
/** Request and process ids, or names between bars, when a level follows them. */
const BEFORE_LEVEL = sticky(
  String.raw`(?:(?:[\w.:#-]{0,40}\d[\w.:#-]{0,40}|undefined)\s+){1,3}(?=${CAPITALS}\b)|[\w.-]{1,40}(?=\s*\|\s*${CAPITALS}\b)`,
);
const STAMP = sticky(TIME);
const BRACKETED = sticky(
  String.raw`\[(?:[^[\]]|\[[^[\]]{0,80}\]){0,200}\]:?|\((?:[\w.-]{1,40}[/:])?\d+(?: on [\w.-]+)?\):?`,
);
const COMPONENT = sticky(
  String.raw`[a-z]\w{0,40}(?:\.[\w$]{1,80}){1,12}(?<!Error|Exception|\.[cm]?[jt]sx?):(?= )|\d+#\d+:(?: \*\d+)?`,
);
const BETWEEN_BARS = sticky(String.raw`[\w.-]{1,60}(?=\|)`);
const NEST = sticky(String.raw`\[Nest\] \d+ +-`);
const NODE_WARNING = /^\(node:\d+\) (?=(?:\[\w+\] )?\w*Warning:)/;
const MAX_PARTS = 10;

function endOf(pattern: RegExp, text: string, at: number): number {
  pattern.lastIndex = at;
  return pattern.test(text) ? pattern.lastIndex : 0;
}

/** Passes over spaces, with one bar, dash or colon among them. */
function afterGap(text: string, from: number): number {
  let at = from;
  let separated = false;
  for (; at < text.length; at++) {
    const code = text.charCodeAt(at);
    if (code <= 32) continue;
    if (separated || !(code === 124 || ((code === 45 || code === 58) && text.charCodeAt(at + 1) <= 32))) break;
    separated = true;
  }
  return at;
}

/** `stamped` says that a time has already been taken off the front. */
export function readHeader(text: string, stamped: boolean): Header {
  const warning = text.charCodeAt(0) === 40 && NODE_WARNING.exec(text);
  if (warning) return { length: warning[0].length, level: 'warn' };
  let level: Level | undefined;
  // A bracket before the message belongs to the message, unless a time or a level shows that there is a header.
  let proven = stamped;
  let length = 0;
  let at = stamped || text.charCodeAt(0) <= 32 ? afterGap(text, 0) : 0;
  for (let part = 0; part < MAX_PARTS && at < text.length; part++) {
    if (proven) length = at;
    const first = text.charCodeAt(at);
    let end = 0;
    if (!level && MAY_BE_LEVEL[first]) {
      MARKED_LEVEL.lastIndex = BARE_LEVEL.lastIndex = at;
      const match = MARKED_LEVEL.exec(text) ?? (proven ? BARE_LEVEL.exec(text) : null);
      if (match) {
        level = levelOf(match[1] ?? match[2] ?? match[3] ?? match[4]);
        end = at + match[0].length;
      }
    }
    if (!end && first < 97) end = first === 91 ? endOf(NEST, text, at) : endOf(STAMP, text, at);
    if (end) proven = true;
    else if (first === 91 || first === 40) end = endOf(BRACKETED, text, at);
    else if (level) end = endOf(COMPONENT, text, at);
    else if (proven) end = endOf(BEFORE_LEVEL, text, at);
    if (!end && proven && text.charCodeAt(at - 1) === 124) end = endOf(BETWEEN_BARS, text, at);
    if (!end) break;
    at = afterGap(text, end);
    // A line that is all header keeps its last part as its message.
    if (proven && at < text.length) length = at;
  }
  return { length, level };
}
