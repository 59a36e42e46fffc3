import { randomUUID } from 'node:crypto';
import { expect } from 'vitest';
import { writeFiles } from '../support/project';
import { test } from './support/fixture';
import {
  answer,
  claim,
  openCart,
  predict,
  QUOTE,
  requests,
  setReply,
  showFindings,
  SHOWN_REASON,
} from './support/predict';

const holdModel = (editor) => editor.run((_, probe) => void (probe.reply = new Promise(() => undefined)));

test('asks before code goes to a model, and sends what it showed from where it showed it', async ({ editor }) => {
  const file = await openCart(editor, answer(claim()));
  await editor.start('faultline.predictFailures');
  expect(await editor.answer('Show What Would Be Sent')).toMatch(
    /Review cart\.js with Test Model, in 1 model call\?.*faultline-tests.*without this question/s,
  );
  await expect.poll(editor.activeTab).toBe('Prompt for cart.js.txt');
  await expect.poll(editor.activeText).toContain(QUOTE);
  const shown = await editor.activeText();
  expect(await requests(editor)).toEqual([]);

  await editor.page.locator('.editor-actions').getByRole('button', { name: 'Send This Prompt' }).click();
  await expect
    .poll(() => editor.problems(file))
    .toMatchObject([{ line: 2, severity: 'Warning', message: SHOWN_REASON }]);
  const [sent] = await requests(editor);
  expect(sent.join('\n\n')).toBe(shown);

  // That Send was for that prompt alone. The dialog's lasts, and a saved verdict costs no call.
  await editor.open(file);
  await editor.idle();
  expect(await predict(editor)).toContain('in 0 model calls');
  await editor.idle();
  await editor.command('faultline.predictFailures');
  expect(await requests(editor)).toHaveLength(1);
});

test('sends nothing when the user declines, or when the code has changed since its preview', async ({ editor }) => {
  const file = await openCart(editor, answer(claim()));
  await editor.start('faultline.predictFailures');
  await editor.answer('Cancel');
  await editor.idle();
  await editor.start('faultline.predictFailures');
  await editor.answer('Use Local Detectors');
  await expect.poll(editor.notifications).toContain('The local detectors found nothing in cart.js');

  await editor.command('faultline.showPrompt');
  await editor.open(file);
  await editor.edit('owner', 'buyer');
  await (await editor.notification('Nothing was sent')).getByRole('button', { name: 'Send' }).click();
  expect(await editor.answer('Cancel')).toContain('has changed since the preview');
  expect(await requests(editor)).toEqual([]);
});

test('a second click pays nothing, and a review can be cancelled while the model is thinking', async ({ editor }) => {
  await openCart(editor, '');
  await holdModel(editor);
  await predict(editor);
  await expect.poll(() => requests(editor)).toHaveLength(1);
  await editor.command('faultline.predictFailures');
  await (await editor.notification('Reviewing cart.js')).getByRole('button', { name: 'Cancel' }).click();
  await editor.idle();
  expect([await editor.notifications(), (await requests(editor)).length]).toEqual(['', 1]);

  await setReply(editor, answer(claim()));
  await editor.command('faultline.predictFailures');
  await expect.poll(editor.notifications).toMatch(/^Likely failure in cart\.js, line 2[^\n]*$/);
});

test('a batch says how many calls it will make, makes that many, and gives no lasting consent', async ({ editor }) => {
  await openCart(editor, answer());
  writeFiles(editor.root, { 'b.js': `export const b = '${randomUUID()}';\n`, 'test/pricing.test.js': '// more\n' });
  await editor.start('faultline.predictChangedFiles');
  expect(await editor.answer('Send')).toMatch(
    /Review 2 files with Test Model, in 2 model calls\?.*since HEAD, leaving out 1 test file/s,
  );
  await expect.poll(editor.notifications).toContain('2 files reviewed');
  expect(await requests(editor)).toHaveLength(2);
  await editor.idle();

  await editor.set('faultline.predict.riskiestFiles', 1);
  await editor.start('faultline.predictRiskiestFiles');
  expect(await editor.answer('Cancel')).toContain('Review 1 file with Test Model');
  await editor.idle();
  await editor.start('faultline.predictFailures');
  // The batch's prompt held the diff, so its saved answer is not for this one.
  expect(await editor.answer('Cancel')).toContain('Review cart.js with Test Model, in 1 model call?');
});

test('a cancelled batch says how far it came, and keeps its verdicts and its failures', async ({ editor }) => {
  await openCart(editor, '');
  const names = ['b', 'c', 'd', 'e', 'f', 'g'];
  writeFiles(
    editor.root,
    Object.fromEntries(names.map((name) => [`${name}.js`, `export const a = '${randomUUID()}';\n`])),
  );
  await holdModel(editor);
  await editor.run((_, probe, first) => void (probe.firstReplies = first), [answer(), 'No JSON.']);
  await editor.start('faultline.predictChangedFiles');
  await editor.answer('Send');
  // Four calls run at a time, so the sixth starts once two have ended.
  await expect.poll(() => requests(editor)).toHaveLength(6);
  await (await editor.notification('Reviewing 7 files')).getByRole('button', { name: 'Cancel' }).click();
  await expect.poll(editor.notifications).toMatch(/^Cancelled\. 1 of 7 files reviewed.*1 file could not be reviewed/);
  const view = await showFindings(editor);
  await expect.poll(view.rows).toEqual(expect.arrayContaining(['Not reviewed | 1', 'Reviewed, nothing reported | 1']));
});
