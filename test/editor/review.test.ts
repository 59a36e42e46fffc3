import { expect } from 'vitest';
import { writeFiles } from '../support/project';
import { test } from './support/fixture';

const QUOTE = 'return basket.owner.name;';
const REPLY = JSON.stringify({
  findings: [
    {
      file: 'src/basket.js',
      line: 2,
      quote: QUOTE,
      pattern: 'null_reference',
      reason: 'A guest has no owner.',
      score: 0.9,
      introduced: true,
    },
  ],
  lookups: [],
});

test('Review Changes says what it sends and the most calls, and lists what the model found', async ({ editor }) => {
  writeFiles(editor.root, { 'src/basket.js': `export function greet(basket) {\n  ${QUOTE}\n}\n` });
  await editor.set('faultline.provider', 'editor');
  await editor.run((_, probe, reply) => void (probe.reply = reply), REPLY);
  await editor.command('workbench.view.scm');
  await editor.idle();
  await editor.start('faultline.reviewChanges');
  expect(await editor.answer('Send')).toMatch(/since HEAD[^]*at most 3 model calls[^]*The diff holds 1 file/);
  await expect.poll(editor.notifications).toMatch(/1 likely failure and 0 possible in 1 changed file/);
  await expect
    .poll(() => editor.problems('src/basket.js'))
    .toContainEqual(expect.objectContaining({ line: 2, message: expect.stringContaining('A guest has no owner.') }));
});

test('with no change it says so, and asks no model', async ({ editor }) => {
  await editor.set('faultline.provider', 'editor');
  await editor.command('faultline.reviewChanges');
  await expect.poll(editor.notifications).toMatch(/Nothing that a model could review has changed since HEAD/);
  expect(await editor.run((_, probe) => probe.requests)).toEqual([]);
});
