const MONTH = '(?:Jan|Feb|Mar|Apr|May|Jun|Jul|Aug|Sep|Oct|Nov|Dec)';
const WEEKDAY = '(?:Mon|Tue|Wed|Thu|Fri|Sat|Sun)';
const ZONE = String.raw`(?:Z| ?[+-]\d\d:?\d\d| (?:UTC|GMT)(?:[+-]\d{4}(?: \([A-Za-z ]{1,40}\))?)?)`;
const CLOCK = String.raw`\d\d?:\d\d?:\d\d?(?:[.,:]\d{1,9})?(?:[ \u202f][AP]M)?${ZONE}?`;
const DATE = String.raw`(?:\d{1,4}[-/.](?:\d\d?|${MONTH})[-/.]\d{1,4}|\d{8})`;

/** The source of a pattern for a timestamp, in the forms that loggers and `Date` print. */
export const TIME = `(?:${[
  String.raw`${DATE}(?:[T_:-]|,? )(?:${CLOCK}|\d\d:\d\d(?: [+-]\d\d:\d\d)?)`,
  CLOCK,
  String.raw`(?:${WEEKDAY},? )?(?:${MONTH} {1,2}\d\d?|\d\d? ${MONTH}),?(?: \d{4})? ${CLOCK}(?: \d{4}(?= |\]))?`,
  String.raw`\d{6} \d{6}\b`,
  String.raw`1\d{9}(?:\d{3}|\.\d+)?\b`,
].join('|')})`;

/** A time begins with a digit, or with the name of a day or a month. */
export function mayBeTime(text: string, at: number): boolean {
  const first = text.charCodeAt(at);
  return first <= 57
    ? first >= 48
    : first >= 65 && first <= 87 && at + 1 < text.length && text.charCodeAt(at + 1) >= 97;
}
