import { digest } from '../../base/storage';

/** Code without the quotes, spacing and separators that are a formatter's business. */
export const bareCode = (code: string): string => code.replace(/[\s;,]+/g, '').replace(/["`]/g, "'");

/** Gives the number of times that it has seen a key before. */
function occurrenceCounter(): (key: string) => number {
  const seen = new Map<string, number>();
  return (key) => {
    const before = seen.get(key) ?? 0;
    seen.set(key, before + 1);
    return before;
  };
}

/** For each line, its code and that of the less indented lines that it stands under, numbered if they repeat. */
function lineAnchors(text: string): string[] {
  const occurrence = occurrenceCounter();
  const open: { indent: number; anchor: string }[] = [];
  return text.split('\n').map((line) => {
    const indent = line.search(/\S/);
    if (indent < 0) return '';
    while ((open.at(-1)?.indent ?? -1) >= indent) open.pop();
    const anchor = digest(open.at(-1)?.anchor ?? '', bareCode(line));
    open.push({ indent, anchor });
    return `${anchor} ${occurrence(anchor)}`;
  });
}

const PATH_DIGITS = 8;

/** The part of an id that does not depend on the path, and so not on the folder from which the file was reached. */
export const idWithinFile = (id: string): string => id.slice(PATH_DIGITS);

export interface Unidentified {
  line: number;
  column?: number;
  pattern: string;
  detector?: string;
  /** What tells the code from the rest of its file. Without it, the line's text does. */
  anchor?: string;
}

/**
 * Gives one file's findings their ids, made of the path, the detector or else the pattern, and the code. Line numbers
 * and wording play no part. Findings that agree in all three are numbered in source order.
 */
export function withIds<T extends Unidentified>(
  path: string,
  findings: readonly T[],
  text = '',
): ({ id: string } & Omit<T, 'anchor'>)[] {
  const anchors = findings.some(({ anchor }) => anchor === undefined) ? lineAnchors(text) : [];
  const occurrence = occurrenceCounter();
  return findings
    .map((finding, index) => ({ finding, index }))
    .sort((a, b) => a.finding.line - b.finding.line || (a.finding.column ?? 0) - (b.finding.column ?? 0))
    .map(({ finding, index }) => {
      const { anchor = anchors[finding.line - 1] ?? '', ...rest } = finding;
      const key = `${finding.detector ?? finding.pattern} ${anchor}`;
      const id = digest(path).slice(0, PATH_DIGITS) + idWithinFile(digest(key, String(occurrence(key))));
      return { index, identified: { id, ...rest } };
    })
    .sort((a, b) => a.index - b.index)
    .map(({ identified }) => identified);
}
