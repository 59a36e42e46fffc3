const PATH = String.raw`(?:[^\s()'"@]|\([^\s()]{1,80}\)|@(?=[\w-]+[/\\])){1,400}?`;
const FILE = String.raw`(${PATH}(?:\.[A-Za-z]{1,6}(?:\?[^\s:]{0,200})?)|node:[\w/]{1,80}|VM\d+|\(index\))`;
const POSITION = String.raw`:(\d{1,9})(?::(\d{1,9}))?`;
const NAME = String.raw`((?:(?:async|new|get|set) |[\w .]{1,40}\*)?[^\s:@]{0,120}(?: \[as \S+\])?|\([a-z ]{1,30}\)|\w+ code)`;

/** Each gives a function, a path, a line and a column. */
const FORMS = [
  // `name @ file:1`, `name (file:1)` and `name file:1`, as browsers' consoles and test runners print them.
  new RegExp(String.raw`^(?:[❯›*-] )?(?:${NAME}(?:\s@\s|@| \(|\s)|\()?${FILE}${POSITION}\)?$`),
  // `file (1:2) @ name`, as Next prints it.
  new RegExp(String.raw`^(?=(?:.* @ (.{1,120})$)?)${FILE} \((\d{1,9}):(\d{1,9})\)(?: @ .*)?$`),
  // `in Name (at file:1)`, as React names the components around a failure.
  new RegExp(String.raw`^in (\S{1,120}) \(at ${FILE}${POSITION}\)$`),
  // `File "file", line 1, in name`, as error trackers print it.
  /^(?=(?:.*, in (.{1,120})$)?)File "([^"]{1,400}\.[cm]?[jt]sx?)", line (\d{1,9})(?:, col (\d{1,9}))?/,
];
const HAS_PLACE = /:\d+\)?$|:\d+\) @ |", line \d/;
const MAX_LENGTH = 600;

/**
 * A frame that is not marked by "at", in V8's spelling. Such a line could be a message of its own, so it is a frame
 * only below an error.
 */
export function looseFrame(line: string): string | undefined {
  if (line.length > MAX_LENGTH || !HAS_PLACE.test(line)) return undefined;
  const text = line.trim();
  for (const form of FORMS) {
    const [, name, path, row, column] = form.exec(text) ?? [];
    if (path === undefined) continue;
    const place = `${path}:${row}${column === undefined ? '' : `:${column}`}`;
    const called = name?.slice(name.lastIndexOf('*') + 1);
    return called && !/^[(<]|\s code$/.test(called) ? `    at ${called} (${place})` : `    at ${place}`;
  }
  return undefined;
}

const PLACELESS =
  /^\s*(?:[*-] )?(?:\(Async: [^()]*\)|(?:[\w$.<> ]{0,120}@)?\[(?:native|wasm) code\]|.{1,120} \(async\)|await in \S+|Promise\.(?:then|catch|finally)|set(?:Timeout|Interval)|\(anonymous\)|Show \d+ more frames?|at (?:async |new )?\S+ \([^\s()]*\))$/;

/** A line of a stack that names no place, such as a native function or the gap where a promise waited. */
export const isPlaceless = (line: string): boolean => line.length <= MAX_LENGTH && PLACELESS.test(line);

const CODE_FRAME = /^\s*(?:> ?)?\s*(?:\d{1,6} ?[|│](?!\s*(?:[A-Z]{4,7}\s*\||\d+[-/:]\d))|[|│·]\s*\^|→\s*\d{1,6} )/;

/** A numbered line of source, or the caret below one. */
export const isCodeFrame = (line: string): boolean => CODE_FRAME.test(line.slice(0, 200));

const BEHIND_PREFIX =
  /^(\S.{0,200}?)\s+(at (?:\S.{0,600}:\d+(?::\d+)?\)?|.{1,200}\((?:<anonymous>|index \d+)\)))(?: \{)?$/;
const withoutNumbers = (text: string): string => text.replace(/\d+/g, '0').replace(/\s+/g, ' ');

/** A frame behind a prefix of any form, known by the event's `first` line having that prefix too, in this many words. */
export function prefixedFrame(line: string, first: string): { frame: string; words: number } | undefined {
  const [, prefix, frame] = (line.length <= MAX_LENGTH && BEHIND_PREFIX.exec(line)) || [];
  if (prefix === undefined || frame === undefined) return undefined;
  const [shared, start] = [`${withoutNumbers(prefix)} `, withoutNumbers(first.slice(0, 300))];
  return start.startsWith(shared) && !start.startsWith('at ', shared.length)
    ? { frame: `    ${frame}`, words: shared.split(' ').length - 1 }
    : undefined;
}
