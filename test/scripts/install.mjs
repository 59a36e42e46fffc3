// Lets `npm start`, `npm test` and `npm run package` be the first command in a fresh clone.
import { spawnSync } from 'node:child_process';
import fs from 'node:fs';

const read = (file) => JSON.parse(fs.readFileSync(file, 'utf8'));
const locked = read('package-lock.json').packages;

const isCurrent = (name) => {
  const manifest = `node_modules/${name}/package.json`;
  return fs.existsSync(manifest) && read(manifest).version === locked[`node_modules/${name}`]?.version;
};

if (!Object.keys(read('package.json').devDependencies).every(isCurrent)) {
  console.error('Installing dependencies…');
  process.exit(
    spawnSync('npm ci --include=dev --ignore-scripts', { shell: true, stdio: ['ignore', 2, 2] }).status ?? 1,
  );
}
