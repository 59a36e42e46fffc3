// npm run bench -- editor. Opens the corpus with an empty cache, and measures the extension host from within.
import os from 'node:os';
import { setTimeout } from 'node:timers/promises';
import { requireEditor } from './support/find-editor.mjs';
import { launchEditor } from './support/launch.mjs';
import { packageExtensions } from './support/package.mjs';

const FILE = 'webpack/Compilation.js';
const IDLE_SECONDS = 20;

/** Runs in the extension host. A stall is the time between two turns of a fast timer, whoever's code filled it. */
function startWatching(_vscode, probe) {
  const fs = probe.require('node:fs');
  // The thread's own time on a core, which other work on the machine does not inflate. Only Linux tells it.
  const cpu = () =>
    process.platform === 'linux' ? parseInt(fs.readFileSync('/proc/thread-self/schedstat', 'utf8')) / 1e6 : NaN;
  let last = { wall: performance.now(), cpu: cpu() };
  probe.longest = { wall: 0, cpu: 0 };
  probe.timer = setInterval(() => {
    const now = { wall: performance.now(), cpu: cpu() };
    for (const clock of ['wall', 'cpu'])
      probe.longest[clock] = Math.max(probe.longest[clock], now[clock] - last[clock]);
    last = now;
  }, 2);
}

function stopWatching(_vscode, probe) {
  clearInterval(probe.timer);
  return probe.longest;
}

const programs = await requireEditor();
await packageExtensions();
process.env.FAULTLINE_TEST_PATIENCE ??= '600000';
const editor = await launchEditor(programs, { open: process.argv[2] });
const ranking = editor.view('Ranking');
const stalls = {};

async function watch(name, work) {
  await editor.run(startWatching);
  await work();
  const { wall, cpu } = await editor.run(stopWatching);
  stalls[name] = { 'longest stall, CPU ms': Math.round(cpu), 'by the clock, ms': Math.round(wall) };
}

async function idleMs() {
  const usedMs = () => editor.run(() => (process.cpuUsage().user + process.cpuUsage().system) / 1000);
  const before = await usedMs();
  await setTimeout(IDLE_SECONDS * 1000);
  return Math.round((await usedMs()) - before);
}

async function coldScan() {
  const started = Date.now();
  const seconds = () => ((Date.now() - started) / 1000).toFixed(1);
  const partial = new Map();
  await editor.command('faultline.ranking.focus');
  await editor.open(FILE);
  const marked = editor.statusItem
    .getByText(/Risk .+ 0\./)
    .waitFor()
    .then(seconds);
  for (let message = ''; !/ files$/.test(message); message = await ranking.message()) {
    if (message.endsWith('so far') && !partial.has(message)) partial.set(message, seconds());
    await setTimeout(200);
  }
  console.log(
    `The open file was marked after ${await marked} s. The first rows came after ${[...partial.values()][0]} s.`,
  );
  console.log(
    `The tree was drawn ${partial.size} times before it was whole, after ${seconds()} s: ${await ranking.message()}.`,
  );
}

try {
  // Other extensions start when they first see JavaScript. Faultline leaves an untitled file alone.
  await editor.run(async (vscode) => {
    await vscode.window.showTextDocument(await vscode.workspace.openTextDocument({ language: 'javascript' }));
    await vscode.extensions.getExtension('vscode.typescript-language-features').activate();
  });
  await setTimeout(30_000);
  const idleBefore = await idleMs();
  await watch('cold scan with a file open', coldScan);
  await watch('typing', async () => {
    await editor.open(FILE, 'class Compilation');
    for (let line = 0; line < 5; line++) await editor.page.keyboard.type(`if (a${line}) b = c;\n`, { delay: 250 });
    await editor.command('workbench.action.files.revert');
  });
  await watch('Show Impact', async () => {
    await editor.open(FILE, 'class Compilation');
    await editor.command('faultline.showImpact');
    await editor.view('Impact').row('Callers').waitFor();
  });
  await watch('redrawing the ranking', async () => {
    await editor.command('faultline.orderByPriority');
    await ranking.pane.getByText('By priority').waitFor();
  });
  console.table(stalls);

  // After the last work the cache is written, and V8 tidies each heap once.
  await setTimeout(60_000);
  console.log(
    `In ${IDLE_SECONDS} idle seconds the whole extension host used ${await idleMs()} ms of CPU, and ${idleBefore} ms before Faultline had any work.`,
  );
  console.log(
    `${os.availableParallelism()} cores (${os.cpus()[0]?.model}), load average ${os.loadavg()[1].toFixed(1)}.`,
  );
} finally {
  await editor.close();
}
