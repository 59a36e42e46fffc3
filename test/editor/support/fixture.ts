import { randomUUID } from 'node:crypto';
import fs from 'node:fs';
import path from 'node:path';
import { test as base } from 'vitest';
import { commitAll, git, makeProject } from '../../support/project';
import { launchEditor } from './launch.mjs';
import { OUTPUT, REPOSITORY } from './package.mjs';
import { reset } from './reset';

export function launch(options: object) {
  if (!process.env.FAULTLINE_TEST_EDITOR) throw new Error('Run these suites with npm run test:editor.');
  return launchEditor(JSON.parse(process.env.FAULTLINE_TEST_EDITOR), options);
}

/** The sample shop as a git repository with one commit. */
export function copySample() {
  const root = path.join(makeProject(), 'shop');
  fs.cpSync(path.join(REPOSITORY, 'test', 'sample'), root, { recursive: true });
  commitAll(root, 'Open the shop');
  git(root, 'tag', 'start');
  return root;
}

/** Empties the sample of its source, and gives a folder that no other test has, since verdicts and dismissals outlast a test. */
export async function freshFolder(editor) {
  const folder = randomUUID().slice(0, 8);
  fs.rmSync(path.join(editor.root, 'src'), { recursive: true });
  // The editor never watches a folder that was made inside a new one before it heard of that.
  fs.mkdirSync(path.join(editor.root, folder));
  await editor.idle();
  return `${folder}/till`;
}

export const removeSample = (root: string) =>
  fs.rmSync(path.dirname(root), { recursive: true, force: true, maxRetries: 5 });

export async function reportFailure(editor, name: string) {
  const picture = path.join(OUTPUT, `${name.replace(/\W+/g, '-').slice(0, 80)}.png`);
  await editor.page.screenshot({ path: picture }).catch(() => undefined);
  console.error(`The editor as it was: ${picture}\nThe extension's log:\n${editor.log()}`);
}

/** Gives each test the one shared editor, open on the sample shop as it was committed. */
export const test = base.extend<{ shared: any; editor: any }>({
  shared: [
    // eslint-disable-next-line no-empty-pattern -- Vitest reads a fixture's needs from this pattern.
    async ({}, use) => {
      const root = copySample();
      const editor = await launch({ open: root });
      await editor.idle();
      await use(editor);
      await editor.close();
      removeSample(root);
    },
    { scope: 'worker' },
  ],
  async editor({ shared, task }, use) {
    const homeEntries = fs.readdirSync(shared.home);
    await use(shared);
    if (task.result?.state === 'fail') await reportFailure(shared, task.name);
    await reset(shared, homeEntries);
  },
});
