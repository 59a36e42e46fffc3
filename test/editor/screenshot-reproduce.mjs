// node test/editor/screenshot-reproduce.mjs takes media/reproduce.png on the sample shop. The model's answers are scripted; the run is real.
import path from 'node:path';
import { requireEditor } from './support/find-editor.mjs';
import { launchEditor } from './support/launch.mjs';
import { packageExtensions, REPOSITORY } from './support/package.mjs';

const file = 'src/pricing.js';
const reply = {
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
  viewport: { width: 1360, height: 800 },
  settings: {
    'workbench.colorTheme': 'Default Dark Modern',
    'faultline.provider': 'editor',
    'comments.openView': 'never',
  },
});

try {
  await editor.run((_, probe, text) => void (probe.reply = text), JSON.stringify(reply));
  await editor.command('faultline.predictions.focus');
  await editor.open(file, 'i <=');
  await editor.page.locator('.squiggly-warning, .squiggly-error').first().waitFor();
  await editor.idle();
  await editor.start('faultline.reproduce');
  await editor.answer('Send');
  await editor.page.getByText('Fix, verified').waitFor();
  await editor.idle();
  await editor.command('notifications.clearAll');
  await editor.page.mouse.move(0, 0);
  await editor.page.screenshot({ path: path.join(REPOSITORY, 'media', 'reproduce.png') });
} finally {
  await editor.close();
}
