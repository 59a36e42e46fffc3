import path from 'node:path';

/** The share of content that two files must have in common to be one file, as in git. */
const MIN_SIMILARITY = 0.5;

/** A line that stands in more deleted files than this cannot tell them apart, and would make the search quadratic. */
const MAX_FILES_PER_LINE = 20;

const linesOf = (text: string): Set<string> => new Set(text.split('\n').map((line) => line.trim()));
const weightOf = (lines: Iterable<string>): number => [...lines].reduce((sum, line) => sum + line.length, 0);

/** Pairs each added file with the deleted one it most resembles. Takes texts by path, and gives old paths by new. */
export function findRenames(
  deleted: ReadonlyMap<string, string>,
  added: ReadonlyMap<string, string>,
): Map<string, string> {
  const renames = new Map<string, string>();
  if (deleted.size === 0) return renames;
  const gone = [...deleted].map(([file, text]) => ({ file, lines: linesOf(text) }));
  const holders = new Map<string, typeof gone>();
  for (const old of gone) {
    for (const key of [...old.lines, `\n${path.posix.basename(old.file)}`]) {
      const list = holders.get(key) ?? [];
      holders.set(key, list);
      list.push(old);
    }
  }
  const pairs = [...added].flatMap(([to, text]) => {
    const lines = linesOf(text);
    const name = path.posix.basename(to);
    const votes = new Map<(typeof gone)[number], number>();
    for (const key of [...lines, `\n${name}`]) {
      const list = holders.get(key) ?? [];
      if (list.length <= MAX_FILES_PER_LINE) for (const old of list) votes.set(old, (votes.get(old) ?? 0) + key.length);
    }
    const likeliest = [...votes].sort((a, b) => b[1] - a[1]).slice(0, 5);
    return likeliest.flatMap(([old]) => {
      const shared = weightOf([...lines].filter((line) => old.lines.has(line)));
      const similarity = shared / Math.max(1, weightOf(lines), weightOf(old.lines));
      const namesake = path.posix.basename(old.file) === name ? 0.01 : 0;
      return similarity >= MIN_SIMILARITY ? [{ from: old.file, to, score: similarity + namesake }] : [];
    });
  });
  const taken = new Set<string>();
  for (const { from, to } of pairs.sort((a, b) => b.score - a.score)) {
    if (renames.has(to) || taken.has(from)) continue;
    renames.set(to, from);
    taken.add(from);
  }
  return renames;
}
