import fs from 'node:fs';
import path from 'node:path';
import { setTimeout } from 'node:timers/promises';
import { test as base } from 'vitest';
import { commitAll, git, makeProject } from '../../support/project';
import { launchEditor } from './launch.mjs';
import { OUTPUT, REPOSITORY } from './package.mjs';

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

export const removeSample = (root: string) =>
  fs.rmSync(path.dirname(root), { recursive: true, force: true, maxRetries: 5 });

export async function reportFailure(editor, name: string) {
  const picture = path.join(OUTPUT, `${name.replace(/\W+/g, '-').slice(0, 80)}.png`);
  await editor.page.screenshot({ path: picture }).catch(() => undefined);
  console.error(`The editor as it was: ${picture}\nThe extension's log:\n${editor.log()}`);
}

/** Undoes what a test may have left: dialogs, edits, settings, open views and changes to the project. */
async function reset(editor) {
  await editor.page.keyboard.press('Escape');
  await editor.run(async (vscode, probe) => {
    const run = vscode.commands.executeCommand;
    for (const document of vscode.workspace.textDocuments.filter(({ isDirty }) => isDirty)) {
      await vscode.window.showTextDocument(document);
      await run('workbench.action.revertAndCloseActiveEditor');
    }
    const views = ['closeImpact', 'closeChanges', 'clearLog', 'clearPredictions', 'hideDismissed'];
    for (const id of [...views, 'orderByDensity', 'hideTests', 'forgetConsent']) await run(`faultline.${id}`);
    for (const id of ['workbench.action.closeAllEditors', 'workbench.action.closePanel', 'notifications.clearAll'])
      await run(id);
    const settings = vscode.workspace.getConfiguration();
    const { properties } = vscode.extensions.getExtension('faultline.faultline').packageJSON.contributes.configuration;
    for (const key of Object.keys(properties)) {
      if (settings.inspect(key).globalValue !== undefined) await settings.update(key, undefined, true);
    }
    Object.assign(probe, { reply: '', requests: [] });
  });
  // The editor shows at most three toasts in this time, and would keep the next test's from sight.
  await setTimeout(800);
  git(editor.root, 'checkout', '--force', '-B', 'main', 'start');
  git(editor.root, 'clean', '-dfx');
}

/** Gives each test the one shared editor, open on the sample shop as it was committed. */
export const test = base.extend<{ shared: any; editor: any }>({
  shared: [
    // eslint-disable-next-line no-empty-pattern -- Vitest reads a fixture's needs from this pattern.
    async ({}, use) => {
      const root = copySample();
      const editor = await launch({ open: root });
      await use(editor);
      await editor.close();
      removeSample(root);
    },
    { scope: 'worker' },
  ],
  async editor({ shared, task }, use) {
    await use(shared);
    if (task.result?.state === 'fail') await reportFailure(shared, task.name);
    await reset(shared);
  },
});
