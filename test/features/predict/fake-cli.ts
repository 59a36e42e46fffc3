import fs from 'node:fs';
import path from 'node:path';
import { onTestFinished, vi } from 'vitest';
import { makeProject } from '../../support/project';

/**
 * Stand-ins for model CLIs, for what the real ones cannot be made to do. Each is the body of a Node script that has
 * `args`, `input`, `say(event)` and `note(value)`. They are the only providers until the test ends.
 */
export function fakeClis(scripts: Record<string, string>) {
  const bin = makeProject();
  const log = path.join(makeProject({ log: '' }), 'log');
  for (const [name, body] of Object.entries(scripts)) {
    const script = `#!${process.execPath}
const fs = require('fs'), args = process.argv.slice(2), input = fs.readFileSync(0, 'utf8');
const say = (event) => console.log(JSON.stringify(event));
const note = (value) => fs.appendFileSync(${JSON.stringify(log)}, JSON.stringify(value) + '\\n');
${body}`;
    fs.writeFileSync(path.join(bin, name), script, { mode: 0o755 });
  }
  setEnv({ FAULTLINE_PROVIDER_PATH: bin, PATH: '/usr/bin:/bin' });
  const notes = () =>
    fs
      .readFileSync(log, 'utf8')
      .split('\n')
      .filter(Boolean)
      .map((line) => JSON.parse(line));
  return { bin, notes };
}

export function setEnv(variables: Record<string, string | undefined>) {
  for (const [name, value] of Object.entries(variables)) vi.stubEnv(name, value);
  onTestFinished(() => void vi.unstubAllEnvs());
}

export const claudeSays = (text: string) =>
  `say({ type: 'result', is_error: false, result: ${JSON.stringify(text)} });`;

export const codexSays = (text: string) =>
  `say({ type: 'item.completed', item: { type: 'agent_message', text: ${JSON.stringify(text)} } }); say({ type: 'turn.completed' });`;

/** A process that has ended and that nobody has collected yet counts as gone. */
export function isRunning(pid: number) {
  try {
    process.kill(pid, 0);
    return process.platform !== 'linux' || !/\) Z /.test(fs.readFileSync(`/proc/${pid}/stat`, 'utf8'));
  } catch {
    return false;
  }
}
