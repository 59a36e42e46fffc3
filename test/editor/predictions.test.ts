import { randomUUID } from 'node:crypto';
import fs from 'node:fs';
import path from 'node:path';
import { expect } from 'vitest';
import { writeFiles } from '../support/project';
import { test } from './support/fixture';
import { invokeTool } from './support/tools';

const QUOTE = 'return cart.owner.name;';
const REASON = '`cart.owner` is null for a guest, so reading `name` throws.';

const verdict = (score: number, reason = REASON) =>
  JSON.stringify({
    findings: [{ pattern: 'null_reference', line: 2, quote: QUOTE, reason, score }],
    checked: ['null_reference'],
  });

const setReply = (editor, reply: unknown) => editor.run((_, probe, next) => void (probe.reply = next), reply);
const requests = (editor) => editor.run((_, probe) => probe.requests);

/** Verdicts and dismissals outlast a test, so each test reviews a file that no other has. */
async function openCart(editor, reply: unknown) {
  const file = `src/${randomUUID().slice(0, 8)}/cart.js`;
  writeFiles(editor.root, { [file]: `export function greet(cart) {\n  ${QUOTE}\n}\n// ${file}\n` });
  await editor.set('faultline.provider', 'editor');
  await setReply(editor, reply);
  await editor.open(file);
  await editor.idle();
  return file;
}

async function predict(editor) {
  await editor.start('faultline.predictFailures');
  return editor.answer('Send');
}

async function showPredictions(editor) {
  await editor.command('faultline.predictions.focus');
  return editor.view('Predictions');
}

test('the local provider names the line and the name, from the button in the title bar', async ({ editor }) => {
  await editor.set('faultline.provider', 'local');
  await editor.set('faultline.findings.enabled', false);
  await editor.open('src/orders.js');
  await editor.page.locator('.editor-actions').getByRole('button', { name: 'Predict Failures' }).click();
  await expect.poll(editor.notifications).toMatch(/Likely failure in orders\.js, line \d+/);
  await expect
    .poll(() => editor.problems('src/orders.js'))
    .toContainEqual(expect.objectContaining({ line: 25, message: expect.stringContaining('orderID') }));

  await editor.set('faultline.findings.enabled', true);
  const onLine25 = async () => (await editor.problems('src/orders.js')).filter(({ line }) => line === 25);
  await expect.poll(onLine25).toMatchObject([{ code: 'undefined-name' }]);
});

test("asks before code goes to the editor's model, sends what it showed, and puts the verdict in Problems", async ({
  editor,
}) => {
  const file = await openCart(editor, verdict(0.9));
  await editor.start('faultline.predictFailures');
  expect(await editor.answer('Show What Would Be Sent')).toMatch(
    /Send code to Test Model\?.*cart\.js.*faultline-tests/s,
  );
  await expect.poll(editor.activeTab).toBe('Prompt for cart.js.txt');
  await expect.poll(editor.activeText).toContain(QUOTE);
  const shown = await editor.activeText();
  expect(await requests(editor)).toEqual([]);

  await editor.open(file);
  await predict(editor);
  await expect.poll(() => editor.problems(file)).toMatchObject([{ line: 2, severity: 'Warning', message: REASON }]);
  const [sent] = await requests(editor);
  expect(sent.join('\n\n')).toBe(shown);
  await editor.command('workbench.panel.markers.view.focus');
  await editor.page.locator('.markers-panel .monaco-list-row', { hasText: 'is null for a guest' }).waitFor();

  const view = await showPredictions(editor);
  await view.expand('cart.js:2');
  await expect
    .poll(view.rows)
    .toEqual([
      'Likely failures | 1',
      `  cart.js:2 | ${REASON}`,
      '    Null reference, score 0.90',
      "    By the editor's model (test-model)",
      '    Checked: null reference',
    ]);

  // Neither a second question nor a second call.
  await editor.command('faultline.predictFailures');
  expect(await requests(editor)).toHaveLength(1);
});

test('sends nothing when the user declines', async ({ editor }) => {
  await openCart(editor, verdict(0.9));
  await editor.start('faultline.predictFailures');
  await editor.answer('Cancel');
  await editor.start('faultline.predictFailures');
  await editor.answer('Use Local Detectors');
  await expect.poll(editor.notifications).toContain('The local detectors proved no defect in cart.js');
  expect(await requests(editor)).toEqual([]);
});

test("an uncertain verdict is a hint, and a model's text stays text", async ({ editor }) => {
  const reason = 'See [this](command:workbench.action.quit) and $(bug).';
  const file = await openCart(editor, verdict(0.4, reason));
  await predict(editor);
  await expect.poll(() => editor.problems(file)).toMatchObject([{ severity: 'Hint', message: reason }]);
  const shown = await editor.notification('command:workbench.action.quit');
  expect(await shown.locator('.notification-list-item-message a').count()).toBe(0);
  await expect.poll((await showPredictions(editor)).rows).toEqual(['Uncertain | 1', `  cart.js:2 | ${reason}`]);
});

