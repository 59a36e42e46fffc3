export interface Request {
  status: number;
  /** Set for an access log's line, whose client, time and agent say nothing about the kind of event. */
  message?: string;
}

const METHOD = '(?:GET|POST|PUT|PATCH|DELETE|HEAD|OPTIONS)';

export const ROUTE = new RegExp(String.raw`\b${METHOD},? (?:/|https?://)`);

const ACCESS = /"([A-Z]{3,10}) (\S{1,4000}) HTTP\/[\d.]+" ([1-5]\d\d)\b/;
const STATUS_AFTER = new RegExp(
  String.raw`\b${METHOD} \S{1,2000}(?: HTTP/[\d.]+)?\s+(?:(?:[-=]?>|-|→|responded(?: with)?|returned|status[=:]?) ?)?[([]?([1-5]\d\d)(?![\w.]| ?ms\b| bytes)`,
);
const STATUS_BEFORE = new RegExp(String.raw`(?:^|\s)([1-5]\d\d) (?:\| [^"]{0,60})?${METHOD} +/`);
const STATUS_NAMED = /\b(?:HTTP(?:\/[\d.]+)?|status(?:[ _]?[cC]ode)?)[=:]? ?([1-5]\d\d)(?![\w.])/;
const HINT = /GET|POST|PUT|PATCH|DELETE|HEAD|OPTIONS|HTTP|status/;

/** The HTTP status that a line of text reports. A size or a duration of 500 is not one. */
export function readRequest(text: string): Request | undefined {
  if (!HINT.test(text)) return undefined;
  const access = ACCESS.exec(text);
  if (access) return { status: Number(access[3]), message: `${access[1]} ${access[2]} ${access[3]}` };
  const status = (STATUS_AFTER.exec(text) ?? STATUS_BEFORE.exec(text) ?? STATUS_NAMED.exec(text))?.[1];
  return status === undefined ? undefined : { status: Number(status), message: undefined };
}
