// No test may find a model CLI, a credential or a cache that belongs to the person running it.
import fs from 'node:fs';
import os from 'node:os';
import path from 'node:path';
import { afterAll } from 'vitest';

const sandbox = fs.realpathSync(fs.mkdtempSync(path.join(os.tmpdir(), 'faultline-test-')));
const folder = (name) => fs.mkdirSync(path.join(sandbox, name), { recursive: true });

for (const name of Object.keys(process.env)) {
  if (/^(ANTHROPIC|CLAUDE|OPENAI|CODEX|COPILOT|GH_|GITHUB_TOKEN|XDG_|GIT_)/.test(name)) delete process.env[name];
}
process.env.HOME = process.env.USERPROFILE = folder('home');
process.env.TMPDIR = folder('tmp');
process.env.FAULTLINE_CACHE_DIR = folder('cache');
process.env.FAULTLINE_PROVIDER_PATH = folder('no-providers');

afterAll(() => fs.rmSync(sandbox, { recursive: true, force: true, maxRetries: 5 }));
