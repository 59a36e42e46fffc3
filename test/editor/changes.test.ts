import fs from 'node:fs';
import path from 'node:path';
import { expect } from 'vitest';
import { commitAll, git, writeFiles } from '../support/project';
import { test } from './support/fixture';

function replaceIn({ root }, file: string, from: string, to: string) {
  fs.writeFileSync(path.join(root, file), fs.readFileSync(path.join(root, file), 'utf8').replace(from, to));
}

test('shows what a change breaks and puts at risk, and opens the diff', async ({ editor }) => {
  await editor.command('faultline.showChanges');
  const view = editor.view('Changes');
  await expect.poll(view.welcome).toContain('No source differs from the base');

  replaceIn(editor, 'src/stock.js', 'export async function adjustStock', 'async function adjustStock');
  await expect
    .poll(view.rows)
    .toEqual(
      expect.arrayContaining([
        '  adjustStock | removed from the exports · 1 use',
        '    orders.js:3 | src',
        '  POST /orders | → checkout · route',
      ]),
    );

  replaceIn(
    editor,
    'src/pricing.js',
    'return Math.round(discount);',
    'if (discount > 9) return limt;\n  return discount;',
  );
  await expect
    .poll(view.rows)
    .toEqual(
      expect.arrayContaining([
        'Broken | 1',
        'New findings | 1',
        expect.stringMatching(/^ {2}pricing\.js:23 \| .*limt/),
        expect.stringMatching(/^ {2}pricing\.js \| risk 0\.\d\d → 0\.\d\d · src$/),
        expect.stringMatching(/^ {4}discountOf \| risk 0\.\d\d → 0\.\d\d$/),
        'Tests to run | 1',
      ]),
    );
  await view.click('discountOf');
  await expect.poll(editor.activeTab).toBe('pricing.js (HEAD ↔ now)');
  const before = await editor.run(async (vscode) => {
    const { original } = vscode.window.tabGroups.activeTabGroup.activeTab.input;
    return (await vscode.workspace.openTextDocument(original)).getText();
  });
  expect(before.trim()).toBe(git(editor.root, 'show', 'HEAD:src/pricing.js'));
});

test('folds the many uses of what broke, and gives a default export a name', async ({ editor }) => {
  const users = ['a', 'b', 'c', 'd'].map((name) => [`src/${name}.js`, "import ring from './bell.js';\nring(1);\n"]);
  writeFiles(editor.root, { 'src/bell.js': 'export default function (a) {}\n', ...Object.fromEntries(users) });
  commitAll(editor.root);
  writeFiles(editor.root, { 'src/bell.js': 'export {};\n' });
  await editor.command('faultline.showChanges');
  await expect
    .poll(async () => (await editor.view('Changes').rows()).slice(0, 3))
    .toEqual(['Broken | 1', expect.stringMatching(/^ {2}default export \| removed · \d uses$/), 'Changed files | 1']);
});

test('compares with a chosen branch, and names a base that does not exist', async ({ editor }) => {
  git(editor.root, 'checkout', '-B', 'no-restock');
  replaceIn(editor, 'src/orders.js', 'await adjustStock(item.sku, item.quantity)', 'item.returned = true');
  commitAll(editor.root);
  const view = editor.view('Changes');
  const compareWith = async (label: string) => {
    await editor.start('faultline.chooseBase');
    await editor.pick(label);
  };
  await compareWith('main');
  await expect.poll(view.rows).toContain('  refund no longer calls adjustStock | orders.js');

  await compareWith('A tag or commit…');
  await editor.page.getByPlaceholder('v1.2.0').fill('v9');
  await editor.page.keyboard.press('Enter');
  await editor.page.locator('.quick-input-message', { hasText: '"v9" is not a branch, tag or commit' }).waitFor();
  await editor.page.keyboard.press('Escape');
  await editor.command('faultline.showChanges');
  await expect.poll(view.rows).toContain('  refund no longer calls adjustStock | orders.js');

  git(editor.root, 'branch', '--force', 'main', 'HEAD');
  await expect.poll(view.welcome).toContain('No source differs from the base');
  writeFiles(editor.root, { 'notes.md': 'More.' });
  await expect.poll(view.rows).toEqual(['Changed, but not source | 1']);
  await view.pane.hover();
  await view.pane.getByRole('button', { name: 'Refresh' }).waitFor();
});

test('shows a new finding in an unchanged caller, and no risk that has stayed the same', async ({ editor }) => {
  writeFiles(editor.root, {
    'src/find.js':
      'export function find(all, id) {\n  for (const one of all) if (one.id === id) return one;\n  return {};\n}\n',
    'src/user.js': "import { find } from './find.js';\nexport const nameOf = (all, id) => find(all, id).name;\n",
  });
  commitAll(editor.root);
  replaceIn(editor, 'src/find.js', '{}', 'null');
  await editor.command('faultline.showChanges');
  const view = editor.view('Changes');
  await expect
    .poll(async () => (await view.rows()).slice(0, 5))
    .toEqual([
      'New findings | 1',
      expect.stringMatching(/^ {2}user\.js:2 \| unchanged file/),
      'Changed files | 1',
      '  find.js | src',
      '    find',
    ]);
  await view.click('user.js:2');
  await expect.poll(editor.cursor).toBe('src/user.js:2');
});
