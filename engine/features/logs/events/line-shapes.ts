import type { Entry } from './entry';
import { isFailure } from './levels';
import { ERROR_HEAD } from './stack';

const CONTINUATION =
  /^(?:[}\])]+[,;]?\s*(?:$|[{[])|[Cc]aused [Bb]y\b|\[(?:cause|errors)\]|\.\.\. \d+ |Require stack:|Emitted '\w+' event |From previous event:|- (?:\/|[A-Z]:\\)|\(Use `node --trace-)/;
const MAY_CONTINUE = Uint8Array.from({ length: 128 }, (_, code) => Number(Buffer.from('}])Cc[.REF-(').includes(code)));
/** An indented line that is an event of its own: a padded level, a request, or the output of the `debug` package. */
export const STANDS_ALONE =
  /^\s*(?:(?:FATAL|ERROR|WARN(?:ING)?|INFO|DEBUG|TRACE|LOG)\s|\[?\d{4}-\d\d-\d\d[T ]\d|[\w:-]+ .{0,300} \+\d+m?s$|(?:<-- |--> |xxx |-x- )?(?:GET|POST|PUT|PATCH|DELETE|HEAD|OPTIONS) \/)/;
export const LOCATION = /^(?:node:[\w/]+|(?:file:|[A-Za-z]:|\/|[\w-]+[/\\]).{0,500}\.\w+):\d+$/;
export const CARET = /^\s*\^+\s*$/;
/** V8 prints its own stack when it runs out of memory. */
export const NATIVE_FRAME = /^ ?\d{1,2}: (?:0x[\da-f]{4}|[\dA-F]{16})|^-+ Native stack trace -+$/;
export const NPM_REPORT = /^npm (?:ERR!|error)(?: |$)/;
export const LAST_WORDS = /^(?:Node\.js|Bun) v\d+\.\d+\.\d+/;

/** -1 for a blank line. */
export function indentOf(text: string): number {
  let indent = 0;
  for (let at = 0; at < text.length; at++) {
    const code = text.charCodeAt(at);
    if (code !== 32 && code !== 9) return indent;
    indent += code === 9 ? 4 : 1;
  }
  return -1;
}

export const lastCodeOf = (text: string): number => (text === '' ? 0 : text.charCodeAt(text.length - 1));

export const isBare = (entry: Entry): boolean =>
  entry.format === 'console' && entry.status === undefined && entry.role === undefined;

export const isHead = ({ message, plain }: Entry): boolean =>
  !plain && /Error|Exception|^Uncaught /.test(message) && (ERROR_HEAD.test(message) || message.startsWith('Uncaught '));

/** A line that an error's stack may follow as its explanation. */
export const announcesError = (entry: Entry): boolean =>
  isFailure(entry.level) || entry.level === 'warn' || (entry.status ?? 0) >= 500 || lastCodeOf(entry.message) === 58;

export const mayBeginError = (entry: Entry): boolean =>
  announcesError(entry) || isHead(entry) || (!entry.plain && LOCATION.test(entry.message));

/** True if a line goes on from an event by its indentation, or by the way it begins. */
export function goesOn(entry: Entry, text: string, indent: number): boolean {
  // Most lines begin with a letter or a digit that no continuation does.
  if (indent === 0 && !MAY_CONTINUE[text.charCodeAt(0) & 127]) return false;
  return indent > entry.indent + (entry.body === '' ? 1 : 0)
    ? !STANDS_ALONE.test(text)
    : CONTINUATION.test(indent > 0 ? text.trimStart() : text);
}
