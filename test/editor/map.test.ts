import fs from 'node:fs';
import path from 'node:path';
import { expect } from 'vitest';
import { writeFiles } from '../support/project';
import { test } from './support/fixture';
import { showMap } from './support/map';

test('the map opens, zooms into a folder and a file, and a click on a function opens its line', async ({ editor }) => {
  const map = await showMap(editor);
  await expect.poll(async () => (await map.listed())[0]).toBe('pricing.js');
  await map.tiles.click({ position: { x: 60, y: 9 } });
  await expect.poll(map.trail).toBe('shop/src');

  const position = await map.middleOf('pricing.js');
  await map.tiles.hover({ position });
  await map.page
    .getByRole('tooltip')
    .filter({ hasText: /src\/pricing\.js.*Risk density 0\.\d\d.*28 lines.*Line [34]/ })
    .waitFor();
  await map.tiles.dblclick({ position });
  await expect.poll(map.trail).toBe('shop/src/pricing.js');
  await expect.poll(map.listed).toEqual(['discountOf', 'subtotalOf', 'totalOf']);

  await map.tiles.click({ position: await map.middleOf('totalOf') });
  await expect.poll(map.code).toBe('src/pricing.js:26');
  await map.page.getByRole('button', { name: 'shop', exact: true }).click();
  await expect.poll(map.trail).toBe('shop');
});

test('a click on a file opens its riskiest code and draws its neighbourhood, which leads on to other code', async ({
  editor,
}) => {
  const map = await showMap(editor);
  await map.tiles.click({ position: await map.middleOf('pricing.js') });
  await expect.poll(map.code).toBe('src/pricing.js:9');
  await expect.poll(() => map.side('incoming')).toEqual(['index.js', 'orders.js', 'pricing.test.js']);
  await expect.poll(() => map.texts('.graph .node.test .name')).toEqual(['pricing.test.js']);
  await expect.poll(() => map.page.locator('.graph path.line').count()).toBe(3);

  await map.page.locator('.graph .node', { hasText: 'orders.js' }).click();
  await expect.poll(() => map.side('outgoing')).toEqual(['payments.ts', 'pricing.js', 'stock.js']);
  await map.page.locator('.findings .row', { hasText: 'orderID' }).click();
  await expect.poll(map.code).toBe('src/orders.js:25');
});

test('its reading list puts tooling last', async ({ editor }) => {
  const map = await showMap(editor);
  writeFiles(editor.root, { 'scripts/release.js': fs.readFileSync(path.join(editor.root, 'src/pricing.js')) });
  await expect.poll(async () => (await map.listed()).slice(-2)).toEqual(['index.js', 'release.js']);
});

test('the keyboard reaches a function, its callers and its code, and each step is announced', async ({ editor }) => {
  const map = await showMap(editor);
  const said = async () => (await map.texts('.unseen[role=status]')).join();
  await map.tiles.press('Home');
  await expect.poll(said).toMatch(/^src, folder, highest risk density 0\.\d\d, 6 files, .*findings, 1 of 1$/);
  await map.tiles.press('Enter');
  await expect.poll(map.trail).toBe('shop/src');
  await map.tiles.press('Home');
  await map.tiles.press('PageDown');
  await expect.poll(said).toMatch(/^orders\.js, risk density 0\.\d\d, 31 lines, \d findings, 2 of 6$/);
  await map.tiles.press('+');
  await expect.poll(map.listed).toEqual(['checkout', 'refund']);
  await map.tiles.press('Home');
  await map.tiles.press('Enter');
  await expect.poll(map.code).toBe('src/orders.js:8');
  await expect.poll(() => map.side('incoming')).toEqual(['router.post("/orders")']);
  await expect
    .poll(() => map.side('outgoing'))
    .toEqual(['Payments.charge', 'totalOf', 'isInStock', 'adjustStock', 'payments', 'orders']);
  await map.tiles.press('Backspace');
  await expect.poll(map.trail).toBe('shop/src');
});

test('the filter, the switches and the legend change together with the map', async ({ editor }) => {
  const map = await showMap(editor);
  const press = (name: string) => map.page.getByRole('button', { name, exact: true }).click();
  await map.page.getByRole('searchbox').fill('src -.js');
  await expect.poll(map.listed).toEqual(['payments.ts']);
  await press('Findings');
  await map.page.getByText('Nothing in shop has a finding and matches “src -.js”.').waitFor();
  await press('Clear Filters');
  await press('Tests');
  await expect.poll(map.listed).toContain('pricing.test.js');
  await press('Priority');
  await map.page.locator('.legend', { hasText: 'Priority:' }).waitFor();

  // The side bar shares both choices.
  await editor.command('faultline.hideTests');
  await editor.command('faultline.orderByDensity');
  await map.page.locator('.legend', { hasText: 'Risk density:' }).waitFor();
  await expect.poll(map.listed).toHaveLength(6);
});

