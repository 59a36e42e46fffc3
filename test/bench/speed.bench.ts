// npm run bench -- speed [--peer CLI] [--rows A,B] [--rounds N] [--package NAME] [--symbol NAME]
// Faultline in turn with its peers on a million lines. --peer is dist/cli.js of release 0.1. See docs/performance.md.
import fs from 'node:fs';
import path from 'node:path';
import { parseArgs } from 'node:util';
import { bundledFile } from '../../engine/base/build';
import { CACHES, Project, type Measured } from './speed-project';
import { memoryOverEdits, timeKeystroke, timeServer } from './speed-server';
import { hardware, median } from './timing';

const { values: options } = parseArgs({
  options: {
    peer: { type: 'string' },
    rows: { type: 'string' },
    rounds: { type: 'string', default: '3' },
    package: { type: 'string' },
    symbol: { type: 'string', default: 'mergeMap' },
  },
});
const { symbol } = options;
const ours = bundledFile('cli.js');
const release = path.resolve(options.peer ?? '');
const project = Project.of(options.package);
const { sample } = project;

const BASE = ['check', '--base', 'HEAD'];
const CALLS = ['calls', symbol, '--direction', 'callers', '--depth', '1'];

const PROCESSES = {
  'cold scan': () => project.cold(ours, ['scan']),
  'cold fallow': () => project.fallow('--no-cache'),
  'cached scan': () => project.cached(ours, ['scan']),
  'cached fallow': () => project.fallow() && project.fallow(),
  'cold check': () => project.cold(ours, ['check']),
  '0.1 cold check': () => project.cold(release, ['check']),
  'cached check': () => project.cached(ours, ['check']),
  '0.1 cached check': () => project.cached(release, ['check']),
  'edited check': () => project.cached(ours, ['check'], [sample[1]]),
  '0.1 edited check': () => project.cached(release, ['check'], [sample[1]]),
  'cold check --base': () => project.edited(sample, () => project.cold(ours, BASE)),
  '0.1 cold check --base': () => project.edited(sample, () => project.cold(release, BASE)),
  'wide check --base': () => project.edited(sample, () => project.cold(ours, BASE), 'globalThis.shared = '),
  'cold changes': () => project.edited(sample, () => project.cold(ours, ['changes'])),
  'cold calls': () => project.cold(ours, CALLS),
  '0.1 cold calls': () => project.cold(release, CALLS),
  'cold symbols': () => project.cold(ours, ['symbols', symbol]),
  '0.1 cold symbols': () => project.cold(release, ['symbols', symbol]),
  'cold predict': () => project.cold(ours, ['predict', sample[1], '--print-prompt']),
  'cold imports': () => project.cold(ours, ['imports', sample[1]]),
  'dependency-cruiser': () => project.cruiser(),
  'tenfold scan': () => Project.tenfold(options.package).cold(ours, ['scan']),
  'tenfold check': () => Project.tenfold(options.package).cold(ours, ['check']),
} satisfies Record<string, () => Measured | Promise<Measured>>;

type Process = keyof typeof PROCESSES;
type Row = [work: Process, beside: Process, ratio: number, megabytes?: number];

const MAX_MB = 450;
const USUAL: Record<string, Row> = {
  scan: ['cold scan', 'cold fallow', 2],
  'scan-cached': ['cached scan', 'cached fallow', 0.3],
  check: ['cold check', '0.1 cold check', 0.7],
  'check-cached': ['cached check', '0.1 cached check', 0.25],
  'check-edited': ['edited check', '0.1 edited check', 0.25],
  base: ['cold check --base', '0.1 cold check --base', 0.35],
  'base-wide': ['wide check --base', '0.1 cold check --base', 0.35],
  changes: ['cold changes', '0.1 cold check --base', 0.35],
  calls: ['cold calls', '0.1 cold calls', 0.4],
  symbols: ['cold symbols', '0.1 cold symbols', 0.4],
  predict: ['cold predict', 'cold scan', 0.5],
};
const ROWS: Record<string, Row> = {
  ...USUAL,
  imports: ['cold imports', 'dependency-cruiser', 0.75],
  'tenfold-scan': ['tenfold scan', 'cold scan', 12, 1536],
  'tenfold-check': ['tenfold check', 'cold check', 12, 1536],
};

/** These have rounds of their own. */
const LIVE: Record<string, () => Promise<object>> = {
  server: () => timeServer(project, symbol),
  keystroke: () => timeKeystroke(project),
  async 'server-memory'() {
    const quarters = await memoryOverEdits(project, symbol);
    const named = quarters.map((megabytes, index) => [`MB in quarter ${index + 1}`, megabytes] as const);
    return { ...Object.fromEntries(named), 'last / second': (quarters[3] ?? NaN) / (quarters[1] ?? NaN) };
  },
};

const rounded = (value: number): number => Number(value.toFixed(2));

async function compare(rows: [string, Row][]): Promise<void> {
  const names = [...new Set(rows.flatMap(([, [work, beside]]) => [work, beside]))];
  if (!options.peer && names.some((name) => name.startsWith('0.1')))
    throw new Error('These rows need --peer, the path of dist/cli.js in a build of release 0.1.');
  const runs: (Omit<Measured, 'stdout'> & { name: Process })[] = [];
  for (let round = 1; round <= Number(options.rounds); round++) {
    for (const name of names) {
      const { seconds, cpu, megabytes } = await PROCESSES[name]();
      runs.push({ name, seconds, cpu, megabytes });
      console.log(`${round} ${name}: ${rounded(seconds)} s, ${rounded(cpu)} s of CPU, ${Math.round(megabytes)} MB`);
    }
  }
  const of = (name: Process, field: 'seconds' | 'cpu' | 'megabytes'): number =>
    median(runs.filter((run) => run.name === name).map((run) => run[field]));
  const table = rows.map(([row, [work, beside, target, maxMb = MAX_MB]]) => {
    const ratio = of(work, 'seconds') / of(beside, 'seconds');
    const cells = {
      seconds: rounded(of(work, 'seconds')),
      beside,
      'its seconds': rounded(of(beside, 'seconds')),
      ratio: rounded(ratio),
      'by CPU': rounded(of(work, 'cpu') / of(beside, 'cpu')),
      target,
      met: ratio <= target,
      MB: Math.round(of(work, 'megabytes')),
      'MB met': of(work, 'megabytes') <= maxMb,
    };
    return [row, cells] as const;
  });
  console.table(Object.fromEntries(table));
}

async function main(): Promise<void> {
  const asked = options.rows?.split(',') ?? Object.keys(USUAL);
  const known = [...Object.keys(ROWS), ...Object.keys(LIVE)];
  if (!asked.every((row) => known.includes(row))) throw new Error(`The rows are ${known.join(', ')}.`);
  console.log(`${hardware()}\nEdits are to ${sample.join(', ')}, or to the second alone.`);
  if (!process.versions.node.startsWith('22.'))
    console.log('NOTE: the targets are set on Node 22, which the editor uses. Put it first on PATH.');
  fs.rmSync(CACHES, { recursive: true, force: true });
  const rows = Object.entries(ROWS).filter(([row]) => asked.includes(row));
  if (rows.length > 0) await compare(rows);
  for (const [row, measure] of Object.entries(LIVE)) if (asked.includes(row)) console.table({ [row]: await measure() });
}

void main();
