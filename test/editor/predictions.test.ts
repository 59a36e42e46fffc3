import fs from 'node:fs';
import path from 'node:path';
import { expect } from 'vitest';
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

const TWINS = `  if (cart.a)\n    ${QUOTE}\n  if (cart.b)\n    ${QUOTE}\n`;
const labels = (view) => async () => (await view.rows()).map((row) => row.replace(/ · ‘.*/, ''));

test('the local provider names the line, from the button in the title bar, and offers a model for a clean file', async ({
  editor,
}) => {
  await openCart(editor, '', '  return crat.owner;\n');
  await editor.set('faultline.provider', 'local');
  await editor.page.locator('.editor-actions').getByRole('button', { name: 'Predict Failures' }).click();
  await expect.poll(editor.notifications).toMatch(/^Likely failure in cart\.js, line 2: ‘crat’/);

  await editor.edit('crat', 'cart');
  await editor.set('faultline.provider', 'auto');
  await editor.run((_, probe) => probe.hideModel());
  await editor.command('faultline.predictFailures');
  const shown = await editor.notification('The local detectors found nothing in cart.js');
  await shown.getByRole('button', { name: 'Choose a Model' }).waitFor();
  expect(await editor.notifications()).not.toContain('was not reviewed');
});

test('every finding of a verdict is listed, and a dismissal spares its twin line', async ({ editor }) => {
  const unsure = claim({ line: 2, quote: 'if (cart.a)', pattern: 'logic_error', score: 0.4 });
  const file = await openCart(editor, answer(claim({ line: 3 }), claim({ line: 5, score: 0.8 }), unsure), TWINS);
  await predict(editor);
  await expect.poll(editor.notifications).toContain(`line 3: ${SHOWN_REASON} And 2 more.`);
  const view = await showFindings(editor);
  await expect
    .poll(labels(view))
    .toEqual([
      'Likely failures | 2',
      '  cart.js:3 | till',
      '  cart.js:5 | till',
      'Possible failures | 1',
      '  cart.js:2 | till',
    ]);
  await view.act('cart.js:3', 'Dismiss');
  await expect
    .poll(() => editor.problems(file))
    .toMatchObject([
      { line: 5, severity: 'Warning' },
      { line: 2, severity: 'Hint' },
    ]);
});

test("a model's text stays text, in a notification and in a thread", async ({ editor }) => {
  const reason = 'See [this](command:faultline.showOutput), <b>that</b> and $(bug) in `a[0](b)`.';
  await openCart(editor, answer(claim({ score: 0.4, reason })));
  await predict(editor);
  const shown = await editor.notification('command:faultline.showOutput');
  expect(await shown.locator('.notification-list-item-message a').count()).toBe(0);
  await shown.getByRole('button', { name: 'Go to Line' }).click();
  const text = editor.thread.locator('.comment-body p').first();
  await expect.poll(() => text.innerText()).toBe(reason.replaceAll('`', ''));
  expect(await text.locator('*').allInnerTexts()).toEqual(['a[0](b)']);
});

test('an edit makes a verdict stale, and a dismissed one stays dismissed', async ({ editor }) => {
  const file = await openCart(editor, answer(claim()));
  await predict(editor);
  await expect.poll(() => editor.problems(file)).toHaveLength(1);
  const view = await showFindings(editor);
  await editor.edit('export function', '\nexport function');
  await expect.poll(view.rows).toContain(`  cart.js:3 | till · stale · ${SHOWN_REASON}`);
  await expect.poll(() => editor.problems(file)).toMatchObject([{ line: 3, severity: 'Information' }]);

  await view.act('cart.js:3', 'Dismiss');
  await expect.poll(view.welcome).toContain('Every finding here is dismissed');
  await editor.command('faultline.predictFailures');
  expect(await requests(editor)).toHaveLength(2);
  await editor.idle();
  expect(await editor.problems(file)).toEqual([]);

  await editor.command('faultline.showDismissed');
  await view.act('cart.js:3', 'Restore');
  await expect.poll(() => editor.problems(file)).toMatchObject([{ line: 3, severity: 'Warning' }]);
});

