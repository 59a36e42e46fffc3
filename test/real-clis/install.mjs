// Installs the pinned model CLIs, once, into a cache folder that every checkout shares. It runs none of them.
import { execFileSync } from 'node:child_process';
import { createHash } from 'node:crypto';
import fs from 'node:fs';
import os from 'node:os';
import path from 'node:path';

const MANIFESTS = ['package.json', 'package-lock.json'].map((name) => path.join(import.meta.dirname, name));

// Tests replace HOME, so the account's own folder is asked for.
const home = os.userInfo().homedir;
const parent = process.env.FAULTLINE_TEST_CLIS ?? path.join(home, '.cache', 'faultline-test-clis');
const pins = createHash('sha1').update(fs.readFileSync(MANIFESTS[1])).digest('hex').slice(0, 12);
const folder = path.resolve(parent, pins);

if (!fs.existsSync(folder)) {
  fs.mkdirSync(parent, { recursive: true });
  const staging = fs.mkdtempSync(`${folder}-`);
  try {
    for (const file of MANIFESTS) fs.copyFileSync(file, path.join(staging, path.basename(file)));
    console.error(`Installing the claude, codex and copilot CLIs (about 1 GB) into ${folder}`);
    execFileSync('npm', ['ci', '--ignore-scripts', '--no-audit', '--no-fund'], {
      cwd: staging,
      env: { ...process.env, HOME: home },
      stdio: ['ignore', 2, 2],
    });
    fs.renameSync(staging, folder);
  } catch (error) {
    // Another process may have finished the same job first.
    if (!fs.existsSync(folder)) throw error;
  } finally {
    fs.rmSync(staging, { recursive: true, force: true });
  }
}
console.log(folder);
