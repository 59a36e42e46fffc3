import { expect } from 'vitest';
import { writeFiles } from '../support/project';
import { test } from './support/fixture';

const markedLines = async (editor) => (await editor.marks()).map((mark) => parseInt(mark));

async function openPricing(editor) {
  await editor.open('src/pricing.js', 'discountOf');
  await expect.poll(editor.marks).toEqual([expect.stringMatching(/^9 (high|severe)$/)]);
  await editor.idle();
}

test('marks the risky function alone, and says why in a hover', async ({ editor }) => {
  await openPricing(editor);
  await editor.command('editor.action.showHover');
  const hover = editor.page.locator('.monaco-hover', { hasText: 'Faultline: risk density' });
  await expect.poll(() => hover.innerText()).toMatch(/risk density 0\.\d\d \([\w ]+\)\s+Cognitive complexity \d+/);
});

test('shows a calm file as analysed', async ({ editor }) => {
  await editor.open('src/index.js');
  await expect.poll(editor.status).toBe('Risk low 0.00');
  await editor.idle();
  expect(await editor.marks()).toEqual([]);
});

test('hides the marks with one click, and follows the threshold', async ({ editor }) => {
  await openPricing(editor);
  await editor.statusItem.click();
  await expect.poll(editor.marks).toEqual([]);
  await editor.statusItem.click();
  await expect.poll(() => markedLines(editor)).toEqual([9]);
  await editor.set('faultline.marks.threshold', 0);
  await expect.poll(() => markedLines(editor)).toEqual([1, 9, 26]);
});

test('follows unsaved typing, and keeps its marks through a half-typed line', async ({ editor }) => {
  await openPricing(editor);
  const before = await editor.status();
  await editor.edit('export function subtotalOf', 'const rate = (\n\nexport function subtotalOf');
  await editor.statusItem.locator('.codicon-warning').waitFor();
  await editor.idle();
  expect(await editor.status()).toBe(before);
  await expect.poll(() => markedLines(editor)).toEqual([11]);

  await editor.edit(
    'const rate = (',
    `const rate = (a) => { ${'for (const b of a) if (b) if (b.c || b.d) a.n++; '.repeat(5)}};`,
  );
  await expect.poll(() => markedLines(editor)).toEqual([1, 11]);
  await expect.poll(editor.status).not.toBe(before);
});

test('never gives a score to a file that does not parse', async ({ editor }) => {
  writeFiles(editor.root, { 'src/broken.js': 'function (' });
  await editor.open('src/broken.js');
  await expect.poll(editor.status).toBe('Risk unknown');
  await expect.poll(() => editor.statusItem.getAttribute('aria-label')).toContain('Syntax error on line 1');
});
