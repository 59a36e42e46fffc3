// npm run bench -- logs-speed [MEGABYTES] [NAME]...: the command line on generated logs, beside Node's readline
// counting their lines. Each log is deleted when it has been measured.
import { spawnSync } from 'node:child_process';
import fs from 'node:fs';
import os from 'node:os';
import path from 'node:path';
import { bundledFile } from '../../engine/base/build';

const megabytes = Number(process.argv[2] ?? 1024);
const app = path.resolve('test/features/logs/data/app');

let seed = 1;
const random = (below: number) => (seed = (seed * 48271) % 2147483647) % below;
const word = () => String.fromCharCode(...Array.from({ length: 4 + random(6) }, () => 97 + random(26)));
const pool = Array.from({ length: 500_000 }, word);
const words = (count: number) => Array.from({ length: count }, () => pool[random(pool.length)]).join(' ');
const time = () => new Date(1.79e12 + random(1e9)).toISOString();

/** A sample log again and again, with new ids each time. */
function repeated(name: string) {
  const sample = fs.readFileSync(path.join(app, '..', name), 'utf8');
  return () => sample.replace(/(?<=orders\/|job |product:|products\/|took )\d+/g, () => String(random(1e6)));
}

const LOGS = {
  pino: repeated('pino.log'),
  'pino-in-docker': repeated('pino.docker.log'),
  nest: repeated('nest.log'),
  access: repeated('morgan-express.log'),
  console: repeated('console.log'),
  'all-different-json': () => `${JSON.stringify({ level: 30, time: time(), pid: 7, msg: words(8) })}\n`,
  'all-different-text': () => `${time()} INFO ${words(10)}\n`,
  'all-different-errors': () => `${time()} ERROR ${words(10)}\n`,
  'all-different-stacks': () =>
    `${time()} ERROR ${words(6)}\n${Array.from({ length: 6 }, () => `    at ${words(1)} (/srv/app/src/${words(1)}.js:${1 + random(900)}:7)\n`).join('')}`,
};

const REPORT = `process.on('exit', () => require('node:worker_threads').isMainThread && console.error(JSON.stringify(process.resourceUsage())));`;
const PEER = `let lines = 0;
require('node:readline').createInterface({ input: require('node:fs').createReadStream(process.argv[1]) })
  .on('line', () => lines++).on('close', () => console.log(JSON.stringify({ lines })));`;

const folder = fs.mkdtempSync(path.join(os.tmpdir(), 'faultline-logs-'));
const [file, reporter] = ['generated.log', 'report.cjs'].map((name) => path.join(folder, name));

function generate(next: () => string) {
  const descriptor = fs.openSync(file, 'w');
  for (let written = 0; written < megabytes * 2 ** 20;) {
    let text = '';
    while (text.length < 2 ** 20) text += next();
    written += fs.writeSync(descriptor, text);
  }
  fs.closeSync(descriptor);
  return fs.statSync(file).size / 2 ** 20;
}

function measure(args: string[], size: number) {
  const start = performance.now();
  const env = { ...process.env, FAULTLINE_CACHE_DIR: path.join(folder, 'cache') };
  const { stdout, stderr, status } = spawnSync(process.execPath, ['-r', reporter, ...args], { encoding: 'utf8', env });
  const seconds = (performance.now() - start) / 1000;
  if (status !== 0) throw new Error(stderr);
  const { userCPUTime, systemCPUTime, maxRSS } = JSON.parse(stderr);
  const [speed, perCpu] = [seconds, (userCPUTime + systemCPUTime) / 1e6].map((spent) => Math.round(size / spent));
  return { lines: JSON.parse(stdout).lines, speed, perCpu, peak: Math.round(maxRSS / 1024) };
}

try {
  fs.writeFileSync(reporter, REPORT);
  const rows = {};
  for (const name of process.argv.length > 3 ? process.argv.slice(3) : Object.keys(LOGS)) {
    const size = generate(LOGS[name]);
    const ours = measure([bundledFile('cli.js'), 'logs', file, '--directory', app, '--json'], size);
    const peer = measure(['-e', PEER, file], size);
    if (ours.lines !== peer.lines) throw new Error(`${name}: read ${ours.lines} lines of ${peer.lines}`);
    rows[name] = {
      lines: ours.lines,
      'MB/s': ours.speed,
      'MB/CPU s': ours.perCpu,
      'peak MB': ours.peak,
      'readline MB/s': peer.speed,
      'readline MB/CPU s': peer.perCpu,
      'readline peak MB': peer.peak,
    };
  }
  console.log(`${megabytes} MB each; Node ${process.version}; ${os.availableParallelism()} × ${os.cpus()[0].model}`);
  console.table(rows);
} finally {
  fs.rmSync(folder, { recursive: true });
}
