import fs from 'node:fs';
import path from 'node:path';
import { afterAll, beforeAll, beforeEach, expect, test } from 'vitest';
import { writeFiles } from '../support/project';
import { copySample, launch, removeSample, reportFailure } from './support/fixture';
import { showMap } from './support/map';

// These load the window again, or need workspace trust, so they have an editor of their own. Each opens what it needs.

let editor, shop: string;
const beside = (name: string) => path.join(shop, '..', name);

beforeAll(async () => {
  shop = copySample();
  editor = await launch({ trusted: false });
});

beforeEach(({ task, onTestFailed }) => onTestFailed(() => reportFailure(editor, task.name)));

afterAll(async () => {
  await editor?.close();
  removeSample(shop);
});

async function openWorkspace(target: string) {
  await editor.reloadBy(() =>
    editor.run(
      (vscode, _, name) => void vscode.commands.executeCommand('vscode.openFolder', vscode.Uri.file(name)),
      target,
    ),
  );
  // A fault of code-server: its first load of a workspace file can lose the folders for good. A later load has them.
  if (!(await editor.run((vscode) => vscode.workspace.workspaceFolders?.length)))
    await editor.reloadBy(() => editor.start('workbench.action.reloadWindow'));
  await editor.command('faultline.ranking.focus');
  await editor.idle();
  return editor.view('Ranking');
}

async function trust() {
  await editor.command('workbench.trust.manage');
  await editor.page
    .locator('.workspace-trust-editor')
    .getByRole('button', { name: /^Trust(?! Parent)/ })
    .first()
    .click();
  await expect.poll(() => editor.run((vscode) => vscode.workspace.isTrusted)).toBe(true);
  await editor.command('workbench.action.closeActiveEditor');
}

test('with no folder, it says what to do and still marks a single file', async () => {
  await editor.command('faultline.ranking.focus');
  await expect.poll(editor.view('Ranking').welcome).toContain('Open a JavaScript or TypeScript project');
  await expect.poll(() => editor.page.locator('.part.sidebar .pane').count()).toBe(1);
  await editor.command('faultline.showChanges');
  await expect.poll(editor.notifications).toContain("Open a project's folder first.");
  await editor.open(path.join(shop, 'src/pricing.js'));
  await expect.poll(editor.marks).toHaveLength(1);
});

test('with no source, it says what is left out and how to change that', async () => {
  writeFiles(beside('notes'), { 'README.md': '# Notes' });
  const view = await openWorkspace(beside('notes'));
  await expect.poll(view.welcome).toContain('There is no JavaScript, TypeScript, Vue or Svelte source here');
  writeFiles(beside('notes'), { 'test/notes.test.js': 'check();' });
  await editor.command('faultline.refresh');
  await expect.poll(view.welcome).toContain('All the source here is tests');
});

test('in an untrusted workspace, ranking and findings work while git and models stay off', async () => {
  writeFiles(shop, { '.vscode/settings.json': '{ "faultline.provider": "codex", "faultline.marks.threshold": 0 }' });
  const view = await openWorkspace(shop);
  expect(await editor.run((vscode) => vscode.workspace.isTrusted)).toBe(false);
  await expect.poll(view.rows).toContainEqual(expect.stringMatching(/^pricing\.js/));
  await editor.open(path.join(shop, 'src/pricing.js'));
  await expect.poll(() => editor.problems(path.join(shop, 'src/pricing.js'))).toHaveLength(1);

  // The project's settings are read, but not the one that says where code goes.
  await expect.poll(editor.marks).toHaveLength(3);
  expect(await editor.run((vscode) => vscode.workspace.getConfiguration().get('faultline.provider'))).toBe('auto');

  await editor.command('faultline.showChanges');
  await expect.poll(editor.notifications).toContain('git is off in Restricted Mode');
  await editor.set('faultline.provider', 'editor');
  await editor.command('faultline.predictFailures');
  await expect.poll(editor.notifications).toContain('The workspace is not trusted, so no model is asked');
  expect(await editor.run((_, probe) => probe.requests)).toEqual([]);

  await editor.command('faultline.orderByPriority');
  await expect.poll(view.rows).toContainEqual(expect.stringContaining('untrusted workspace'));
  await trust();
  await expect.poll(async () => (await view.rows()).join()).not.toContain('untrusted workspace');
});

test('covers every folder of a multi-root workspace', async () => {
  writeFiles(beside('till'), { 'sum.js': 'export const sum = (a, b) => (a > b ? a : b);' });
  const folders = [{ path: 'shop' }, { path: 'till', name: 'Cash Desk' }];
  fs.writeFileSync(beside('both.code-workspace'), JSON.stringify({ folders }));
  const view = await openWorkspace(beside('both.code-workspace'));
  await expect.poll(view.message).toBe('By risk density · 7 files');
  await expect
    .poll(view.rows)
    .toEqual(
      expect.arrayContaining([
        expect.stringMatching(/^pricing\.js .* shop\/src$/),
        expect.stringMatching(/^sum\.js .* Cash Desk$/),
      ]),
    );
  await editor.command('faultline.showRiskMap');
  await editor.webview().locator('.reading-list .row', { hasText: 'Cash Desk' }).waitFor();
});

test('the map reveals a file from the Explorer, and that place, the order and Changes survive a reload', async () => {
  const root = beside('copy/shop');
  fs.cpSync(shop, root, { recursive: true });
  writeFiles(root, { '.vscode/settings.json': '{}' });
  const view = await openWorkspace(root);
  await trust();
  await editor.command('faultline.orderByPriority');
  await editor.command('faultline.showChanges');
  const map = await showMap(editor);
  await editor.run(
    (vscode, _, file) => vscode.commands.executeCommand('faultline.showRiskMap', vscode.Uri.file(file)),
    path.join(root, 'src/stock.js'),
  );
  const place = async () => [await map.trail(), await map.side('incoming')];
  await expect.poll(place).toEqual(['shop/src', ['orders.js']]);
  await editor.reloadBy(() => editor.start('workbench.action.reloadWindow'));
  await expect.poll(place).toEqual(['shop/src', ['orders.js']]);
  await editor.command('faultline.ranking.focus');
  await expect.poll(view.message).toContain('By priority');
  await expect.poll(editor.view('Changes').rows).toEqual(['Changed, but not source | 1']);
});
