// Grouping accuracy on eight 2,000-line samples of Loghub (https://github.com/logpai/loghub), read from the caller's
// clone. Zhu, He, He, Liu and Lyu, "Loghub: A Large Collection of System Log Datasets for AI-driven Log Analytics",
// ISSRE 2023. Its licence is for research, so none of it is in this repository.
import { execFileSync } from 'node:child_process';
import { digestLog } from '../../engine/features/logs/digest';
import { cloneOf, clonesFolder } from './repositories';

const SETS = ['HDFS', 'Hadoop', 'Spark', 'Zookeeper', 'Apache', 'Linux', 'OpenSSH', 'HealthApp'];

const clone = cloneOf(clonesFolder(), 'logpai/loghub');
const read = (file: string) => execFileSync('git', ['-C', clone, 'show', `HEAD:${file}`], { encoding: 'utf8' });

function groupsOf(keys: string[]) {
  const groups = new Map<string, number[]>();
  keys.forEach((key, i) => groups.set(key, [...(groups.get(key) ?? []), i + 1]));
  return [...groups.values()];
}

/** The share of lines whose group holds exactly the lines of their true group. */
function accuracy(found: number[][], truth: number[][]) {
  const right = new Set(truth.map(String));
  return found.filter((group) => right.has(String(group))).flat().length / truth.flat().length;
}

async function main() {
  const rows = {};
  const mean = { faultline: 0, digitsMasked: 0 };
  for (const set of SETS) {
    const text = read(`${set}/${set}_2k.log`);
    const labels = read(`${set}/${set}_2k.log_structured.csv`).trimEnd().split('\n').slice(1);
    const truth = groupsOf(labels.map((row) => [...row.matchAll(/,(E\d+),/g)].at(-1)[1]));
    const { kinds } = await digestLog({ text }, true);
    const faultline = accuracy(
      kinds.map(({ kind }) => kind.occurrences),
      truth,
    );
    const masked = text
      .trimEnd()
      .split('\n')
      .map((line) => line.replace(/\S*\d\S*/g, '*').replace(/\s+/g, ' '));
    const digitsMasked = accuracy(groupsOf(masked), truth);
    rows[set] = {
      trueKinds: truth.length,
      kinds: kinds.length,
      faultline: +faultline.toFixed(3),
      digitsMasked: +digitsMasked.toFixed(3),
    };
    mean.faultline += faultline / SETS.length;
    mean.digitsMasked += digitsMasked / SETS.length;
  }
  console.table({
    ...rows,
    mean: { faultline: +mean.faultline.toFixed(3), digitsMasked: +mean.digitsMasked.toFixed(3) },
  });
}

main();
