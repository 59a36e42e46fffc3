import { expect } from 'vitest';
import { writeFiles } from '../support/project';
import { test } from './support/fixture';
import { answer, claim, openCart, predict, requests, setReply, showFindings, SHOWN_REASON } from './support/predict';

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

test('Review Changes says what it sends and the most calls, and tells who found what', async ({ editor }) => {
  writeFiles(editor.root, {
    'src/basket.js': `export function greet(basket) {\n  ${QUOTE}\n}\n`,
    'src/till.js': 'export const sum = () => totl;\n',
  });
  await editor.set('faultline.provider', 'editor');
  await setReply(editor, REPLY);
  await editor.command('workbench.view.scm');
  await editor.idle();
  await editor.start('faultline.reviewChanges');
  expect(await editor.answer('Send')).toMatch(/since HEAD[^]*at most 3 model calls[^]*The diff holds 2 files/);
  await expect
    .poll(editor.notifications)
    .toBe("The editor's model found 1 likely failure in 2 changed files. The local detectors found 1 likely failure.");
  await expect
    .poll(() => editor.problems('src/basket.js'))
    .toContainEqual(expect.objectContaining({ line: 2, message: expect.stringContaining('A guest has no owner.') }));

  await setReply(
    editor,
    answer(claim({ quote: QUOTE, pattern: 'logic_error', reason: 'The name may be empty.', score: 0.5 })),
  );
  await editor.open('src/basket.js');
  await predict(editor);
  await expect.poll(editor.notifications).toMatch(/Possible failure in basket\.js, line 2: The name may be empty\. \(/);
});

test('what a review and a prediction both report is one finding, which names both', async ({ editor }) => {
  const file = await openCart(editor, '');
  await setReply(editor, answer(claim({ file, introduced: true, reason: 'A guest has no owner.', score: 0.8 })));
  await editor.start('faultline.reviewChanges');
  await editor.answer('Send');
  await expect.poll(() => editor.problems(file)).toHaveLength(1);
  await setReply(editor, answer(claim()));
  await predict(editor);
  const view = await showFindings(editor);
  await expect.poll(view.rows).toEqual(['Likely failures | 1', `  cart.js:2 | till · ${SHOWN_REASON}`]);
  await view.click('cart.js:2');
  await editor.thread.getByText(/Also by .*reviewing the changes since HEAD: A guest has no owner/).waitFor();
});

test('with no change it says so, and asks no model', async ({ editor }) => {
  await editor.set('faultline.provider', 'editor');
  await editor.command('faultline.reviewChanges');
  await expect.poll(editor.notifications).toMatch(/Nothing that a model could review has changed since HEAD/);
  expect(await requests(editor)).toEqual([]);
});
