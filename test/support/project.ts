import { execFileSync } from 'node:child_process';
import fs from 'node:fs';
import os from 'node:os';
import path from 'node:path';

export function writeFiles(root: string, files: Record<string, string | Uint8Array>) {
  for (const [file, content] of Object.entries(files)) {
    fs.mkdirSync(path.dirname(path.join(root, file)), { recursive: true });
    fs.writeFileSync(path.join(root, file), content);
  }
}

/** A new folder holding these files. It goes with the test file's sandbox. */
export function makeProject(files: Record<string, string | Uint8Array> = {}) {
  const root = fs.realpathSync(fs.mkdtempSync(path.join(os.tmpdir(), 'project-')));
  writeFiles(root, files);
  return root;
}

export function git(root: string, ...args: string[]) {
  const identity = ['-c', 'user.name=Test', '-c', 'user.email=test@example.invalid', '-c', 'init.defaultBranch=main'];
  return execFileSync('git', [...identity, ...args], { cwd: root, encoding: 'utf8', stdio: 'pipe' }).trim();
}

export function commitAll(root: string, message = 'Change') {
  if (!fs.existsSync(path.join(root, '.git'))) git(root, 'init');
  git(root, 'add', '--all');
  git(root, 'commit', '--allow-empty', '-m', message);
}
