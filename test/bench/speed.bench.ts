// npm run bench [-- speed [ROUNDS]]: Faultline in turn with fallow and dependency-cruiser on a million lines.
import assert from 'node:assert/strict';
import fs from 'node:fs';
import path from 'node:path';
import { Client } from '@modelcontextprotocol/sdk/client/index.js';
import { StdioClientTransport } from '@modelcontextprotocol/sdk/client/stdio.js';
import ts from 'typescript';
import { bundledFile } from '../../engine/base/build';
import { analyzeFile } from '../../engine/features/findings/analyze-file';
import { FINDING_LAYERS, findingsOf } from '../../engine/features/findings/settle/findings';
import { Workspace } from '../../engine/store/workspace';
import { callTool } from '../../engine/toolkit/tool';
import { BENCH_FOLDER, corpus, once, peer } from './packages';
import { hardware, median, timeCall, timeProcess } from './timing';

const ROUNDS = Number(process.argv[2] ?? 5);
const CALLS = 30;
const IMPORTED_FILE = 'webpack/index.js';
const EDITED_LINES = 2000;
const PEER_ENV = {
  FALLOW_TELEMETRY_DISABLED: '1',
  FALLOW_TELEMETRY: 'off',
  FALLOW_UPDATE_CHECK: 'off',
  DO_NOT_TRACK: '1',
};

// A copy of its own, because fallow keeps its cache inside the project.
const root = once(path.join(BENCH_FOLDER, 'speed'), (folder) => fs.cpSync(corpus(), folder, { recursive: true }));
const cache = path.join(BENCH_FOLDER, 'speed-cache');
const fallowBin = path.join(peer('fallow@3.54.0'), '.bin/fallow');
const cruiserBin = path.join(peer('dependency-cruiser@18.9.1', 'typescript@6.0.3'), '.bin/depcruise');
process.env.FAULTLINE_CACHE_DIR = cache;

const sourceFiles = (folder: string) =>
  fs
    .readdirSync(folder, { recursive: true, encoding: 'utf8' })
    .filter((file) => /\.[jt]s$/.test(file) && fs.statSync(path.join(folder, file)).isFile());

function faultline(args: string[], { cold = false, cwd = root } = {}) {
  if (cold) fs.rmSync(cache, { recursive: true, force: true });
  return timeProcess(
    cwd,
    [process.execPath, bundledFile('cli.js'), ...args, '--json'],
    {},
    args[0] === 'check' ? [0, 1] : [0],
  );
}

function fallow(...flags: string[]) {
  const run = timeProcess(
    root,
    [fallowBin, 'health', '--complexity', '--format', 'json', '--quiet', ...flags],
    PEER_ENV,
    [0, 1],
  );
  assert.ok(JSON.parse(run.stdout).summary.files_analyzed > 2700);
  return run;
}

const PROCESSES = {
  coldScan: () => faultline(['scan'], { cold: true }),
  cachedScan: () => faultline(['scan']),
  coldFallow: () => fallow('--no-cache'),
  cachedFallow: () => fallow(),
  coldImports: () => faultline(['imports', IMPORTED_FILE], { cold: true }),
  cruiser: () =>
    timeProcess(root, [cruiserBin, '--no-config', '--output-type', 'json', '--ts-pre-compilation-deps', '.']),
  coldCalls: () => faultline(['calls', 'mergeMap'], { cold: true }),
  coldCheck: () => faultline(['check'], { cold: true }),
};

async function timeServer() {
  const client = new Client({ name: 'bench', version: '0' });
  await client.connect(
    new StdioClientTransport({
      command: process.execPath,
      args: [bundledFile('cli.js'), 'mcp', '--root', root],
      env: process.env,
    }),
  );
  const calls = { scan_project: {}, map_dependencies: { file: IMPORTED_FILE }, dependencies: { symbol: 'mergeMap' } };
  const medians = {};
  for (const [name, input] of Object.entries(calls)) {
    const ask = async () =>
      assert.ok(!(await client.callTool({ name, arguments: input }, undefined, { timeout: 600_000 })).isError);
    await ask();
    const times = [];
    for (let i = 0; i < CALLS; i++) times.push(await timeCall(ask));
    medians[name] = median(times);
  }
  await client.close();
  return medians;
}

