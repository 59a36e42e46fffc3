import type { FileDiff, NotReviewed } from './diffs';

const HEADING_LENGTH = 40;
const CUT = '... the rest of this file omitted: it is reviewed apart';

export const lengthOf = ({ file, rows }: FileDiff): number =>
  rows.reduce((sum, row) => sum + row.length + 1, file.length + HEADING_LENGTH);

/** A diff in pieces that each fit. A row that fits nowhere is left out, and said. */
function piecesOf(diff: FileDiff, room: number, notReviewed: NotReviewed[]): FileDiff[] {
  if (lengthOf(diff) <= room) return [diff];
  const free = room - lengthOf({ ...diff, rows: [CUT] });
  const pieces: string[][] = [];
  let left = 0;
  let tooLong = false;
  for (const row of diff.rows) {
    if (row.length >= free) {
      tooLong ||= /^[+-]/.test(row);
      continue;
    }
    if (row.length >= left) {
      pieces.push([]);
      left = free;
    }
    pieces.at(-1)?.push(row);
    left -= row.length + 1;
  }
  if (tooLong) notReviewed.push({ file: diff.file, reason: 'has a changed line that is too long for one prompt' });
  return pieces.map((rows) => ({ ...diff, rows: [...rows, CUT] }));
}

/**
 * Packs diffs, given riskiest first, into parts of at most `room` characters. A part starts with the riskiest that is
 * left and takes its neighbours in the graph before anything else, since a defect often lies between two files.
 */
export function splitChange(
  diffs: readonly FileDiff[],
  neighbours: (file: string) => readonly string[],
  room: number,
  maxParts: number,
): { parts: FileDiff[][]; left: FileDiff[]; notReviewed: NotReviewed[] } {
  const notReviewed: NotReviewed[] = [];
  const waiting = new Map(diffs.map((diff) => [diff.file, piecesOf(diff, room, notReviewed)]));
  const parts: FileDiff[][] = [];
  while (parts.length < maxParts) {
    const part: FileDiff[] = [];
    let free = room;
    const tried = new Set<string>();
    for (const seed of waiting.keys()) {
      // An array's iteration also visits what is pushed on the way.
      const queue = [seed];
      for (const file of queue) {
        const piece = tried.has(file) ? undefined : waiting.get(file)?.[0];
        tried.add(file);
        if (!piece || lengthOf(piece) > free) continue;
        waiting.get(file)?.shift();
        part.push(piece);
        free -= lengthOf(piece);
        queue.push(...neighbours(file));
      }
    }
    if (part.length === 0) break;
    parts.push(part);
  }
  return { parts, left: [...waiting.values()].flatMap((pieces) => pieces.slice(0, 1)), notReviewed };
}
