import { comparePaths } from '../../../base/paths';

const MAX_SUGGESTIONS = 8;

/** Edits that turn one word into the other, counting a swap as one. Gives up past `limit`. */
function distance(a: string, b: string, limit: number): number {
  if (Math.abs(a.length - b.length) > limit) return Infinity;
  let twoBack: number[] = [];
  let above = Array.from({ length: b.length + 1 }, (_, j) => j);
  for (let i = 1; i <= a.length; i++) {
    const row = [i];
    for (let j = 1; j <= b.length; j++) {
      const swap = a[i - 1] === b[j - 2] && a[i - 2] === b[j - 1] ? (twoBack[j - 2] ?? Infinity) + 1 : Infinity;
      row[j] = Math.min(
        (above[j] ?? 0) + 1,
        (row[j - 1] ?? 0) + 1,
        (above[j - 1] ?? 0) + Number(a[i - 1] !== b[j - 1]),
        swap,
      );
    }
    if (Math.min(...row) > limit) return Infinity;
    [twoBack, above] = [above, row];
  }
  const edits = above[b.length] ?? Infinity;
  return edits > limit ? Infinity : edits;
}

const memberPart = (name: string): string => name.slice(name.indexOf('.') + 1);

/** The names that someone may have meant: another spelling, another owner, or a longer name with this one in it. */
export function nearNames(asked: string, names: Iterable<string>): string[] {
  const whole = asked.toLowerCase().slice(0, 120);
  const member = memberPart(whole);
  const limit = member.length < 5 ? 1 : 2;
  const scored: [number, string][] = [];
  for (const name of names) {
    const lower = name.toLowerCase();
    const score = Math.min(
      distance(whole, lower, limit),
      distance(member, memberPart(lower), limit) + (member === whole ? 0.1 : 1.5),
      whole.length >= 3 && lower.includes(whole) ? 3 - whole.length / lower.length : Infinity,
    );
    if (score < Infinity) scored.push([score, name]);
  }
  scored.sort((a, b) => a[0] - b[0] || comparePaths(a[1], b[1]));
  return scored.slice(0, MAX_SUGGESTIONS).map(([, name]) => name);
}
