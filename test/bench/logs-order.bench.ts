// Do real failures come before harmless events? Beside a search for the worst level, which lists the matches of each
// level in the order of the file. The measure is the share of (real, harmless) pairs in the right order; chance is 0.5.
import fs from 'node:fs';
import { digestLog } from '../../engine/features/logs/digest';

const LEVELS = ['error', 'warn', 'info', 'none'];
const SHUFFLES = 20;

const cases = [...fs.readFileSync('test/bench/data/log-order.txt', 'utf8').matchAll(/^(\w+) ([!.]) (\d+) (.*)/gm)].map(
  ([, level, label, count, message]) => ({ level, real: label === '!', count: Number(count), message }),
);

let seed = 1;
const random = () => (seed = (seed * 48271) % 2147483647);

function pairsInOrder(among: typeof cases, rank: (one: (typeof cases)[number]) => number) {
  const [real, harmless] = [true, false].map((label) => among.filter((one) => one.real === label).map(rank));
  const wins = real.flatMap((a) => harmless.map((b) => (a < b ? 1 : a === b ? 0.5 : 0)));
  return wins.reduce((sum, win) => sum + win, 0) / wins.length;
}

async function main() {
  const rows = Object.fromEntries(
    [...LEVELS, 'all'].map((level) => [level, { kinds: 0, faultline: 0, worstLevel: 0 }]),
  );
  for (let shuffle = 0; shuffle < SHUFFLES; shuffle++) {
    const routine = Array.from({ length: 2000 }, (_, i) => ({ level: 'info', message: `job ${i} done` }));
    const log = [...routine, ...cases.flatMap((one) => Array(one.count).fill(one))]
      .map((event) => ({ event, place: random() }))
      .sort((a, b) => a.place - b.place)
      .map(({ event }) => event);
    const text = log.map(({ level, message }) => (level === 'none' ? message : `${level}: ${message}`)).join('\n');
    const { kinds } = await digestLog({ text }, true);
    const ours = (one) => kinds.findIndex(({ kind }) => kind.occurrences.includes(log.indexOf(one) + 1));
    const search = (one) => LEVELS.indexOf(one.level) * log.length + log.indexOf(one);
    for (const [level, row] of Object.entries(rows)) {
      const among = cases.filter((one) => level === 'all' || one.level === level);
      row.kinds = among.length;
      row.faultline += pairsInOrder(among, ours) / SHUFFLES;
      row.worstLevel += pairsInOrder(among, search) / SHUFFLES;
    }
  }
  for (const row of Object.values(rows))
    Object.assign(row, { faultline: +row.faultline.toFixed(2), worstLevel: +row.worstLevel.toFixed(2) });
  console.table(rows);
}

main();
