/** No reply of the graph tools is longer, in characters of JSON. */
const MAX_REPLY = 32_000;

/** The first rows that fit in `room` characters of JSON. */
export function rowsThatFit<Row>(rows: Iterable<Row>, room: number, limit = Infinity): Row[] {
  const kept: Row[] = [];
  let left = room;
  for (const row of rows) {
    left -= JSON.stringify(row).length + 1;
    if (left < 0 || kept.length >= limit) break;
    kept.push(row);
  }
  return kept;
}

/** The room that a reply still has for its main list. The margin is for the counts and warnings that cutting adds. */
export const roomBeside = (rest: unknown): number => MAX_REPLY - JSON.stringify(rest).length - 600;

/** Cuts one of a reply's lesser lists, and says so. */
export function shortened<Row>(name: string, rows: readonly Row[], limit: number, warnings: string[]): Row[] {
  const kept = rowsThatFit(rows, 3000, limit);
  if (kept.length < rows.length) warnings.push(`${name} lists ${kept.length} of ${rows.length}.`);
  return kept;
}
