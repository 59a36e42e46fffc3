// npm run test:editor [-- FILE... -t NAME] packages the extension, installs it in a real VS Code and runs the tests here.
import { execaSync } from 'execa';
import { findEditor } from './support/find-editor.mjs';
import { packageExtensions, REPOSITORY } from './support/package.mjs';

const { missing, ...programs } = await findEditor();
if (missing) {
  const rule = '!'.repeat(100);
  console.error(
    `\n${rule}\nTHE EDITOR TESTS WERE SKIPPED: the extension was not tested in VS Code.\n${missing}\n${rule}\n`,
  );
  process.exit(/^(true|1)$/i.test(process.env.CI ?? '') ? 1 : 0);
}

console.log(`Testing in ${programs.codeServer ?? programs.desktop}`);
await packageExtensions();
const { exitCode } = execaSync(
  'vitest',
  ['run', '--config', 'test/editor/vitest.config.mts', ...process.argv.slice(2)],
  {
    cwd: REPOSITORY,
    env: { FAULTLINE_TEST_EDITOR: JSON.stringify(programs) },
    preferLocal: true,
    stdio: 'inherit',
    reject: false,
  },
);
process.exit(exitCode ?? 1);
