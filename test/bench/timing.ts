// Whole-process time and memory. Needs GNU time.
import { spawnSync } from 'node:child_process';
import fs from 'node:fs';
import os from 'node:os';
import path from 'node:path';

export const median = (values: number[]) => values.toSorted((a, b) => a - b)[values.length >> 1];

export const hardware = () =>
  `${os.cpus()[0].model.trim()}, ${os.availableParallelism()} cores, ${os.type()}, Node ${process.versions.node}, load ${os.loadavg()[0].toFixed(1)}`;

export function timeProcess(cwd: string, command: string[], env: Record<string, string> = {}, okStatus = [0]) {
  const report = path.join(os.tmpdir(), `faultline-time-${process.pid}`);
  const PATH = path.dirname(process.execPath) + path.delimiter + process.env.PATH;
  const started = performance.now();
  const { status, stdout, stderr, error } = spawnSync('time', ['-q', '-o', report, '-f', '%M %U %S', ...command], {
    cwd,
    env: { ...process.env, PATH, ...env },
    encoding: 'utf8',
    maxBuffer: 1 << 29,
  });
  const seconds = (performance.now() - started) / 1000;
  if (error) throw new Error(`GNU time is needed (Debian's package "time"): ${error.message}`);
  if (!okStatus.includes(status))
    throw new Error(`${command.join(' ')} exited with ${status}:\n${stderr}${stdout.slice(0, 500)}`);
  const [kilobytes, user, system] = fs.readFileSync(report, 'utf8').trim().split(' ').map(Number);
  fs.rmSync(report);
  return { seconds, cpu: user + system, megabytes: kilobytes / 1024, stdout };
}

export async function timeCall(run: () => unknown) {
  const started = performance.now();
  await run();
  return (performance.now() - started) / 1000;
}
