/** Lines of a file, 1-based and inclusive. */
export interface Range {
  start: number;
  end: number;
}

export function splitLines(text: string): string[] {
  return (text.endsWith('\n') ? text.slice(0, -1) : text).split('\n');
}

export function linesIn({ start, end }: Range): number[] {
  return Array.from({ length: Math.max(0, end - start + 1) }, (_, i) => start + i);
}

export const holds = ({ start, end }: Range, line: number): boolean => start <= line && line <= end;

export function hasCode(lines: readonly string[], { start, end }: Range): boolean {
  for (let line = start; line <= end; line++) if (lines[line - 1]?.trim()) return true;
  return false;
}

/** The fewest ranges that hold these lines, in order. */
export function rangesOf(lines: Iterable<number>): Range[] {
  const ranges: Range[] = [];
  for (const line of [...lines].sort((a, b) => a - b)) {
    const last = ranges.at(-1);
    if (last && line <= last.end + 1) last.end = line;
    else ranges.push({ start: line, end: line });
  }
  return ranges;
}

export const describeRange = ({ start, end }: Range): string => (start === end ? `${start}` : `${start}-${end}`);

/** Spells out whatever a reader could take for a line break or not see, so that text cannot leave its line. */
export function visible(text: string): string {
  return text.replace(
    /[^\P{Cc}\t]|[\u2028\u2029\u202a-\u202e\u2066-\u2069]/gu,
    (char) => `\\u${char.charCodeAt(0).toString(16).padStart(4, '0')}`,
  );
}

export const quoted = (text: string): string => visible(JSON.stringify(text));

export const numbered = (line: number | string, text: string): string => `${line}| ${visible(text)}`.trimEnd();

/** The lines of `whole` that are in `shown`, each under its own number, with every gap marked. */
export function listing(lines: readonly string[], shown: Iterable<number>, whole: Range): string {
  const rows: string[] = [];
  let next = whole.start;
  const skipTo = (line: number): void => {
    const gap = { start: next, end: line - 1 };
    if (hasCode(lines, gap)) rows.push(`... ${describeRange(gap)} omitted`);
  };
  for (const range of rangesOf(shown)) {
    skipTo(range.start);
    for (const line of linesIn(range)) rows.push(numbered(line, lines[line - 1] ?? ''));
    next = range.end + 1;
  }
  skipTo(whole.end + 1);
  return rows.join('\n');
}

export interface Row {
  line: number;
  text: string;
}

/** The code in a listing or a diff. A removed line counts as the line that now stands in its place. */
export function rowsIn(rows: string): Row[] {
  let next = 1;
  return [...rows.matchAll(/^(?:\+?(\d+)|-)\|(.*)|^\.\.\. (?:\d+-)?(\d+) omitted$/gm)].flatMap(
    ([, line, text, gapEnd]) => {
      const row = { line: line ? Number(line) : next, text: text ?? '' };
      if (line ?? gapEnd) next = Number(line ?? gapEnd) + 1;
      return gapEnd ? [] : row;
    },
  );
}
