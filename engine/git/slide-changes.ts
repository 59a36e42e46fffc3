// A run of added or removed lines can often move up or down and mean the same. These rules and weights choose the place
// that git's indent heuristic does, so that the lines we call changed are those the user's own diff shows.

export interface Side {
  lines: readonly string[];
  /** 1 for each line that the other side lacks. */
  changed: Uint8Array;
}

const MAX_SLIDE = 100;
const MAX_BLANKS = 20;

/** In columns; -1 for a blank line, or none. */
function indentOf(line = ''): number {
  if (line.trim() === '') return -1;
  const lead = /^[ \t]{0,200}/.exec(line)?.[0] ?? '';
  return [...lead].reduce((width, char) => width + (char === '\t' ? 8 - (width % 8) : 1), 0);
}

/** The blank lines from `from` on, and the indent of the line that ends them. */
function nextCode(lines: readonly string[], from: number, step: number): { blanks: number; indent: number } {
  let blanks = 0;
  while (blanks < MAX_BLANKS && lines[from + blanks * step]?.trim() === '') blanks++;
  return { blanks, indent: blanks === MAX_BLANKS ? 0 : indentOf(lines[from + blanks * step]) };
}

/** How badly a run would begin or end just above a line. Cuts beside blank lines and at a low indent are best. */
function cutCost(lines: readonly string[], at: number): { indent: number; penalty: number } {
  const [above, below, own] = [nextCode(lines, at - 1, -1), nextCode(lines, at + 1, 1), indentOf(lines[at])];
  const [indent, blanksBelow] = own < 0 ? [below.indent, below.blanks + 1] : [own, 0];
  const spaced = above.blanks + blanksBelow > 0;
  let penalty = (at === 0 ? 1 : 0) + (at === lines.length ? 21 : 0) - 30 * above.blanks - 24 * blanksBelow;
  if (above.indent >= 0 && indent > above.indent) penalty += spaced ? 10 : -4;
  else if (indent >= 0 && indent < above.indent) penalty += spaced ? 17 : below.indent > indent ? 24 : 23;
  return { indent, penalty };
}

function bestEnd(lines: readonly string[], size: number, first: number, last: number): number {
  let best = { end: first, indent: Infinity, penalty: Infinity };
  for (let end = Math.max(first, last - size - 1, last - MAX_SLIDE); end <= last; end++) {
    const [top, bottom] = [cutCost(lines, end - size), cutCost(lines, end)];
    const [indent, penalty] = [top.indent + bottom.indent, top.penalty + bottom.penalty];
    if (60 * Math.sign(indent - best.indent) + penalty <= best.penalty) best = { end, indent, penalty };
  }
  return best.end;
}

/** Joins runs that can meet, then puts each opposite a run of the other side, or else where it cuts the code best. */
export function slideChanges({ lines, changed }: Side, other: Side): void {
  // Both sides have the same kept lines, so the number of them above a run says what stands opposite.
  const opposite = new Set<number>();
  other.changed.reduce((above, isChanged) => (isChanged ? (opposite.add(above), above) : above + 1), 0);
  let [start, end, kept] = [0, 0, 0];
  const slide = (step: 1 | -1): boolean => {
    const [gained, lost] = step > 0 ? [end, start] : [start - 1, end - 1];
    if (lines[gained] !== lines[lost]) return false;
    [changed[gained], changed[lost], start, end, kept] = [1, 0, start + step, end + step, kept + step];
    while (changed[start - 1]) start--;
    while (changed[end]) end++;
    return true;
  };
  for (; start < lines.length; start = ++end, kept++) {
    while (changed[end]) end++;
    let [size, first, paired] = [0, end, 0];
    while (size !== end - start) {
      size = end - start;
      while (slide(-1));
      [first, paired] = [end, 0];
      do if (opposite.has(kept)) paired = end;
      while (slide(1));
    }
    const target = end === first ? end : paired || bestEnd(lines, size, first, end);
    while (end > target && slide(-1));
  }
}
