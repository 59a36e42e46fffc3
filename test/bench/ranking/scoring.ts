// How well an order of files foretold the bug fixes of the following year.
import { createHash } from 'node:crypto';

export interface Unit {
  lines: number;
  fixes: number;
}

export const MEASURES = { auc: 'AUC', p10: 'P@10', files20: 'Top 20% of files', lines20: 'Top 20% of lines' };
export type Scores = Record<keyof typeof MEASURES, number>;

export const sum = (values: number[]) => values.reduce((total, value) => total + value, 0);

/** For units listed riskiest first. The unit at which the fifth of lines runs out counts in proportion. */
export function scoreUnits(units: Unit[]): Scores {
  const fixes = sum(units.map((unit) => unit.fixes));
  let budget = sum(units.map((unit) => unit.lines)) / 5;
  let fixed = 0;
  let pairsInOrder = 0;
  let caught = 0;
  for (const unit of units) {
    if (unit.fixes > 0) fixed++;
    else pairsInOrder += fixed;
    if (budget > 0) caught += unit.fixes * Math.min(1, budget / unit.lines);
    budget -= unit.lines;
  }
  const ten = units.slice(0, 10);
  return {
    auc: pairsInOrder / (fixed * (units.length - fixed)),
    p10: ten.filter((unit) => unit.fixes > 0).length / ten.length,
    files20: sum(units.slice(0, Math.ceil(units.length / 5)).map((unit) => unit.fixes)) / fixes,
    lines20: caught / fixes,
  };
}

/** An order that knows nothing of folders or labels. */
export function shuffled<T>(items: T[], seed = ''): T[] {
  const keyed = items.map((item) => ({ item, key: createHash('sha1').update(`${seed}${item}`).digest('hex') }));
  return keyed.sort((a, b) => (a.key < b.key ? -1 : 1)).map(({ item }) => item);
}

/** Paths without a label are passed over. Labelled files that the order leaves out go last. */
export function scoreOrder(labelled: Record<string, Unit>, order: string[]): Scores {
  const paths = new Set([...order.filter((file) => Object.hasOwn(labelled, file)), ...shuffled(Object.keys(labelled))]);
  return scoreUnits([...paths].map((file) => labelled[file]));
}

export function meanScores(all: Scores[]): Scores {
  const mean = (name: string) => sum(all.map((scores) => scores[name])) / all.length;
  return Object.fromEntries(Object.keys(MEASURES).map((name) => [name, mean(name)])) as Scores;
}

export function printTable(heading: string[], rows: (string | number)[][]) {
  const cells = [heading, ...rows].map((row) => row.map((cell) => (typeof cell === 'number' ? cell.toFixed(3) : cell)));
  const widths = heading.map((_, i) => Math.max(...cells.map((row) => row[i].length)));
  for (const row of cells) console.log(row.map((cell, i) => cell[i ? 'padStart' : 'padEnd'](widths[i])).join('  '));
  console.log();
}
