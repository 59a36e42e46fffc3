// npm run bench -- map [FILES]: the risk map on a generated project, in headless Chromium without a GPU.
import assert from 'node:assert/strict';
import fs from 'node:fs';
import path from 'node:path';
import { launchChromium, openMapPage } from './map-page';
import { BENCH_FOLDER, once } from './packages';
import { hardware, median } from './timing';

const FILES = Number(process.argv[2] ?? 10_000);
const ROUNDS = 15;

const nameOf = (n: number) => `packages/p${n % 23}/src/area${n % 7}/part${n % 5}/module${n}.js`;

/** Lengths and risks vary, all files import one, and each hundredth has a finding. */
function sourceOf(n: number) {
  const branch = `  for (const row of rows) if (row.a && row.b) n += row.a;\n`.repeat((n * 7) % 9);
  const body = (f: number) =>
    `export function f${f}(rows) {\n  let n = hub(${n});\n${branch}${'  rows.push(n);\n'.repeat(n % 13)}  return n;\n}\n`;
  const functions = Array.from({ length: 1 + ((n * n) % 11) }, (_, f) => body(f));
  const fault = n % 100 === 0 ? 'export const bad = (a) => { for (let i = 0; i <= a.length; i++) a[i].run(); };\n' : '';
  return `import { hub } from '../../../../../hub.js';\n${functions.join('')}${fault}`;
}

const root = once(path.join(BENCH_FOLDER, `map-${FILES}`), (folder) => {
  fs.writeFileSync(path.join(folder, 'hub.js'), 'export const hub = (n) => n;\n');
  for (let n = 1; n < FILES; n++) {
    fs.mkdirSync(path.dirname(path.join(folder, nameOf(n))), { recursive: true });
    fs.writeFileSync(path.join(folder, nameOf(n)), sourceOf(n));
  }
});
process.env.FAULTLINE_CACHE_DIR = path.join(BENCH_FOLDER, 'map-cache');

async function main() {
  const browser = await launchChromium();
  const { page, data, engine, sent } = await openMapPage(browser, [root]);
  page.setDefaultTimeout(600_000);
  const allFiles = `${FILES.toLocaleString('en')} files`;
  const totals = (text: string | RegExp) => page.locator('.totals', { hasText: text }).waitFor();
  await totals(/[1-9]\d* findings/);
  await totals(allFiles);

  const devTools = await page.context().newCDPSession(page);
  await devTools.send('Performance.enable', { timeDomain: 'threadTicks' });
  const busy = async () =>
    (await devTools.send('Performance.getMetrics')).metrics.find(({ name }) => name === 'TaskDuration').value * 1000;
  const drawn = () => page.evaluate('new Promise((done) => requestAnimationFrame(() => setTimeout(done)))');
  const rows = {};
  /** The CPU time of the page's thread from an action until it is drawn. */
  async function measure(name: string, act: (round: number) => Promise<unknown>, undo = async () => {}) {
    const times = [];
    for (let round = 0; round < ROUNDS; round++) {
      const start = await busy();
      await act(round);
      await drawn();
      times.push((await busy()) - start);
      await undo();
      await drawn();
    }
    rows[name] = { 'median ms': +median(times).toFixed(1), 'worst ms': +Math.max(...times).toFixed(1) };
  }
  const key = (name: string) => page.keyboard.press(name);
  const trail = () => page.locator('.trail button').count();
  await page.emulateMedia({ reducedMotion: 'reduce' });

  await measure('hover', (round) => page.mouse.move(100 + round * 61, 150 + round * 43));
  assert.ok(await page.getByRole('tooltip').isVisible());
  await page.mouse.move(0, 0);
  await page.locator('.treemap').focus();
  await key('Enter');
  await drawn();
  await measure('arrow key', (round) => key(round % 2 ? 'ArrowLeft' : 'ArrowRight'));
  await measure(
    'zoom into a package',
    () => key('Enter'),
    async () => (assert.equal(await trail(), 4), key('Backspace')),
  );
  await measure(
    'zoom out to all files',
    () => key('Backspace'),
    async () => (assert.equal(await trail(), 1), key('Enter')),
  );
  await key('Backspace');
  await key('/');
  await measure(
    'filter key that keeps all files',
    () => key('j'),
    () => key('Backspace'),
  );
  await measure('resize', (round) => page.setViewportSize({ width: 1599 - round, height: 1000 }));

  const waits = [];
  const edited = path.join(root, nameOf(1));
  await measure('live update of one file', async (round) => {
    const [start, before] = [performance.now(), sent.length];
    engine.setOverlay(edited, sourceOf(1) + 'f0([]);\n'.repeat(round + 1));
    data.refresh();
    while (sent.length === before) await new Promise((resolve) => setTimeout(resolve, 2));
    waits.push(performance.now() - start);
  });
  await totals(allFiles);

  const sizes = sent.filter(({ topic }) => topic === 'project').map(({ json }) => json.length);
  console.log(`${await page.locator('.totals').textContent()}; 1600 x 1000; ${hardware()}`);
  console.table(rows);
  console.log(`The engine answers after an edit in ${Math.round(median(waits))} ms (median, wall time).`);
  console.log(
    `Through the extension host: ${Math.round(Math.max(...sizes) / 1024)} KB at most, ${sizes.at(-1)} bytes after an edit.`,
  );
  await engine.dispose();
  await browser.close();
}

void main();
