// The risk map in plain Chromium: the real page, engine and feed, with this file standing in for the editor.
import fs from 'node:fs';
import { createRequire } from 'node:module';
import path from 'node:path';
import { bundledFile, Engine, messageOf } from '../../engine';
import { PageData } from '../../extension/map/page-data';
import { pageHtml } from '../../extension/map/page-html';

const ORIGIN = 'http://localhost';

export function launchChromium() {
  // It reads files beside its own, so it cannot be bundled.
  const { chromium } = createRequire(path.resolve('package.json'))('playwright-core');
  const onPath = process.env.PATH.split(path.delimiter).map((folder) => path.join(folder, 'chromium'));
  const executablePath = process.env.CHROMIUM ?? onPath.find((file) => fs.existsSync(file));
  if (!executablePath) throw new Error('Put chromium on PATH, or name a Chromium in CHROMIUM.');
  return chromium.launch({ executablePath, args: ['--disable-gpu', '--disable-background-networking'] });
}

/** `sent` holds each message that went to the page. No request leaves the browser. */
export async function openMapPage(browser, roots: string[], pageOptions = {}) {
  const page = await browser.newPage({ viewport: { width: 1600, height: 1000 }, ...pageOptions });
  const unused = () => Promise.reject(new Error('The map asks no model.'));
  const engine = new Engine({ roots, trusted: true, askEditorModel: unused, onCrash: console.error });
  const sent = [];
  const post = (message) => {
    sent.push(message);
    page.evaluate((data) => postMessage(data), message).catch(() => undefined);
  };
  const { findings, gaps } = await engine.call('projectFindings', {});
  const likely = findings
    .filter(({ tier }) => tier === 'failure')
    .map(({ file, line, reason, detector }) => ({ file, line, reason, source: detector }));
  const data = new PageData(engine, { post, report: messageOf, given: () => ({ found: { findings: likely, gaps } }) });
  await page.exposeFunction('toExtension', (message) => {
    if (message.type === 'ready') data.start(false);
    else if (message.type === 'choose') data.watchProject(message.choices.includeTests);
    else if (message.type !== 'open') data.watch(message);
  });
  await page.addInitScript('acquireVsCodeApi = () => ({ postMessage: toExtension, getState() {}, setState() {} })');
  await page.route('**', (route) => {
    const name = new URL(route.request().url()).pathname.slice(1);
    const body = pageHtml({ script: 'webview.js', style: 'webview.css' });
    return route.fulfill(name ? { path: bundledFile(name) } : { body, contentType: 'text/html' });
  });
  await page.goto(ORIGIN);
  const { colors } = JSON.parse(fs.readFileSync('package.json', 'utf8')).contributes;
  for (const { id, defaults } of colors) {
    const variable = `--vscode-${id.replaceAll('.', '-')}`;
    await page.evaluate(`document.documentElement.style.setProperty('${variable}', '${defaults.dark}')`);
  }
  return { page, data, engine, sent };
}
