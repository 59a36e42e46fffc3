export interface Request {
  status: number;
  /** Set for an access log's line, whose client, time and agent say nothing about the kind of event. */
  message?: string;
}

const METHOD = '(?:GET|POST|PUT|PATCH|DELETE|HEAD|OPTIONS)';

const AFTER_METHOD = new RegExp(String.raw`(?<=(?<![:=] ?")\b${METHOD},? )(?:/|https?:/)`, 'y');

/** True if the first path in a message is that of a request, and no field that only adds detail to it. */
export function isRoute(message: string): boolean {
  const slash = message.indexOf('/');
  if (slash < 4) return false;
  if (slash <= 5 && message.startsWith(slash === 4 ? 'GET ' : 'POST ')) return true;
  AFTER_METHOD.lastIndex = message.charCodeAt(slash - 1) === 58 ? message.lastIndexOf(' ', slash) + 1 : slash;
  return AFTER_METHOD.test(message);
}

const ACCESS = /"([A-Z]{3,10} \S{1,4000}) HTTP\/[\d.]+" ([1-5]\d\d)\b/;
const COMMON_LOG = new RegExp(String.raw`^[\da-f.:]{3,45} \S+ \S+ \[[^\]]{1,40}\] ${ACCESS.source}`);
const STATUS_AFTER = new RegExp(
  String.raw`\b${METHOD} \S{1,2000}(?: HTTP/[\d.]+)?\s+(?:(?:[-=]?>|-|→|responded(?: with)?|returned|status[=:]?) ?)?[([]?([1-5]\d\d)(?![\w.]| ?ms\b| bytes)`,
);
const STATUS_BEFORE = new RegExp(String.raw`(?:^|\s)([1-5]\d\d) (?:\| [^"]{0,60})?${METHOD} +/`);
const STATUS_NAMED = /\b(?:HTTP(?:\/[\d.]+)?|status(?:[ _]?[cC]ode)?)[=:]? ?([1-5]\d\d)(?![\w.])/;
const SIMPLE = new RegExp(String.raw`${METHOD} \S+ [1-5]\d\d(?= \d|$)`, 'y');
const HINT = /GET|POST|PUT|PATCH|DELETE|HEAD|OPTIONS|HTTP|status/;

const HAS_STATUS = /[1-5]\d\d/;

const threeDigitsAt = (text: string, at: number): number =>
  (text.charCodeAt(at) - 48) * 100 + (text.charCodeAt(at + 1) - 48) * 10 + (text.charCodeAt(at + 2) - 48);

const accessOf = (match: RegExpExecArray | null): Request | undefined =>
  match ? { status: Number(match[2]), message: `${match[1]} ${match[2]}` } : undefined;

/** A line of the Common Log Format, which begins with the client's address. */
export const readAccessLine = (text: string): Request | undefined =>
  text.charCodeAt(0) <= 58 ? accessOf(COMMON_LOG.exec(text)) : undefined;

/** The HTTP status that a line of text reports. A size or a duration of 500 is not one. */
export function readRequest(text: string): Request | undefined {
  // The commonest form is read without making a match.
  if (text.length > 8 && text.charCodeAt(1) < 97) {
    SIMPLE.lastIndex = 0;
    if (SIMPLE.test(text)) return { status: threeDigitsAt(text, SIMPLE.lastIndex - 3), message: undefined };
  }
  if (!HAS_STATUS.test(text) || !HINT.test(text)) return undefined;
  const access = text.includes('" ') ? accessOf(ACCESS.exec(text)) : undefined;
  if (access) return access;
  const status = (STATUS_AFTER.exec(text) ?? STATUS_BEFORE.exec(text) ?? STATUS_NAMED.exec(text))?.[1];
  return status === undefined ? undefined : { status: Number(status), message: undefined };
}