/** What the editor does on a keystroke, on the five files nearest to 2,000 lines. */
async function timeEdits() {
  const files = sourceFiles(root).map((name) => ({ name, text: fs.readFileSync(path.join(root, name), 'utf8') }));
  const distance = new Map(files.map((file) => [file, Math.abs(file.text.split('\n').length - EDITED_LINES)]));
  const workspace = new Workspace({ roots: [root] });
  const total = { edit: 0, parse: 0 };
  for (const { name, text } of files.sort((a, b) => distance.get(a) - distance.get(b)).slice(0, 5)) {
    await callTool(analyzeFile, { file: name }, workspace);
    const edits = [];
    const parses = [];
    for (let i = 0; i < CALLS; i++) {
      const edited = `${text}\nconst edit${i} = ${i};\n`;
      const options = { languageVersion: ts.ScriptTarget.Latest, jsDocParsingMode: ts.JSDocParsingMode.ParseNone };
      parses.push(await timeCall(() => ts.createSourceFile(name, edited, options)));
      edits.push(
        await timeCall(async () => {
          workspace.setOverlay(path.join(root, name), edited);
          const { snapshot, file } = workspace.locate(name, undefined, { reuseListing: true });
          await snapshot.load([file], ['functions', ...FINDING_LAYERS]);
          await findingsOf(snapshot, [file]);
        }),
      );
    }
    workspace.setOverlay(path.join(root, name), undefined);
    total.edit += median(edits) / 5;
    total.parse += median(parses) / 5;
  }
  await workspace.dispose();
  return total;
}

/** A comment at the end makes each copy's content its own, so that the cache cannot answer one from another. */
const tenfold = () =>
  once(path.join(BENCH_FOLDER, 'speed-tenfold'), (folder) => {
    for (let copy = 0; copy < 10; copy++) {
      const to = path.join(folder, `copy${copy}`);
      fs.cpSync(corpus(), to, { recursive: true });
      for (const file of sourceFiles(to)) fs.appendFileSync(path.join(to, file), `\n// copy ${copy}\n`);
    }
  });

async function main() {
  console.log(hardware());
  if (!process.versions.node.startsWith('22.'))
    console.log('NOTE: the targets are set on Node 22, which the editor uses. Put it first on PATH.');
  fallow();
  const runs = Array.from({ length: ROUNDS }, () =>
    Object.fromEntries(Object.entries(PROCESSES).map(([name, run]) => [name, { ...run(), stdout: '' }])),
  );
  const of = (name, field = 'seconds') => median(runs.map((round) => round[name][field]));
  console.table(
    Object.fromEntries(
      Object.keys(PROCESSES).map((name) => [
        name,
        { seconds: +of(name).toFixed(2), cpu: +of(name, 'cpu').toFixed(2), MB: Math.round(of(name, 'megabytes')) },
      ]),
    ),
  );

  const server = await timeServer();
  const { edit, parse } = await timeEdits();
  const large = faultline(['scan'], { cold: true, cwd: tenfold() });
  const row = (work, ours, theirs, target) => ({
    work,
    ours: +ours.toFixed(4),
    against: +theirs.toFixed(4),
    ratio: +(ours / theirs).toFixed(2),
    target,
    met: ours / theirs <= target,
  });
  console.table([
    row('cold scan / fallow, s', of('coldScan'), of('coldFallow'), 2.5),
    row('cached scan / fallow, s', of('cachedScan'), of('cachedFallow'), 0.5),
    row('cold imports / dependency-cruiser, s', of('coldImports'), of('cruiser'), 0.75),
    ...Object.entries(server).map(([name, seconds]) =>
      row(`${name} in a server / cached fallow, s`, seconds, of('cachedFallow'), 0.1),
    ),
    row('edited file / its parse, s', edit, parse, 3),
    row('cold check / cold scan, s', of('coldCheck'), of('coldScan'), 3),
    ...['coldScan', 'coldImports', 'coldCalls', 'coldCheck'].map((name) =>
      row(`${name} memory, MB`, of(name, 'megabytes'), 450, 1),
    ),
    row('tenfold scan / scan, s', large.seconds, of('coldScan'), 12),
    row('tenfold scan memory, MB', large.megabytes, 1536, 1),
  ]);
}

void main();
