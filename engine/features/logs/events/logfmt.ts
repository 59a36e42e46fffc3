import { unescaped, type Fields } from './json';

const START = /^[\w.@-]{1,40}=(?:"|\S* [\w.@-]{1,40}=)/;
const KNOWN_KEY = /(?:^| )(?:level|lvl|severity|at|msg|message|status)=/;
const MAX_PAIRS = 200;

export const isLogfmt = (text: string): boolean => START.test(text) && KNOWN_KEY.test(text);

/** The next quote that no backslash escapes, or -1. */
function nextQuote(text: string, from: number): number {
  for (let at = text.indexOf('"', from); at >= 0; at = text.indexOf('"', at + 1)) {
    let before = at;
    while (before > from && text.charCodeAt(before - 1) === 92) before--;
    if ((at - before) % 2 === 0) return at;
  }
  return -1;
}

/** For a line that begins inside a quoted value. */
export function endsInQuote(text: string): boolean {
  let open = true;
  for (let at = nextQuote(text, 0); at >= 0; at = nextQuote(text, at + 1)) open = !open;
  return open;
}

/** `unclosed` says that the last value goes on in the next line, as a stack does. */
export function parseLogfmt(text: string): { fields: Fields; unclosed: boolean } {
  const fields: Fields = {};
  let at = 0;
  for (let pair = 0; pair < MAX_PAIRS; pair++) {
    const equals = text.indexOf('=', at);
    if (equals < 0) break;
    const key = text.slice(Math.max(at, text.lastIndexOf(' ', equals) + 1), equals);
    const quoted = text.charCodeAt(equals + 1) === 34;
    const end = quoted ? nextQuote(text, equals + 2) : text.indexOf(' ', equals);
    const value = text.slice(equals + (quoted ? 2 : 1), end < 0 ? undefined : end);
    fields[key] = quoted ? unescaped(value) : value;
    if (end < 0) return { fields, unclosed: quoted };
    at = end + 1;
  }
  return { fields, unclosed: false };
}
