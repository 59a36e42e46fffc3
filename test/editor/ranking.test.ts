import fs from 'node:fs';
import path from 'node:path';
import { expect } from 'vitest';
import { commitAll, git, writeFiles } from '../support/project';
import { test } from './support/fixture';

const tangle = (name: string) =>
  `export function ${name}(rows) {\n${'  for (const a of rows) for (const b of a) if (b && a) if (b.x || a.y) rows.n++;\n'.repeat(8)}}\n`;

async function showRanking(editor) {
  await editor.command('faultline.ranking.focus');
  const view = editor.view('Ranking');
  const labels = async () => (await view.rows()).map((row) => row.split(' | ')[0]);
  await editor.idle();
  await expect.poll(view.message).toBe('By risk density · 6 files');
  await expect.poll(async () => (await labels())[0]).toBe('pricing.js');
  return { ...view, labels };
}

test('ranks files by density, opens one into its functions, and goes to the line', async ({ editor }) => {
  const ranking = await showRanking(editor);
  const files = (await ranking.rows()).filter((row) => /^\S+ \| (?:low|moderate|high) · .+ · 0\.\d\d · src$/.test(row));
  const scores = files.map((row) => Number(/0\.\d\d/.exec(row)[0]));
  expect(files).toHaveLength(6);
  expect(scores).toEqual(scores.toSorted((a, b) => b - a));
  expect(files.at(-1)).toBe('index.js | low · no logic · 0.00 · src');

  await ranking.expand('pricing.js');
  await expect
    .poll(async () => (await ranking.rows())[1])
    .toMatch(/^ {2}discountOf \| (?:very )?high · complexity \d+/);
  await ranking.click('discountOf');
  await expect.poll(editor.cursor).toBe('src/pricing.js:9');

  await editor.edit('export function subtotalOf', '\n\nexport function subtotalOf');
  await editor.open('src/stock.js');
  await ranking.click('discountOf');
  await expect.poll(editor.cursor).toBe('src/pricing.js:11');
});

test('counts a finding on its own function after typing', async ({ editor }) => {
  const ranking = await showRanking(editor);
  await expect.poll(async () => (await ranking.rows())[0]).toContain('⚠ 1');
  await editor.open('src/pricing.js');
  await editor.edit('export function subtotalOf', `${'\n'.repeat(6)}export function subtotalOf`);
  await ranking.expand('pricing.js');
  await expect.poll(ranking.rows).toContainEqual(expect.stringMatching(/^ {2}subtotalOf \|.*⚠ 1/));
});

test('sets tooling apart, and opens top-level code where it is riskiest', async ({ editor }) => {
  const ranking = await showRanking(editor);
  const loops = tangle('run').split('\n').slice(1, -2).join('\n');
  writeFiles(editor.root, { 'scripts/release.js': `import { rows } from './rows.js';\n\n${loops}\n` });
  await expect.poll(ranking.rows).toContain('Tooling | 1 file');
  expect((await ranking.labels())[0]).toBe('pricing.js');
  await ranking.expand('Tooling');
  await ranking.expand('release.js');
  await ranking.click('top level');
  await expect.poll(editor.cursor).toBe('scripts/release.js:3');
});

test('names curried and immediately called functions, and reads a Flow cast', async ({ editor }) => {
  const ranking = await showRanking(editor);
  const loops = tangle('run').split('\n').slice(1, -2).join('\n');
  const source = [
    '// @flow',
    'const rows = (global.rows: any);',
    `export const guard = (store) => (rows) => {\n${loops}\n};`,
    `export const table = (() => {\n${loops}\n})();`,
  ];
  writeFiles(editor.root, { 'src/guard.js': source.join('\n') });
  await ranking.expand('guard.js');
  await expect
    .poll(async () => (await ranking.labels()).slice(0, 3).sort())
    .toEqual(['  guard', '  table', 'guard.js']);
});

test('a half-typed file leaves "Not analysed" when it is reverted', async ({ editor }) => {
  const ranking = await showRanking(editor);
  await editor.open('src/stock.js');
  await editor.edit('const shelves', 'if (const shelves');
  await editor.command('faultline.refresh');
  await expect.poll(ranking.labels).toContain('Not analysed');
  await editor.command('workbench.action.files.revert');
  await expect.poll(ranking.labels).not.toContain('Not analysed');
});

