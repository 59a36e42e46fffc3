// node test/editor/screenshot.mjs takes the pictures in media: a reproduced bug of the sample shop, and the map of the extension's code.
import path from 'node:path';
import { requireEditor } from './support/find-editor.mjs';
import { launchEditor } from './support/launch.mjs';
import { packageExtensions, REPOSITORY } from './support/package.mjs';

const file = 'src/pricing.js';

/** It stands in for the model's script and for its judgement. The run and the check of the fix are real. */
const REPLY = {
  failsWhen: 'an order is priced: the loop reads one item past the end.',
  script: `const { discountOf, totalOf } = load('${file}');
const items = [{ sku: 'tea', cents: 450, quantity: 2 }];
control(() => expect(discountOf(items, {}, []) === 0, 'no coupon, no discount'));
trigger(() => totalOf(items, {}));`,
  edits: [{ file, find: 'i <= items.length', replace: 'i < items.length' }],
  answer: 'yes',
  reason: 'Every order that is posted gets there.',
  evidence: [
    {
      file: 'src/orders.js',
      line: 15,
      quote: 'totalOf(items, customer, coupons)',
      note: '`checkout` prices each order.',
    },
  ],
};

const programs = await requireEditor();
await packageExtensions();
const editor = await launchEditor(programs, {
  open: path.join(REPOSITORY, 'test', 'sample'),
  viewport: { width: 1360, height: 760 },
  settings: {
    'workbench.colorTheme': 'Default Dark Modern',
    'faultline.provider': 'editor',
    'comments.openView': 'never',
    'comments.maxHeight': false,
  },
});

async function take(name, subject) {
  await editor.idle();
  await editor.command('notifications.clearAll');
  await editor.page.mouse.move(0, 0);
  await editor.page.locator('.statusbar .codicon-modifier-spin').first().waitFor({ state: 'hidden' });
  await subject.screenshot({ path: path.join(REPOSITORY, 'media', name) });
}

try {
  await editor.run((_, probe, text) => void (probe.reply = text), JSON.stringify(REPLY));
  await editor.command('faultline.predictions.focus');
  await editor.view('Ranking').expand('pricing.js');
  await editor.view('Findings').click('pricing.js:3');
  await editor.thread.getByText('Reproduce', { exact: true }).click();
  await editor.answer('Send');
  await editor.thread.locator('.monaco-tokenized-source').nth(1).waitFor();
  await take('screenshot.png', editor.page);

  const open = (vscode, _, folder) => void vscode.commands.executeCommand('vscode.openFolder', vscode.Uri.file(folder));
  await editor.reloadBy(() => editor.run(open, path.join(REPOSITORY, 'extension')));
  await editor.command('workbench.action.closeSidebar');
  await editor.command('faultline.showRiskMap');
  await editor
    .webview()
    .locator('.totals', { hasText: /\d finding/ })
    .waitFor();
  await take('map.png', editor.page.locator('iframe.webview.ready'));
} finally {
  await editor.close();
}
