const MONTH = '(?:Jan|Feb|Mar|Apr|May|Jun|Jul|Aug|Sep|Oct|Nov|Dec)';
const LONG_MONTH = String.raw`${MONTH}(?:uary|ruary|ch|il|e|y|ust|tember|t|ober|ember)?\.?`;
const WEEKDAY = '(?:Mon|Tue|Wed|Thu|Fri|Sat|Sun)(?:[a-z]{0,3}day)?';
const ZONE = String.raw`(?:Z| ?[+-]\d\d:?\d\d|\+\d\d| (?:UTC|GMT)(?:[+-]\d{4}(?: \([A-Za-z ]{1,40}\))?)?| (?:[A-Z]{1,2}[SD]T|[CEW]ET|MSK)\b)`;
const HALF = String.raw`(?:[ \u202f]?(?:[AP]M|[ap]m)\b)?`;
const CLOCK = String.raw`\d\d?:\d\d?:\d\d?(?:[.,:]\d{1,9})?${HALF}${ZONE}?`;
const ANY_CLOCK = String.raw`(?:${CLOCK}|\d\d?[.-]\d\d[.-]\d\d(?:[.,]\d{1,9})?|\d\d?:\d\d${HALF}${ZONE}?)`;
const DAY = String.raw`\d\d?(?:st|nd|rd|th|\.)?`;
const NAMED_DATE = String.raw`(?:${LONG_MONTH} {1,2}${DAY}|${DAY} ${LONG_MONTH})`;
const DATE = String.raw`(?:\d{1,4}[-/.](?:\d\d?|${MONTH})[-/.]\d{1,4}|\d{8})`;
/** Alone, a date needs its year in full, or it could be a version. */
const WHOLE_DATE = String.raw`(?:(?:19|20)\d\d[-/.](?:\d\d?|${MONTH})[-/.]\d\d?|\d\d?[-/.](?:\d\d?|${MONTH})[-/.](?:19|20)\d\d|${NAMED_DATE},? \d{4})`;

/** A timestamp, in the forms that loggers and `Date` print. */
const TIME = `(?:${[
  String.raw`${DATE}(?:[T_:-]|,? {1,2}| [-@] )${ANY_CLOCK}`,
  CLOCK,
  String.raw`(?:${WEEKDAY},? )?(?:${NAMED_DATE},?(?: \d{4},?)?(?: at| @)? ${ANY_CLOCK}(?: \d{4}(?= |\]))?|${WHOLE_DATE}(?: ${ANY_CLOCK})?(?![\w.-]))`,
  String.raw`\d\d[-/.]\d\d ${CLOCK}`,
  String.raw`\d{6} \d{6}\b|\d{8}T\d{6}(?:\.\d+)?Z?`,
  String.raw`1\d{9}(?:\d{3}|\.\d+)?\b`,
].join('|')})`;

/** This is slow to compile, so it stands in one pattern only, and the commonest form is tried before it. */
const ANY_TIME = new RegExp(TIME, 'y');
const ISO_TIME = /\d{4}-\d\d-\d\dT\d\d:\d\d:\d\d(?:\.\d{1,9})?Z/y;
/** Every other time begins with the name of a day or a month, or with a number that is not an address. */
const NUMBER = /(?!\d+\.\d+\.\d+\.\d)\d+(?:[-/.:T]|\d{5}|(?:\w\w)? [A-Z])/y;

/** Three letters, in either case, as an index below 2 ** 15. */
export const openingAt = (text: string, at: number): number =>
  ((text.charCodeAt(at) & 31) << 10) | ((text.charCodeAt(at + 1) & 31) << 5) | (text.charCodeAt(at + 2) & 31);

const NAMES = new Uint8Array(1 << 15);
for (const name of `${MONTH}${WEEKDAY}`.match(/[A-Z]\w\w/g) ?? []) NAMES[openingAt(name, 0)] = 1;

/** Where the time that starts here ends, or 0 if there is none. */
export function timeEnd(text: string, at: number): number {
  // No time is shorter, and reading past a string's end makes V8 give up its fast way to read it.
  if (at + 5 > text.length) return 0;
  const first = text.charCodeAt(at);
  if (!(first <= 57 ? first >= 48 : first >= 65 && first <= 87 && NAMES[openingAt(text, at)] === 1)) return 0;
  ISO_TIME.lastIndex = NUMBER.lastIndex = ANY_TIME.lastIndex = at;
  if (at + 10 < text.length && text.charCodeAt(at + 10) === 84 && ISO_TIME.test(text)) return ISO_TIME.lastIndex;
  return (first > 57 || NUMBER.test(text)) && ANY_TIME.test(text) ? ANY_TIME.lastIndex : 0;
}

function firstTime(text: string): string | undefined {
  for (const { index } of text.matchAll(/(?<![\w.])\w/g)) {
    const end = timeEnd(text, index);
    if (end > 0) return text.slice(index, end);
  }
  return undefined;
}

const TIME_FIELD =
  /(?:[{,]\s*"|^| )[@_]{0,2}(?:(?:\w{0,20}_)?time(?:stamp)?(?:_?(?:utc|inms|ms|unixnano))?|ts|t|date(?:time|created)?|created_?at)(?:":\s*|=)"?([^",}]{8,50})/i;
const EPOCH = /^1\d{9}(?:(?:\d{3}){0,3}|\.\d+)(?!\d)/;
const ZONED = /^\d{4}-\d\d-\d\d[T ]\d\d:\d\d(?::\d\d(?:[.,]\d+)?)? ?(?:Z|UTC|[+-]\d\d:?\d\d)$/;
const MAX_HEADER = 200;

/**
 * The time of the event that begins with this line: in ISO form if its zone is known, and otherwise as it was written.
 * A time inside the message is not the event's.
 */
export function timeIn(line: string, message: string): string | undefined {
  const start = line.indexOf(message.slice(0, 20));
  const header = line.startsWith('{') ? '' : line.slice(0, start < 0 ? MAX_HEADER : Math.min(start, MAX_HEADER));
  const field = /^(?:\{|[\w.@-]+=)|\{"/.test(line) ? (TIME_FIELD.exec(line)?.[1] ?? '') : '';
  const written = firstTime(header) ?? EPOCH.exec(field)?.[0] ?? firstTime(field);
  if (written === undefined) return undefined;
  // Seconds, or any smaller unit, since 1970.
  const instant = EPOCH.test(written)
    ? Number(written.replace('.', '').padEnd(13, '0').slice(0, 13))
    : ZONED.test(written)
      ? Date.parse(
          written
            .replace(/ ?UTC/, 'Z')
            .replace(/ (?=[+-])/, '')
            .replace(' ', 'T')
            .replace(',', '.'),
        )
      : NaN;
  return Number.isNaN(instant) ? written : new Date(instant).toISOString();
}

/** The earlier and the later of two times, given in the log's order. Exports often list the newest first. */
export function inOrder(first?: string, last = first): [string | undefined, string | undefined] {
  const sortable = first !== undefined && last !== undefined && /^\d{4}\D/.test(first) && first.length === last.length;
  return sortable && last < first ? [last, first] : [first ?? last, last];
}
