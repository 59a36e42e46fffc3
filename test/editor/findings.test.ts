import { expect } from 'vitest';
import { writeFiles } from '../support/project';
import { test } from './support/fixture';

const detectors = async (editor, file: string) =>
  (await editor.problems(file)).map(({ line, code }) => `${line} ${code}`);

test('shows firm findings in Problems as they are typed and mended', async ({ editor }) => {
  await editor.open('src/pricing.js');
  await expect
    .poll(() => detectors(editor, 'src/pricing.js'))
    .toEqual([expect.stringMatching(/^[34] loop-bound-includes-length$/)]);
  await editor.edit('i <= items.length', 'i < items.length');
  await expect.poll(() => detectors(editor, 'src/pricing.js')).toEqual([]);
  await editor.edit('Math.round(discount)', 'Math.round(discont)');
  await expect.poll(() => detectors(editor, 'src/pricing.js')).toEqual(['23 undefined-name']);

  await editor.command('workbench.panel.markers.view.focus');
  await editor.page.locator('.markers-panel .monaco-list-row', { hasText: /discont.*Faultline/ }).waitFor();
});

test('points at evidence in another file, and follows a change to that file', async ({ editor }) => {
  await editor.open('src/orders.js');
  const unawaited = async () =>
    (await editor.problems('src/orders.js')).find(({ code }) => code === 'promise-used-as-value');
  await expect.poll(unawaited).toMatchObject({ line: 10, related: expect.arrayContaining(['src/stock.js:6']) });
  await editor.open('src/stock.js');
  await editor.edit('async function isInStock', 'function isInStock');
  await editor.command('workbench.action.files.save');
  await expect.poll(unawaited).toBeUndefined();
});

test('has a quick fix that adds the ignore comment', async ({ editor }) => {
  await editor.open('src/orders.js', 'orderID');
  await expect.poll(() => detectors(editor, 'src/orders.js')).toContain('25 undefined-name');
  await editor.quickFix('Ignore undefined-name on this line');
  await editor.page.keyboard.type('set by the till');
  await expect
    .poll(editor.activeText)
    .toContain('\n  // faultline-ignore undefined-name: set by the till\n  if (!order) throw');
  await expect.poll(async () => (await detectors(editor, 'src/orders.js')).join()).not.toContain('undefined-name');
});

test('does not repeat what TypeScript reports', async ({ editor }) => {
  writeFiles(editor.root, {
    'src/till.ts':
      'export function sum(all: number[]) {\n  for (let i = 0; i <= all.length; i++) all[i].toFixed();\n  return totl;\n}\n',
  });
  await editor.set('js/ts.validate.enabled', true);
  await editor.open('src/till.ts');
  const sources = () =>
    editor.run((vscode) =>
      vscode.languages
        .getDiagnostics(vscode.window.activeTextEditor.document.uri)
        .map(({ range, source }) => `${range.start.line + 1} ${source}`)
        .sort(),
    );
  await expect.poll(sources).toEqual(['2 Faultline', '3 ts']);
  await editor.set('js/ts.validate.enabled', false);
  await expect.poll(sources).toEqual(['2 Faultline', '3 Faultline']);
});

test('takes its findings back when they are switched off', async ({ editor }) => {
  await editor.open('src/pricing.js');
  await expect.poll(() => editor.problems('src/pricing.js')).toHaveLength(1);
  await editor.set('faultline.findings.enabled', false);
  await expect.poll(() => editor.problems('src/pricing.js')).toEqual([]);
});
