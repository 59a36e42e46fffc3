import { expect } from 'vitest';
import { writeFiles } from '../support/project';
import { test } from './support/fixture';

test('shows the callers, callees and tests of the symbol at the cursor, hop by hop', async ({ editor }) => {
  await editor.open('src/pricing.js', 'discountOf(items, customer, coupons));');
  await editor.command('faultline.showImpact');
  const view = editor.view('Impact');
  await expect
    .poll(view.rows)
    .toEqual([
      'discountOf | pricing.js:9',
      '  Callers | 1 · 1 in tests',
      '    totalOf | pricing.js:27',
      '  Callees | none found',
      '  Entry points | 1',
      '    POST /orders | → discountOf · route',
      '  Tests that reach it | 1',
      '    it("takes a percentage off") | pricing.test.js:7',
    ]);
  await view.expand('totalOf');
  await view.expand('checkout');
  await expect.poll(view.rows).toContainEqual(expect.stringMatching(/^ {8}.*\/orders.* \| routes\.js:7/));
  await view.click('checkout');
  await expect.poll(editor.cursor).toBe('src/orders.js:15');
});

test('shows the imports, importers and tests of a file, and follows the project', async ({ editor }) => {
  await editor.command('faultline.ranking.focus');
  await editor.view('Ranking').act('pricing.js', 'Show Impact');
  const rows = editor.view('Impact').rows;
  await expect
    .poll(rows)
    .toEqual([
      'pricing.js | src',
      '  Imported by | 2 · 1 in tests',
      '    index.js | src',
      '    orders.js | src',
      '  Imports | none found',
      '  Entry points | 1',
      expect.stringMatching(/^ {4}POST \/orders /),
      '  Connected tests | 1',
      '    pricing.test.js | test',
    ]);
  writeFiles(editor.root, { 'src/till.js': "export { totalOf } from './pricing.js';\n" });
  await expect.poll(rows).toContain('    till.js | src');
});

test('opens each use and the definition of a callee, at their lines after unsaved typing', async ({ editor }) => {
  writeFiles(editor.root, {
    'src/till.js': "import { ring } from './bell/index.js';\nexport function sell() {\n  ring();\n  ring();\n}\n",
    'src/bell/index.js': '\nexport function ring() {}\n',
  });
  await editor.open('src/till.js', 'sell');
  await editor.command('faultline.showImpact');
  const view = editor.view('Impact');
  await expect.poll(view.rows).toContain('    ring | bell/index.js · 2 uses');
  await editor.edit('export', '\n\nexport');
  await view.click('ring');
  await expect.poll(editor.cursor).toBe('src/bell/index.js:2');
  await view.expand('ring');
  await view.click('Used at till.js:6');
  await expect.poll(editor.cursor).toBe('src/till.js:6');
  await expect.poll(view.rows).toContain('sell | till.js:4');
});

test("after typing, a new first caller shows at once, under the subject's current line and score", async ({
  editor,
}) => {
  writeFiles(editor.root, { 'src/till.js': 'export function sell(cart) {\n  return cart;\n}\n' });
  await editor.open('src/till.js', 'sell');
  await editor.command('faultline.showImpact');
  const view = editor.view('Impact');
  await expect.poll(view.rows).toContain('sell | till.js:1');
  const heat = () => view.row('sell').locator('.custom-view-tree-node-item-icon').getAttribute('style');
  const calm = await heat();
  await editor.edit('export', '\n\nexport');
  await editor.edit(
    'return cart;',
    'for (const a of cart) for (const b of a) while (b.c) if (a.d && b.e) a.f++;'.repeat(6),
  );
  await editor.idle();
  writeFiles(editor.root, {
    'src/shop.js': "import { sell } from './till.js';\nexport const open = () => sell([]);\n",
  });
  await expect.poll(view.rows).toContain('    open | shop.js:2');
  expect(await view.rows()).toContain('sell | till.js:3');
  expect(await heat()).not.toBe(calm);
});

test('cuts a long list of tests, leaves examples out, and copies or runs the tests', async ({ editor }) => {
  const user = "import { it } from 'node:test';\nimport { ring } from '../src/bell.js';\nit('rings', () => ring());\n";
  const tests = Array.from({ length: 13 }, (_, n) => `test/t${n + 10}.test.js`);
  const users = [...tests, 'examples/demo.js'].map((name) => [name, user]);
  writeFiles(editor.root, { 'src/bell.js': 'export function ring() {}\n', ...Object.fromEntries(users) });
  await editor.open('src/bell.js', 'ring');
  await editor.command('faultline.showImpact');
  const view = editor.view('Impact');
  await expect.poll(view.rows).toEqual(expect.arrayContaining(['  Tests that reach it | 13', '    3 more']));
  await view.act('Tests that reach it', 'Copy Paths of Tests');
  await expect.poll(() => editor.run((vscode) => vscode.env.clipboard.readText())).toBe(tests.join('\n'));
  await editor.set('terminal.integrated.gpuAcceleration', 'off');
  await view.act('Tests that reach it', 'Run Nearest Tests in a Terminal');
  await editor.page.locator('.xterm-rows', { hasText: /node\s--test\stest\/t10\.test\.js/ }).waitFor();
});

test('counts possible callers, and warns only of a broken file that could hold one', async ({ editor }) => {
  writeFiles(editor.root, {
    'src/bell.js': 'export class Bell {\n  ring() {}\n}\nexport const sell = (any) => any.ring();\n',
    'src/half.js': 'if (',
  });
  await editor.open('src/bell.js', 'ring');
  await editor.command('faultline.showImpact');
  const { rows } = editor.view('Impact');
  await expect.poll(rows).toContain('  Callers | 1 possible');
  expect((await rows()).join()).not.toContain('half.js');
  writeFiles(editor.root, { 'src/half.js': 'if (ring' });
  await expect.poll(rows).toContainEqual(expect.stringMatching(/could not be read in full.*half\.js/));
});

test('shows a cycle once, and what could not be resolved', async ({ editor }) => {
  writeFiles(editor.root, {
    'src/walk.js':
      'export function walk(node) {\n  node();\n  walk(node.next);\n}\nexport const start = (any) => any.walk();\n',
  });
  await editor.open('src/walk.js', 'walk(node)');
  await editor.command('faultline.showImpact');
  const rows = editor.view('Impact').rows;
  await expect
    .poll(rows)
    .toEqual(
      expect.arrayContaining([
        '    walk | walk.js:3 · cycle',
        '    walk.js:5 | possible caller',
        '    1 call could not be resolved.',
      ]),
    );
});

test('a CodeLens gives the risk and the callers, and leads to them', async ({ editor }) => {
  await editor.set('faultline.codeLens.enabled', true);
  await editor.open('src/pricing.js');
  await expect.poll(editor.lenses).toEqual(['2 callers', 'Predict Failures']);
  await expect.poll(() => editor.page.locator('.codelens-decoration').innerText()).toMatch(/^Risk\s0\.\d\d/);
  await editor.idle();
  await editor.page.locator('.codelens-decoration a', { hasText: /callers/ }).click();
  await expect.poll(editor.view('Impact').rows).toContain('  Callers | 1 · 1 in tests');
});
