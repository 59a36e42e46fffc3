import { diffArrays } from 'diff';

export interface FollowedLine {
  line: number;
  /** The line itself was edited or removed, and `line` is where that happened. */
  edited: boolean;
}

/** Past this many edits, all that lies between the first and the last counts as rewritten. */
const MAX_EDITS = 1000;

/** Says where each 1-based line of `before` stands in `after`. A line is told from its twins by what surrounds it. */
export function followLines(before: readonly string[], after: readonly string[]): (line: number) => FollowedLine {
  const shorter = Math.min(before.length, after.length);
  let [head, tail] = [0, 0];
  while (head < shorter && before[head] === after[head]) head++;
  while (head + tail < shorter && before.at(-1 - tail) === after.at(-1 - tail)) tail++;
  const [from, to] = [before.slice(head, before.length - tail), after.slice(head, after.length - tail)];
  const changes = diffArrays(from, to, { maxEditLength: MAX_EDITS }) ?? [
    { count: from.length, removed: true, added: false },
    { count: to.length, removed: false, added: true },
  ];

  const middle: FollowedLine[] = [];
  let next = head + 1;
  changes.forEach(({ count, added, removed }, index) => {
    const following = changes[index + 1];
    const lastReplacement = following?.added ? following.count - 1 : 0;
    for (let i = 0; i < count && !added; i++)
      middle.push({ line: next + (removed ? Math.min(i, lastReplacement) : i), edited: removed });
    if (!removed) next += count;
  });
  return (old) => {
    const moved = old <= head ? old : old + after.length - before.length;
    const { line, edited } = middle[old - head - 1] ?? { line: moved, edited: false };
    return { line: Math.max(1, Math.min(line, after.length)), edited };
  };
}
