import { bundledFile } from '../../engine/base/build';
import { runProgram } from '../support/real-clis';

export const SOURCE = 'export function last(items) {\n  return items[items.length]; // ünïcödé 漢字\n}\n';

export const FINDING = {
  pattern: 'off_by_one',
  line: 2,
  quote: 'return items[items.length];',
  reason: 'It reads past the end.',
  score: 0.9,
};

export const ANSWER = JSON.stringify({ findings: [FINDING], checked: ['off_by_one'] });

export const faultline = (cwd: string, env: object, ...args: string[]) =>
  runProgram(process.execPath, [bundledFile('cli.js'), ...args], { cwd, env });

/** The reply of `faultline predict a.js`, with its exit status. */
export async function review(cwd: string, env: object, provider: string, ...flags: string[]) {
  const run = await faultline(cwd, env, 'predict', 'a.js', '--json', '--provider', provider, ...flags);
  if (!run.stdout) throw new Error(run.stderr);
  return { ...JSON.parse(run.stdout), exit: run.status };
}
