import { expect } from 'vitest';
import { writeFiles } from '../support/project';
import { test } from './support/fixture';

const withoutScores = (view) => async () => (await view.rows()).map((row) => row.replace(/0\.\d\d/, '#'));

test('shows the callers, callees and tests of the symbol at the cursor, hop by hop', async ({ editor }) => {
  await editor.open('src/pricing.js', 'discountOf(items, customer, coupons));');
  await editor.command('faultline.showImpact');
  const view = editor.view('Impact');
  await expect
    .poll(withoutScores(view))
    .toEqual([
      'discountOf | # · pricing.js:9',
      '  Callers | 2',
      '    totalOf | # · pricing.js:27',
      '    it("takes a percentage off") | # · pricing.test.js:7',
      '  Callees | none found',
      '  Tests that reach it | 1',
      '    it("takes a percentage off") | # · pricing.test.js:7',
    ]);
  await view.expand('totalOf');
  await view.expand('checkout');
  await expect.poll(withoutScores(view)).toContain('        routes | # · routes.js:7');
  await view.click('checkout');
  await expect.poll(editor.cursor).toBe('src/orders.js:15');
});

test('shows the imports, importers and tests of a file, and follows the project', async ({ editor }) => {
  await editor.command('faultline.ranking.focus');
  await editor.view('Ranking').act('pricing.js', 'Show Impact');
  const rows = withoutScores(editor.view('Impact'));
  await expect
    .poll(rows)
    .toEqual([
      'pricing.js | # · src',
      '  Imported by | 3',
      '    index.js | # · src',
      '    orders.js | # · src',
      '    pricing.test.js | # · test',
      '  Imports | none found',
      '  Connected tests | 1',
      '    pricing.test.js | # · test',
    ]);
  writeFiles(editor.root, { 'src/till.js': "export { totalOf } from './pricing.js';\n" });
  await expect.poll(rows).toContain('    till.js | # · src');
});

test('shows a cycle once, and what could not be resolved', async ({ editor }) => {
  writeFiles(editor.root, {
    'src/walk.js':
      'export function walk(node) {\n  node();\n  walk(node.next);\n}\nexport const start = (any) => any.walk();\n',
  });
  await editor.open('src/walk.js', 'walk(node)');
  await editor.command('faultline.showImpact');
  const rows = withoutScores(editor.view('Impact'));
  await expect
    .poll(rows)
    .toEqual(
      expect.arrayContaining([
        '    walk | # · walk.js:3 · cycle',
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
  await expect.poll(editor.view('Impact').rows).toContain('  Callers | 2');
});
