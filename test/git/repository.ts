import { execFileSync } from 'node:child_process';
import fs from 'node:fs';
import path from 'node:path';
import { git, makeProject, writeFiles } from '../support/project';
import { openFolder } from '../support/tools';

const LATEST = Date.UTC(2020, 5, 1) / 1000;

/** Source that is long enough for git to know it again after an edit. */
export const source = (name: string, version = 0) =>
  `${Array.from({ length: 8 }, (_, i) => `export function ${name}${i}(a) {\n  return a ? '${name}' : ${i};\n}\n`).join('')}export const version = ${version};\n`;

/** Commits everything, so many days before a fixed date in the past. */
export function commit(root: string, subject: string, files: Record<string, string> = {}, daysAgo = 0) {
  if (!fs.existsSync(path.join(root, '.git'))) git(root, 'init');
  writeFiles(root, files);
  git(root, 'add', '--all');
  const env = { ...process.env, GIT_COMMITTER_DATE: `${LATEST - daysAgo * 86400} +0000` };
  const identity = ['-c', 'user.name=Test', '-c', 'user.email=test@example.invalid'];
  execFileSync('git', [...identity, 'commit', '-q', '--allow-empty', '-m', subject], { cwd: root, env });
}

/** `hot.js` has three commits, two of them fixes; `calm.js` has one. */
export function busyRepository(folder = '') {
  const root = makeProject();
  commit(root, 'Start', { [`${folder}calm.js`]: source('cal'), [`${folder}hot.js`]: source('hot') }, 30);
  commit(root, 'fix: handle zero', { [`${folder}hot.js`]: source('hot', 1) }, 20);
  commit(root, 'Fix a crash on start', { [`${folder}hot.js`]: source('hot', 2) }, 10);
  return root;
}

/** A priority scan, with each file's first reason by its path. */
export async function scanHistory(root: string) {
  const reply = await openFolder(root).call('scan_project', { orderBy: 'priority' });
  return { ...reply, reasons: Object.fromEntries(reply.files.map(({ file, signals }) => [file, signals[0]])) };
}

/** A program that leaves a line with its arguments in `log` each time it runs. */
export function tracer(then = 'exit 1', file = path.join(makeProject(), 'git')) {
  const log = path.join(makeProject(), 'log');
  fs.mkdirSync(path.dirname(file), { recursive: true });
  fs.writeFileSync(file, `#!/bin/sh\necho "$@" >> '${log}'\n${then}\n`, { mode: 0o755 });
  return { file, log, runs: () => (fs.existsSync(log) ? fs.readFileSync(log, 'utf8').trimEnd().split('\n') : []) };
}

/** The real git behind a tracer, and a PATH that finds it. It also keeps what each command was given to read. */
export function tracedGit() {
  const real = execFileSync('sh', ['-c', 'command -v git'], { encoding: 'utf8' }).trim();
  const input = path.join(makeProject({ input: '' }), 'input');
  const traced = tracer(`tee -a '${input}' | '${real}' "$@"`);
  const env = { PATH: `${path.dirname(traced.file)}${path.delimiter}${process.env.PATH}` };
  return { ...traced, env, inputLines: () => fs.readFileSync(input, 'utf8').split('\n').filter(Boolean) };
}

export function removeObject(root: string, name: string) {
  const id = git(root, 'rev-parse', name);
  fs.rmSync(path.join(root, '.git/objects', id.slice(0, 2), id.slice(2)));
}

export function cloneOf(origin: string, ...flags: string[]) {
  const root = makeProject();
  git(origin, 'config', 'uploadpack.allowFilter', 'true');
  git(root, 'clone', ...flags, `file://${origin}`, '.');
  return root;
}