test('the map follows unsaved edits and the disk, and says what it could not analyse', async ({ editor }) => {
  const map = await showMap(editor);
  const label = () => map.row('pricing.js').getAttribute('aria-label');
  await expect.poll(label).toMatch(/1 finding$/);
  await editor.command('workbench.action.newGroupBelow');
  await editor.open('src/pricing.js');
  await editor.edit('i <= items', 'i < items');
  await expect.poll(label).toMatch(/28 lines$/);

  writeFiles(editor.root, { 'src/half.js': 'const a = 1;\nif (a {\n' });
  fs.rmSync(path.join(editor.root, 'src/routes.js'));
  await map.page.getByText('1 not analysed').click();
  await map.page.locator('.popover', { hasText: /src\/half\.js Syntax error on line 2/ }).waitFor();
  await expect.poll(map.listed).not.toContain('routes.js');
});

test('in a narrow pane it keeps its list and whole names, and Open follows unsaved typing', async ({ editor }) => {
  const map = await showMap(editor);
  await map.tiles.dblclick({ position: await map.middleOf('pricing.js') });
  await map.row('totalOf').click();
  await expect.poll(map.code).toBe('src/pricing.js:26');
  await expect.poll(() => map.side('outgoing')).toContain('subtotalOf');
  expect(await map.tiles.evaluate((tiles) => tiles.ownerDocument.body.clientWidth)).toBeLessThan(720);
  await editor.command('workbench.action.focusSecondEditorGroup');
  await expect.poll(() => map.row('totalOf').isVisible()).toBe(true);
  const cut = map.page
    .locator('.graph ul .name')
    .evaluateAll((names) => names.filter((name) => name.scrollWidth > name.clientWidth).length);
  expect(await cut).toBe(0);

  await editor.open('src/pricing.js');
  await editor.edit('export function subtotalOf', '\n\nexport function subtotalOf');
  await expect.poll(() => map.texts('.selection .heading .where')).toEqual(['src/pricing.js:28']);
  await map.page.getByRole('button', { name: 'Open', exact: true }).click();
  await expect.poll(map.code).toBe('src/pricing.js:28');
});

test('Open follows a function that has moved on disk, and a redraw during the press does not lose the click', async ({
  editor,
}) => {
  const map = await showMap(editor);
  await map.tiles.dblclick({ position: await map.middleOf('pricing.js') });
  await map.row('totalOf').click();
  await expect.poll(map.code).toBe('src/pricing.js:26');
  await editor.command('workbench.action.focusSecondEditorGroup');
  await editor.open('src/stock.js');
  const file = path.join(editor.root, 'src/pricing.js');
  fs.writeFileSync(file, `\n\n${fs.readFileSync(file, 'utf8')}`);
  await expect.poll(() => map.texts('.selection .heading .where')).toEqual(['src/pricing.js:28']);
  await editor.idle();
  await map.page.getByRole('button', { name: 'Open', exact: true }).hover();
  await editor.page.mouse.down();
  writeFiles(editor.root, { 'src/till.js': 'export const a = 1;\n' });
  await editor.idle();
  await editor.page.mouse.up();
  await expect.poll(map.code).toBe('src/pricing.js:28');
});

test("its colours are the gutter's", async ({ editor }) => {
  const map = await showMap(editor);
  await editor.set('workbench.colorCustomizations', { 'faultline.heat.high': '#00ff00' });
  const swatch = map.page.locator('.legend > span', { hasText: /^high$/ }).locator('.swatch');
  const colour = async () => (await swatch.evaluate(({ style }) => style.background)).match(/\d+/g).map(Number);
  await expect.poll(async () => (await colour())[1] - (await colour())[0]).toBeGreaterThan(150);
});

test('a file name stays text, and the page may load nothing and parse no markup', async ({ editor }) => {
  const map = await showMap(editor);
  const name = process.platform === 'win32' ? '&lt;b&gt;.js' : '<img src=x onerror=alert(1)>&amp;.js';
  writeFiles(editor.root, { [`src/${name}`]: 'export const a = 1;\n' });
  await map.row(name).click();
  await expect.poll(map.code).toBe(`src/${name}:1`);
  await expect.poll(() => map.texts('.selection .heading .name, .centre')).toEqual([name, name]);
  expect(await map.page.locator('img').count()).toBe(0);
  const attempts = await map.tiles.evaluate(async (tiles) => {
    const attempt = (act) =>
      (async () => act())().then(
        () => 'allowed',
        () => 'refused',
      );
    return [await attempt(() => fetch('data:,a')), await attempt(() => (tiles.cloneNode().innerHTML = '<b></b>'))];
  });
  expect(attempts).toEqual(['refused', 'refused']);
});

test('the tiles are painted again for each kind of theme', async ({ editor }) => {
  const map = await showMap(editor);
  const position = await map.middleOf('stock.js');
  const brightness = () =>
    map.page.locator('canvas').evaluate((canvas, { x, y }) => {
      const ratio = canvas.width / canvas.clientWidth;
      return canvas.getContext('2d').getImageData(x * ratio, y * ratio, 1, 1).data[1];
    }, position);
  await editor.set('workbench.colorTheme', 'Default High Contrast');
  await expect.poll(brightness).toBeLessThan(40);
  await editor.set('workbench.colorTheme', 'Visual Studio Light');
  await expect.poll(brightness).toBeGreaterThan(200);
});