test('a verdict follows a rename, does not move to the twin of a mended line, and comes back after Clear', async ({
  editor,
}) => {
  const file = await openCart(editor, answer(claim({ line: 3 })), TWINS);
  await predict(editor);
  const view = await showFindings(editor);
  await expect.poll(labels(view)).toContain('  cart.js:3 | till');
  const renamed = file.replace('cart.js', 'basket.js');
  await editor.run(
    async (vscode, _, paths) => {
      const edit = new vscode.WorkspaceEdit();
      edit.renameFile(...paths.map((name) => vscode.Uri.file(name)));
      await vscode.workspace.applyEdit(edit);
    },
    [file, renamed].map((name) => path.join(editor.root, name)),
  );
  await expect.poll(labels(view)).toEqual(['Likely failures | 1', '  basket.js:3 | till']);
  fs.renameSync(path.join(editor.root, renamed), path.join(editor.root, file));
  await expect.poll(labels(view)).toEqual(['Likely failures | 1', '  cart.js:3 | till']);

  await editor.command('faultline.clearPredictions');
  await expect.poll(view.rows).toEqual([]);
  await (await editor.notification('Cleared 1 result')).getByRole('button', { name: 'Undo' }).click();
  await expect.poll(labels(view)).toContain('  cart.js:3 | till');

  await editor.open(file);
  await editor.edit('owner.name', 'owner?.name');
  await expect.poll(view.rows).toEqual(['Edited since | 1']);
  await expect.poll(() => editor.problems(file)).toEqual([]);
});

test("a model that reports nothing does not hide the detectors' finding", async ({ editor }) => {
  await openCart(editor, answer(), '  return crat.owner;\n');
  await predict(editor);
  await expect.poll(editor.notifications).toMatch(/^Likely failure in cart\.js, line 2.*reported nothing else/);
  await expect
    .poll(labels(await showFindings(editor)))
    .toEqual([
      'Likely failures | 1',
      '  cart.js:2 | till',
      'Reviewed, nothing reported | 1',
      '  cart.js | till · but see 1 likely failure above',
    ]);
});

test("a model that repeats the detectors' finding adds its reason, and no row", async ({ editor }) => {
  const repeat = claim({ pattern: 'undefined_name', quote: 'return crat.owner;', reason: 'It is misspelled.' });
  const file = await openCart(editor, answer(repeat), '  return crat.owner;\n');
  await predict(editor);
  const view = await showFindings(editor);
  await view.click('cart.js:2');
  await editor.thread.getByText(/By the detector undefined-name\. Also by .*: It is misspelled/).waitFor();
  await expect.poll(labels(view)).toEqual(['Likely failures | 1', '  cart.js:2 | till']);
  expect(await editor.problems(file)).toHaveLength(1);
});

test('a review that fails says why, and is listed as not reviewed', async ({ editor }) => {
  await openCart(editor, { error: 'You have hit the rate limit' });
  await predict(editor);
  await expect.poll(editor.notifications).toMatch(/cart\.js was not reviewed.*rate-limited.*Wait and ask again/);
  expect(await editor.notifications()).not.toMatch(/concurrency|`/);
  const view = await showFindings(editor);
  await expect.poll(async () => (await view.rows())[0]).toBe('Not reviewed | 1');

  await setReply(editor, answer());
  await view.act('cart.js', 'Predict Again');
  await expect.poll(async () => (await view.rows())[0]).toBe('Reviewed, nothing reported | 1');
});

test('a provider that is not installed says how to get it', async ({ editor }) => {
  await openCart(editor, '');
  await editor.set('faultline.provider', 'codex');
  await editor.command('faultline.predictFailures');
  await expect.poll(editor.notifications).toMatch(/codex is not installed.*npm install/);
});

test('lists a verdict that another process has saved', async ({ editor }) => {
  const file = await openCart(editor, answer(claim()));
  await predict(editor);
  await expect.poll(() => editor.problems(file)).toHaveLength(1);
  await editor.idle();
  const folder = path.join(editor.env.FAULTLINE_CACHE_DIR, 'verdicts/latest');
  const saved = fs
    .readdirSync(folder)
    .map((name) => path.join(folder, name))
    .find((name) => fs.readFileSync(name, 'utf8').includes(file));
  fs.writeFileSync(saved, fs.readFileSync(saved, 'utf8').replace('for a guest', 'for an agent'));
  await expect.poll(() => editor.problems(file)).toMatchObject([{ message: expect.stringContaining('for an agent') }]);
});

test('Choose Provider shows what is there, and can try a call without any code', async ({ editor }) => {
  await setReply(editor, '{ "findings": [], "checked": [] }');
  await editor.start('faultline.chooseProvider');
  await expect.poll(editor.picks).toContainEqual(expect.stringMatching(/Claude Code.*not installed.*‘npm install/));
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
