// Installs the packed tarball, and the repository by its git URL, outside the checkout, and runs each on the sample.
import assert from 'node:assert/strict';
import { execFileSync } from 'node:child_process';
import fs from 'node:fs';
import os from 'node:os';
import path from 'node:path';
import { pathToFileURL } from 'node:url';

const root = path.resolve(import.meta.dirname, '../..');
const scratch = fs.mkdtempSync(path.join(os.tmpdir(), 'faultline-install-'));
const run = (cwd, program, args, env = process.env) =>
  execFileSync(program, args, { cwd, env, encoding: 'utf8', stdio: ['ignore', 'pipe', 'inherit'] });

function check(name, spec) {
  const project = path.join(scratch, name);
  fs.cpSync(path.join(root, 'test/sample'), project, { recursive: true });
  run(project, 'npm', ['install', '--loglevel=error', spec]);
  const env = {
    PATH: path.dirname(process.execPath),
    HOME: project,
    FAULTLINE_CACHE_DIR: path.join(scratch, `${name}-cache`),
    FAULTLINE_PROVIDER_PATH: scratch,
  };
  const faultline = (...args) =>
    JSON.parse(run(project, path.join(project, 'node_modules/.bin/faultline'), [...args, '--json'], env));
  assert.equal(faultline('scan').files[0].file, 'src/pricing.js');
  assert.equal(faultline('predict', 'src/pricing.js', '--provider', 'local').pattern, 'off_by_one');
  // Only this needs the compiler's libraries.
  assert.deepEqual(faultline('types', 'src/payments.ts').checked, ['src/payments.ts']);
  console.log(`Installed from the ${name}: it ranks, predicts and checks types.`);
}

try {
  run(root, 'npm', ['pack', '--silent', '--pack-destination', scratch]);
  check('tarball', path.join(scratch, fs.readdirSync(scratch)[0]));
  check('repository', `git+${pathToFileURL(root)}#${run(root, 'git', ['rev-parse', 'HEAD']).trim()}`);
} finally {
  fs.rmSync(scratch, { recursive: true, force: true });
}
