import path from 'node:path';
import { execa } from 'execa';
import { expect } from 'vitest';
import { writeFiles } from '../support/project';
import { freshFolder, test } from './support/fixture';
import { REPOSITORY } from './support/package.mjs';

const detectors = async (editor, file: string) =>
  (await editor.problems(file)).map(({ line, code }) => `${line} ${code}`);

/** A project with nothing but these files. */
async function showFindings(editor, files: Record<string, string>) {
  const folder = await freshFolder(editor);
  writeFiles(path.join(editor.root, folder), files);
  await editor.command('faultline.predictions.focus');
  await editor.idle();
  const view = editor.view('Findings');
  const labels = async () => (await view.rows()).map((row) => row.replace(/ · .*/, ''));
  return { ...view, labels, at: (name: string) => `${folder}/${name}` };
}

const misspelled = (name: string) => `export function total(order) {\n  return ${name}.sum;\n}\n`;

test('lists the findings of closed files with their folder, counts them, and filters them', async ({ editor }) => {
  const view = await showFindings(editor, { 'a.js': misspelled('ordre'), 'b.js': misspelled('odrer'), 'c.js': 'if (' });
  await expect
    .poll(view.labels)
    .toEqual(['Likely failures | 2', '  a.js:2 | till', '  b.js:2 | till', 'Not checked in full | 1']);
  expect((await view.rows())[1]).toContain('‘ordre’');
  const badge = editor.page.locator('.activitybar .action-item', { has: editor.page.getByLabel(/^Faultline/) });
  await expect.poll(() => badge.locator('.badge-content').innerText()).toBe('2');
  await expect.poll(editor.view('Ranking').rows).toContainEqual(expect.stringMatching(/^a\.js \| low · ⚠ 1/));

  await editor.start('faultline.filterFindings');
  await editor.page.locator('.quick-input-widget input').fill('odrer');
  await editor.page.keyboard.press('Enter');
  await expect.poll(view.labels).toEqual(['Likely failures | 1', '  b.js:2 | till']);
  await expect.poll(view.message).toBe('Filtered by "odrer".');
});

test('sets apart what the baseline holds, and names a baseline that is damaged', async ({ editor }) => {
  const view = await showFindings(editor, { 'a.js': misspelled('ordre') });
  await editor.open(view.at('a.js'));
  await expect.poll(() => editor.problems(view.at('a.js'))).toHaveLength(1);
  const check = [path.join(REPOSITORY, 'dist', 'cli.js'), 'check', '--write-baseline'];
  await execa(process.execPath, check, { cwd: editor.root, env: editor.env, extendEnv: false });
  await expect.poll(view.labels).toEqual(['In the baseline | 1']);
  await expect.poll(() => editor.problems(view.at('a.js'))).toEqual([]);

  writeFiles(editor.root, { [view.at('b.js')]: misspelled('odrer') });
  await expect.poll(view.labels).toEqual(['Likely failures | 1', '  b.js:2 | till', 'In the baseline | 1']);
  writeFiles(editor.root, { 'faultline-baseline.json': '{' });
  await expect.poll(view.labels).toContain('Likely failures | 2');
  await view.expand('Not checked in full');
  await expect.poll(view.rows).toContainEqual(expect.stringMatching(/faultline-baseline\.json is damaged/));
});

test('gives the findings of one cause one row, which a fix in another file ends', async ({ editor }) => {
  const user = (name: string) =>
    `import { find } from './find.js';\nexport const ${name} = (all, id) => find(all, id).name;\n`;
  const find = (missing: string) =>
    `export function find(all, id) {\n  for (const one of all) if (one.id === id) return one;\n  return ${missing};\n}\n`;
  const view = await showFindings(editor, { 'find.js': find('null'), 'a.js': user('a'), 'b.js': user('b') });
  await expect.poll(view.labels).toEqual(['Likely failures | 2', expect.stringMatching(/^ {2}2× .*find/)]);
  await view.expand(/^2×/);
  await view.click('a.js:2');
  await editor.thread.getByRole('link', { name: 'find.js:3' }).click();
  await expect.poll(editor.cursor).toBe(view.at('find.js:3'));

  await editor.set('faultline.provider', 'local');
  await editor.open(view.at('a.js'));
  await editor.command('faultline.predictFailures');
  await expect.poll(editor.notifications).toContain('Likely failure in a.js, line 2');
  writeFiles(editor.root, { [view.at('find.js')]: find('{}') });
  await expect.poll(view.welcome).toContain('The local detectors found nothing');
  await expect.poll(() => editor.problems(view.at('a.js'))).toEqual([]);
});

test('opens a finding beside its code, follows typing, and dismisses it without its twin', async ({ editor }) => {
  const loop = '  for (let i = 0; i <= all.length; i++)\n    all[i].add();\n';
  const view = await showFindings(editor, { 'a.js': `export function f(all) {\n${loop}${loop}}\n` });
  const lines = async () => (await editor.problems(view.at('a.js'))).map(({ line }) => line);
  await view.click(/^a\.js:/);
  await expect.poll(() => editor.thread.innerText()).toMatch(/Likely failure.*By the detector loop-bound.*Dismiss/s);
  await expect.poll(lines).toHaveLength(2);
  const [first, second] = await lines();
  await editor.open(view.at('a.js'));
  await editor.edit('export', '\n\nexport');
  await expect.poll(view.labels).toContain(`  a.js:${first + 2} | till`);
  await editor.idle();
  await editor.thread.getByRole('link', { name: 'Dismiss' }).click();
  await expect.poll(lines).toEqual([second + 2]);
  await expect.poll(view.labels).toEqual(['Likely failures | 1', `  a.js:${second + 2} | till`]);
  await expect.poll(() => editor.thread.count()).toBe(0);
});

test('Fix with Chat leaves a request in the chat, and sends nothing', async ({ editor }) => {
  const view = await showFindings(editor, { 'a.js': misspelled('ordre') });
  await editor.run((_, probe) => probe.intercept('workbench.action.chat.open'));
  await view.click('a.js:2');
  await editor.thread.getByRole('link', { name: 'Fix with Chat' }).click();
  await expect
    .poll(() => editor.run((_, probe) => probe.intercepted))
    .toMatchObject([{ isPartialQuery: true, mode: 'agent', query: expect.stringMatching(/till\/a\.js:2: .*ordre/) }]);
});

test('Ignore writes nothing into the text of a template', async ({ editor }) => {
  const view = await showFindings(editor, { 'a.js': 'export const greet = (name) => `Dear\n${nmae}`;\n' });
  await view.click('a.js:2');
  await editor.thread.getByRole('link', { name: 'Ignore' }).click();
  await expect.poll(editor.activeText).toContain('`Dear\n${/* faultline-ignore undefined-name: reason */\nnmae}`');
  await expect.poll(view.welcome).toContain('The local detectors found nothing');
});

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
      'export function sum(all: number[]) {\n  for (let i = 0; i <= all.length; i++) console.log(all[i].toFixed());\n  return totl;\n}\n',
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