test('leaves tests out until they are asked for', async ({ editor }) => {
  const ranking = await showRanking(editor);
  expect(await ranking.labels()).not.toContain('pricing.test.js');
  await editor.command('faultline.showTests');
  await expect.poll(ranking.labels).toContain('pricing.test.js');
  await editor.command('faultline.hideTests');
  await expect.poll(ranking.labels).not.toContain('pricing.test.js');
});

test('groups by package and by folder', async ({ editor }) => {
  const ranking = await showRanking(editor);
  writeFiles(editor.root, {
    'till/package.json': '{ "name": "@shop/till" }',
    'till/src/money/lib/sum.js': tangle('sum'),
  });
  const groupBy = async (label: string) => {
    await editor.start('faultline.groupBy');
    await editor.pick(label);
  };
  await groupBy('Package');
  await expect.poll(async () => (await ranking.rows())[0]).toMatch(/^@shop\/till \| very high 0\.\d\d · 1 file$/);
  await ranking.expand('@shop/till');
  await expect.poll(ranking.labels).toContain('  sum.js');
  await groupBy('Folder');
  await expect.poll(async () => (await ranking.labels()).slice(0, 2)).toEqual(['money/lib', 'src']);
  expect((await ranking.rows())[0]).toMatch(/1 file · till\/src$/);
  await groupBy('Nothing');
  await expect.poll(async () => (await ranking.labels())[0]).toBe('sum.js');
});

test('follows saves, renames, deletions and branch switches', async ({ editor }) => {
  const ranking = await showRanking(editor);
  const first = async () => (await ranking.labels())[0];
  await editor.open('src/stock.js');
  await editor.edit('const shelves', `${tangle('count')}const shelves`);
  await editor.command('workbench.action.files.save');
  await expect.poll(first).toBe('stock.js');

  fs.renameSync(path.join(editor.root, 'src/stock.js'), path.join(editor.root, 'src/shelves.js'));
  await expect.poll(first).toBe('shelves.js');
  git(editor.root, 'checkout', '-B', 'shelves');
  commitAll(editor.root);
  git(editor.root, 'checkout', 'main');
  await expect.poll(first).toBe('pricing.js');
  fs.rmSync(path.join(editor.root, 'src/pricing.js'));
  await expect.poll(first).toBe('orders.js');
});

test('lists what it could not analyse, with the cause', async ({ editor }) => {
  const ranking = await showRanking(editor);
  writeFiles(editor.root, { 'src/half.js': 'const a = 1;\nif (a {\n', 'src/picture.js': new Uint8Array(64) });
  await expect.poll(async () => (await ranking.rows())[0]).toBe('Not analysed | 2 files');
  await ranking.expand('Not analysed');
  await expect
    .poll(async () => (await ranking.rows()).slice(1, 3))
    .toEqual([
      expect.stringMatching(/half\.js \| Syntax error on line 2/),
      expect.stringMatching(/picture\.js \| .*binary/),
    ]);
  await ranking.click('half.js');
  await expect.poll(editor.cursor).toBe('src/half.js:2');
});

test('switches to priority, where a history of fixes counts', async ({ editor }) => {
  const ranking = await showRanking(editor);
  for (let fix = 1; fix <= 8; fix++) {
    fs.appendFileSync(path.join(editor.root, 'src/orders.js'), `// ${fix}\n`);
    commitAll(editor.root, `Fix refund bug ${fix}`);
  }
  await editor.command('faultline.orderByPriority');
  await expect.poll(async () => (await ranking.labels())[0]).toBe('orders.js');
  await expect.poll(ranking.message).toBe('By priority · 6 files');
  expect((await ranking.rows())[0]).toContain('8 fixes in 9 commits');
  expect(await ranking.tooltip('orders.js')).toMatch(/Priority 0\.\d\d.*8 fixes in the last year/s);
  await editor.command('faultline.orderByDensity');
  await expect.poll(async () => (await ranking.labels())[0]).toBe('pricing.js');
});

test('shows a long ranking a page at a time', async ({ editor }) => {
  const ranking = await showRanking(editor);
  writeFiles(
    editor.root,
    Object.fromEntries(Array.from({ length: 110 }, (_, n) => [`more/m${n}.js`, `export const m = ${n};`])),
  );
  const lastRows = async () => {
    await editor.command('faultline.ranking.focus');
    await editor.page.keyboard.press('End');
    return (await ranking.rows()).slice(-2);
  };
  await expect.poll(lastRows).toContain('Show more | 16 files left');
  await ranking.click('Show more');
  await expect.poll(lastRows).toContain('index.js | low · no logic · 0.00 · src');
});
