// How the extension treats the editor on the million-line corpus. Playwright cannot be bundled, so a script does the work.
import { spawnSync } from 'node:child_process';
import { corpus } from './packages';

process.exit(
  spawnSync(process.execPath, ['test/editor/responsiveness.mjs', corpus()], { stdio: 'inherit' }).status ?? 1,
);
