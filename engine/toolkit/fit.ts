/** No reply that is fitted with `roomBeside` is longer, in characters of JSON. */
const MAX_REPLY = 32_000;
/** For the counts and warnings that cutting adds. */
const MARGIN = 600;

/** The room for each of a reply's lesser lists. */
export const SIDE_LIST_ROOM = 3000;

export const sizeOf = (value: unknown): number => JSON.stringify(value).length;

/** The room that a reply still has for its main list. */
export const roomBeside = (rest: unknown): number => MAX_REPLY - sizeOf(rest) - MARGIN;

/** Cuts the lists of one reply or row, and counts what each lost, so that a partial answer never looks complete. */
export class Cuts {
  /** By the name of the list. Undefined while nothing is cut. */
  omitted?: Record<string, number>;
  /** The same in words. */
  readonly warnings: string[] = [];

  /** The first whole rows: at most `limit`, in at most `room` characters of JSON. */
  keep<Row>(name: string, rows: readonly Row[], limit: number, room = Infinity): Row[] {
    const kept = rows.slice(0, limit);
    let left = room;
    const overflow = room === Infinity ? -1 : kept.findIndex((row) => (left -= sizeOf(row) + 1) < 0);
    if (overflow >= 0) kept.length = overflow;
    if (kept.length < rows.length) {
      (this.omitted ??= {})[name] = rows.length - kept.length;
      this.warnings.push(`${name} lists ${kept.length} of ${rows.length}.`);
    }
    return kept;
  }

  get total(): number {
    return Object.values(this.omitted ?? {}).reduce((sum, count) => sum + count, 0);
  }
}