test('an edit makes a verdict stale, and a dismissed one stays dismissed', async ({ editor }) => {
  const file = await openCart(editor, verdict(0.9));
  await predict(editor);
  await expect.poll(() => editor.problems(file)).toHaveLength(1);
  const view = await showPredictions(editor);
  await editor.edit('export function', '\nexport function');
  await expect.poll(view.rows).toContain(`  cart.js:3 | stale · ${REASON}`);
  await expect.poll(() => editor.problems(file)).toMatchObject([{ line: 3, severity: 'Information' }]);

  await view.act('cart.js:3', 'Dismiss Verdict');
  await expect.poll(view.welcome).toContain('Every verdict here is dismissed');
  await editor.command('faultline.predictFailures');
  expect(await requests(editor)).toHaveLength(2);
  await editor.idle();
  expect(await editor.problems(file)).toEqual([]);

  await editor.command('faultline.showDismissed');
  await view.act('cart.js:3', 'Restore Verdict');
  await expect.poll(() => editor.problems(file)).toMatchObject([{ line: 3, severity: 'Warning' }]);
});

test('a review that fails says why, and is listed as not reviewed', async ({ editor }) => {
  await openCart(editor, { error: 'You have hit the rate limit' });
  await predict(editor);
  await expect.poll(editor.notifications).toMatch(/cart\.js was not reviewed.*rate-limited.*Wait and ask again/);
  const view = await showPredictions(editor);
  await expect.poll(async () => (await view.rows())[0]).toBe('Not reviewed | 1');

  await setReply(editor, '{ "findings": [], "checked": [] }');
  await view.act('cart.js', 'Predict Again');
  await expect.poll(async () => (await view.rows())[0]).toBe('Nothing reported | 1');
});

test('a provider that is not installed says how to get it', async ({ editor }) => {
  await openCart(editor, '');
  await editor.set('faultline.provider', 'codex');
  await editor.command('faultline.predictFailures');
  await expect.poll(editor.notifications).toMatch(/codex is not installed.*npm install/);
});

test('a review can be cancelled while the model is still thinking', async ({ editor }) => {
  await openCart(editor, '');
  await editor.run((_, probe) => void (probe.reply = new Promise(() => undefined)));
  await predict(editor);
  await expect.poll(() => requests(editor)).toHaveLength(1);
  await (await editor.notification('Reviewing cart.js')).getByRole('button', { name: 'Cancel' }).click();
  await editor.idle();
  expect(await editor.notifications()).toBe('');

  await setReply(editor, verdict(0.9));
  await editor.command('faultline.predictFailures');
  await expect.poll(editor.notifications).toMatch(/^Likely failure in cart\.js, line 2[^\n]*$/);
});

test('a batch says how many calls it will make, and makes that many', async ({ editor }) => {
  await openCart(editor, '{ "findings": [], "checked": [] }');
  fs.appendFileSync(path.join(editor.root, 'src/stock.js'), `// ${randomUUID()}\n`);
  fs.appendFileSync(path.join(editor.root, 'test/pricing.test.js'), '// more\n');
  await editor.start('faultline.predictChangedFiles');
  expect(await editor.answer('Send')).toMatch(
    /Review 2 files with 2 model calls\?.*since HEAD, leaving out 1 test file/s,
  );
  await expect.poll(editor.notifications).toContain('Reviewed 2 files');
  expect(await requests(editor)).toHaveLength(2);

  await editor.start('faultline.predictChangedFiles');
  expect(await editor.answer('Cancel')).toContain('Review 2 files with 0 model calls?');
  await editor.set('faultline.predict.riskiestFiles', 3);
  await editor.start('faultline.predictRiskiestFiles');
  expect(await editor.answer('Send')).toContain('Review 3 files with 3 model calls?');
  await expect.poll(editor.notifications).toContain('Reviewed 3 files');
  expect(await requests(editor)).toHaveLength(5);
});

test('lists a verdict that an agent asked for', async ({ editor }) => {
  await invokeTool(editor, 'predict_failures', { file: 'src/pricing.js', provider: 'local' }, { confirm: true });
  await expect.poll(() => editor.problems('src/pricing.js')).toMatchObject([{ code: 'off_by_one' }]);
  await expect
    .poll((await showPredictions(editor)).rows)
    .toEqual(['Likely failures | 1', expect.stringMatching(/^ {2}pricing\.js:\d/)]);
});

test('Choose Provider shows what is there, and can try a call without any code', async ({ editor }) => {
  await setReply(editor, '{ "findings": [], "checked": [] }');
  await editor.start('faultline.chooseProvider');
  await expect.poll(editor.picks).toContainEqual(expect.stringMatching(/Claude Code.*not installed.*npm install/));
  await editor.pick('Test Model');
  await (
    await editor.notification('Try a Live Call')
  )
    .getByRole('button', { name: 'Try a Live Call', exact: true })
    .click();
  await expect.poll(editor.notifications).toContain('Test Model answered');
  const settings = await editor.run((vscode) => vscode.workspace.getConfiguration().get('faultline'));
  expect(settings).toMatchObject({ provider: 'editor', model: 'test-model' });
  expect(await requests(editor)).toHaveLength(1);
});

test('names the cause when there is no source file to review', async ({ editor }) => {
  await editor.command('faultline.predictFailures');
  await expect.poll(editor.notifications).toContain('Open a JavaScript or TypeScript file first.');
  await editor.open('package.json');
  await editor.command('faultline.predictFailures');
  await expect.poll(editor.notifications).toContain('package.json is not JavaScript or TypeScript.');
  await editor.command('faultline.predictChangedFiles');
  await expect.poll(editor.notifications).toContain('No source has changed since HEAD');
});
