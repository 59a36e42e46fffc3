import { randomUUID } from 'node:crypto';
import fs from 'node:fs';
import path from 'node:path';
import { expect } from 'vitest';
import { writeFiles } from '../support/project';
import { test } from './support/fixture';

const SOURCE = `export function total(items) {
  return itmes.reduce((sum, item) => sum + item.price, 0);
}

export const checkout = (cart) => (cart.items.length === 0 ? 0 : total(cart.items));
`;

/** Results outlast a test, so each test has a file that no other has. One reply serves as the script and as the judgement. */
async function openTypo(editor) {
  const file = `src/${randomUUID().slice(0, 8)}/cart.js`;
  writeFiles(editor.root, { [file]: SOURCE });
  const reply = {
    failsWhen: 'the cart has an item. [Click](command:workbench.action.closeWindow)',
    script: `const { checkout } = load('${file}');\ncontrol(() => checkout({ items: [] }));\ntrigger(() => checkout({ items: [{ price: 2 }] }));`,
    edits: [{ file, find: 'itmes', replace: 'items' }],
    answer: 'yes',
    reason: 'Every cart with an item gets there.',
    evidence: [{ file, line: 5, quote: 'total(cart.items)', note: 'checkout calls it.' }],
  };
  await editor.set('faultline.provider', 'editor');
  await editor.run((_, probe, text) => void (probe.reply = text), JSON.stringify(reply));
  await editor.open(file, 'itmes');
  await expect.poll(() => editor.problems(file)).toMatchObject([{ line: 2 }]);
  return file;
}

const threadText = (editor) => async () => (await editor.thread.allInnerTexts()).join();
const click = (editor, name: string) => editor.thread.getByText(name, { exact: true }).click();
const requestCount = (editor) => editor.run((_, probe) => probe.requests.length);

test('goes from a finding to an applied fix and a test, and one Undo takes the fix back', async ({ editor }) => {
  const file = await openTypo(editor);
  await editor.start('faultline.reproduce');
  expect(await requestCount(editor)).toBe(0);
  expect(await editor.answer('Send')).toMatch(/Reproduce cart\.js:2 with Test Model, in at most 4 model calls/);
  await expect
    .poll(threadText(editor))
    .toMatch(/Confirmed[^]*Fails when the cart has an item\. \[Click\][^]*itmes is not defined[^]*Fix, verified/);
  expect(await editor.annotations()).toEqual(expect.arrayContaining([expect.stringContaining('itmes is not defined')]));
  expect(await threadText(editor)()).toMatch(/ordinary use in control.*It has no stubs/);
  await expect.poll(() => editor.run((vscode) => vscode.window.activeTextEditor.visibleRanges[0].start.line)).toBe(0);

  await click(editor, 'Show Fix');
  await expect.poll(editor.activeTab).toBe('Fix for cart.js');
  await editor.page.locator('.editor-actions').getByRole('button', { name: 'Apply Fix' }).click();
  await expect.poll(threadText(editor)).toContain('Fixed: the script now passes');
  expect(await editor.activeText()).toBe(SOURCE.replace('itmes', 'items'));
  await expect.poll(() => editor.problems(file)).toEqual([]);

  await editor.command('faultline.addAsTest');
  await expect.poll(editor.activeTab).toBe('cart.test.js');
  expect(fs.readFileSync(path.join(editor.root, 'test/cart.test.js'), 'utf8')).toContain(
    'does not fail when the cart has an item',
  );

  await editor.open(file);
  await editor.command('undo');
  await expect.poll(editor.activeText).toBe(SOURCE);
  expect(await requestCount(editor)).toBe(2);
});

test('refuses a fix once the code has moved on, until Run Again has checked it there', async ({ editor }) => {
  await openTypo(editor);
  await editor.start('faultline.reproduce');
  await editor.answer('Send');
  await expect.poll(threadText(editor)).toContain('Confirmed');
  await editor.command('faultline.closeReproduction');
  await editor.command('faultline.reproduce');
  await expect.poll(threadText(editor)).toContain('Confirmed');

  await editor.edit('export function total', '// The price of a cart.\nexport function total');
  await editor.command('faultline.applyFix');
  await expect.poll(editor.notifications).toContain('cart.js has changed since the fix was checked');
  expect(await editor.activeText()).toContain('itmes');

  await editor.command('faultline.runAgain');
  await expect.poll(threadText(editor)).toMatch(/Reproduced[^]*cart\.js:3/);
  await editor.command('faultline.applyFix');
  await expect.poll(editor.activeText).toBe(`// The price of a cart.\n${SOURCE.replace('itmes', 'items')}`);
  expect(await requestCount(editor)).toBe(2);
});
