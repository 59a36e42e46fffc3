export type Fields = Record<string, unknown>;

export const isFields = (value: unknown): value is Fields =>
  typeof value === 'object' && value !== null && !Array.isArray(value);

/** The object that a text spells, also as one element of an exported array. */
export function parseObject(text: string): Fields | undefined {
  const body = text.charCodeAt(text.length - 1) === 125 ? text : text.trimEnd().replace(/,$/, '');
  // A failed parse costs as much as a hundred good ones, so what `console.log` prints is turned away first.
  if (body.charCodeAt(body.length - 1) !== 125 || (body.charCodeAt(1) !== 34 && !/^\{\s*"/.test(body)))
    return undefined;
  try {
    return JSON.parse(body) as Fields;
  } catch {
    return undefined;
  }
}

const PAIR = /(?:^|[\s{,])"?([\w@.]{1,40})"?: ?(?:"([^"\\]*(?:\\.[^"\\]*)*)(?:"|$)|'([^'\\]*(?:\\.[^'\\]*)*)'|(\d+))/g;
const MAX_SALVAGED = 32_000;

export const unescaped = (text: string): string =>
  text.includes('\\')
    ? text.replace(/\\(["'\\]|n(?=\s+at |caused by))/g, (_, char: string) => (char === 'n' ? '\n' : char))
    : text;

/** The plain values of an object that is cut short, or printed by `util.inspect`. The first of each name wins. */
export function salvageObject(text: string): Fields {
  const fields: Fields = Object.create(null) as Fields;
  for (const [, key = '', double, single, digits] of text.slice(0, MAX_SALVAGED).matchAll(PAIR))
    fields[key] ??= digits === undefined ? unescaped(double ?? single ?? '') : Number(digits);
  return fields;
}
