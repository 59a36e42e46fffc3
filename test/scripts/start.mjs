// npm start [-- DIR]: Faultline on a project, with the local provider, so that nothing leaves the machine.
import { spawnSync } from 'node:child_process';
import fs from 'node:fs';
import path from 'node:path';
import { execaSync } from 'execa';
import { build, dist } from '../../esbuild.mjs';

const MAX_PREDICTED_FILES = 20;

const root = path.dirname(dist);
// npm runs scripts from the package's folder, and a relative DIR is meant from where the user stands.
const project = process.argv[2]
  ? path.resolve(process.env.INIT_CWD ?? '', process.argv[2])
  : path.join(root, 'test/sample');
if (!fs.statSync(project, { throwIfNoEntry: false })?.isDirectory()) {
  console.error(`${project} is not a folder. Give a project's folder: npm start -- DIR`);
  process.exit(2);
}

const faultline = (args, stdout = 'inherit') =>
  spawnSync(process.execPath, [path.join(dist, 'cli.js'), ...args], {
    cwd: project,
    encoding: 'utf8',
    maxBuffer: Infinity,
    stdio: ['ignore', stdout, 'inherit'],
  });

function openEditor(code) {
  // A profile of its own, so that the user's settings and extensions stay as they are.
  const profile = path.join(root, '.cache', 'start-profile');
  fs.mkdirSync(path.join(profile, 'User'), { recursive: true });
  fs.writeFileSync(path.join(profile, 'User', 'settings.json'), JSON.stringify({ 'faultline.provider': 'local' }));
  const args = ['--new-window', `--user-data-dir=${profile}`, `--extensionDevelopmentPath=${root}`, project];
  const { failed } = execaSync(code, args, { stdio: 'inherit', reject: false });
  console.log(
    failed
      ? 'VS Code did not start, so here is the same in the terminal.\n'
      : 'VS Code is opening. Choose Faultline in its activity bar.',
  );
  return !failed;
}

function printResults() {
  console.log(`Riskiest files in ${project}\n`);
  if (faultline(['scan', '--limit', '15']).status !== 0) return 2;
  const listed = (args, key) => JSON.parse(faultline([...args, '--json'], 'pipe').stdout || '{}')[key] ?? [];
  const suspects = [...listed(['check'], 'findings'), ...listed(['scan', '--limit', '3'], 'files')];
  const files = [...new Set(suspects.map(({ file }) => file))].slice(0, MAX_PREDICTED_FILES);
  if (files.length === 0) return 0;
  console.log(`\nPredicted failures, in the riskiest files and those with findings (${MAX_PREDICTED_FILES} at most)\n`);
  return faultline(['predict', '--provider', 'local', '--', ...files]).status;
}

await build();
const code = (process.env.PATH ?? '')
  .split(path.delimiter)
  .map((folder) => path.join(folder, process.platform === 'win32' ? 'code.cmd' : 'code'))
  .find((file) => path.isAbsolute(file) && fs.statSync(file, { throwIfNoEntry: false })?.isFile());
if (!code || !openEditor(code)) process.exitCode = printResults();
