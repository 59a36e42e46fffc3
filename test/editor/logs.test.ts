import { gzipSync } from 'node:zlib';
import { expect } from 'vitest';
import { writeFiles } from '../support/project';
import { test } from './support/fixture';

const TRACE = [
  "TypeError: Cannot read properties of undefined (reading 'cents')",
  '    at subtotalOf (/srv/shop/src/pricing.js:4:23)',
  '    at totalOf (/srv/shop/src/pricing.js:27:22)',
  '    at checkout (/srv/shop/src/orders.js:15:54)',
].join('\n');

const calm = (n: number) => `2026-03-01T10:00:0${n}Z INFO order ${n} placed\n`;
const LOG = [1, 2, 3].map((n) => `${calm(n)}2026-03-01T10:00:0${n}Z ERROR ${TRACE}\n`).join('');

async function analyze(editor, file: string, content: string | Uint8Array) {
  writeFiles(editor.root, { [file]: content });
  await editor.run(
    (vscode, _, name) => vscode.commands.executeCommand('faultline.analyzeLog', vscode.Uri.file(name)),
    `${editor.root}/${file}`,
  );
  return editor.view('Log Events');
}

test('lists the events of a log, opens its lines and frames, and counts failures in the source', async ({ editor }) => {
  writeFiles(editor.root, { 'shop.log': LOG });
  await editor.start('faultline.analyzeLog');
  await editor.pick('shop.log');
  const view = editor.view('Log Events');
  await expect
    .poll(async () =>
      (await view.rows()).filter((row) => !/Findings on|pricing\.js:4$/.test(row) || row.includes('subtotalOf |')),
    )
    .toEqual([
      expect.stringMatching(/^3× .*TypeError: Cannot read.*last 2026-03-01T10:00:03/),
      '  subtotalOf | pricing.js:4',
      '  totalOf | pricing.js:27',
      '  checkout | orders.js:15',
      expect.stringMatching(/^ {2}Last changed by/),
      '  In the log | 3',
    ]);
  await view.click(/TypeError/);
  await expect.poll(editor.cursor).toBe('shop.log:2');
  await view.expand(/TypeError/);
  await view.click('subtotalOf');
  await expect.poll(editor.cursor).toBe('src/pricing.js:4');
  await expect
    .poll(async () => (await editor.annotations()).sort())
    .toEqual(['"◀ 3 failures passed through here"', '"◀ failed here 3 times"']);

  await editor.edit('export function discountOf', '\n\nexport function discountOf');
  await expect.poll(view.rows).toContain('  totalOf | pricing.js:29');
  await view.click('totalOf');
  await expect.poll(editor.cursor).toBe('src/pricing.js:29');

  await editor.command('faultline.clearLog');
  await expect.poll(editor.annotations).toEqual([]);
  await view.pane.waitFor({ state: 'hidden' });
});

test('reads a stack trace from the clipboard', async ({ editor }) => {
  const paste = async (text: string) => {
    await editor.run((vscode, _, copied) => vscode.env.clipboard.writeText(copied), text);
    await editor.command('faultline.analyzeClipboard');
  };
  await paste(' ');
  await expect.poll(editor.notifications).toContain('The clipboard holds no text');
  await paste(TRACE);
  const view = editor.view('Log Events');
  await expect.poll(view.rows).toContain('  checkout | orders.js:15');
  await view.click(/TypeError/);
  await expect.poll(editor.activeText).toBe(TRACE);
});

test('says so when a log is calm, and can list all its events', async ({ editor }) => {
  const view = await analyze(editor, 'calm.log', calm(1) + calm(2));
  await expect.poll(view.welcome).toContain('Nothing in this log stands out');
  await editor.command('faultline.showAllEvents');
  await expect.poll(view.rows).toContainEqual(expect.stringMatching(/^2× order <\*> placed/));
  await analyze(editor, 'empty.log', '');
  await expect.poll(view.rows).toEqual([expect.stringContaining('The log is empty')]);
});

test('asks for another log while the one that is shown is the active tab', async ({ editor }) => {
  writeFiles(editor.root, { 'shop.log': LOG });
  const view = await analyze(editor, 'calm.log', calm(1) + calm(2));
  await editor.open('calm.log');
  await editor.start('faultline.analyzeLog');
  await editor.pick('shop.log');
  await expect.poll(view.rows).toContain('  checkout | orders.js:15');
});

test('explains one failure after consent, and lists its cause as a finding', async ({ editor }) => {
  writeFiles(editor.root, { 'src/refund.js': 'export function refund(order) {\n  return order.payment.id;\n}\n' });
  const finding = {
    pattern: 'null_reference',
    line: 2,
    quote: 'return order.payment.id;',
    reason: 'An unpaid order has no payment.',
    score: 0.9,
  };
  await editor.set('faultline.provider', 'editor');
  await editor.run((_, probe, reply) => void (probe.reply = reply), JSON.stringify({ findings: [finding] }));
  const log = `${LOG}2026-03-01T10:00:09Z ERROR refund failed\n    at refund (/srv/shop/src/refund.js:2:24)\n`;
  const view = await analyze(editor, 'shop.log', log);
  await view.act(/refund failed/, 'Explain This Failure');
  expect(await editor.run((_, probe) => probe.requests)).toEqual([]);
  await editor.answer('Send');
  await expect.poll(editor.notifications).toContain('Likely cause in refund.js, line 2: An unpaid order');
  expect(JSON.stringify(await editor.run((_, probe) => probe.requests))).not.toContain('cents');
  await editor.command('faultline.predictions.focus');
  await expect.poll(editor.view('Findings').rows).toContainEqual(expect.stringContaining('An unpaid order'));
});

test('shows each occurrence in a compressed log among its neighbours, and names a file that is no log', async ({
  editor,
}) => {
  const view = await analyze(editor, 'old.log.gz', gzipSync(LOG.repeat(5)));
  await view.expand(/In the log/);
  await view.click('Line 7');
  await expect.poll(editor.cursor).toMatch(/line 7\.log:7$/);
  await expect.poll(editor.activeText).toMatch(/^ 6 {2}\S+ INFO order 2 placed\n 7 {2}2026-03-01T10:00:02Z ERROR/m);
  await editor.start('faultline.analyzeLog');
  await editor.pick('old.log.gz');
  await analyze(editor, 'core.log', new Uint8Array(4096));
  await expect.poll(editor.notifications).toMatch(/core\.log.*binary/);
});
