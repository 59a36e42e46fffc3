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

/** The source of a pattern for a timestamp, in the forms that loggers and `Date` print. It captures nothing. */
export const TIME = `(?:${[
  String.raw`${DATE}(?:[T_:-]|,? {1,2}| [-@] )${ANY_CLOCK}`,
  CLOCK,
  String.raw`(?:${WEEKDAY},? )?(?:${NAMED_DATE},?(?: \d{4},?)?(?: at| @)? ${ANY_CLOCK}(?: \d{4}(?= |\]))?|${WHOLE_DATE}(?: ${ANY_CLOCK})?(?![\w.-]))`,
  String.raw`\d\d[-/.]\d\d ${CLOCK}`,
  String.raw`\d{6} \d{6}\b|\d{8}T\d{6}(?:\.\d+)?Z?`,
  String.raw`1\d{9}(?:\d{3}|\.\d+)?\b`,
].join('|')})`;

/** A time begins with a digit, or with the name of a day or a month. */
export function mayBeTime(text: string, at: number): boolean {
  const first = text.charCodeAt(at);
  return first <= 57
    ? first >= 48
    : first >= 65 && first <= 87 && at + 1 < text.length && text.charCodeAt(at + 1) >= 97;
}

const TIME_FIELD =
  /(?:[{,]\s*"|^| )[@_]{0,2}(?:(?:\w{0,20}_)?time(?:stamp)?(?:_?(?:utc|inms|ms|unixnano))?|ts|t|date(?:time|created)?|created_?at)(?:":\s*|=)"?([^",}]{8,50})/i;
const ANYWHERE = new RegExp(String.raw`(?<![\w.])${TIME}`);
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
  const written = ANYWHERE.exec(header)?.[0] ?? EPOCH.exec(field)?.[0] ?? ANYWHERE.exec(field)?.[0];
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
