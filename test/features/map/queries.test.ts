import fs from 'node:fs';
import path from 'node:path';
import { describe, expect, test } from 'vitest';
import { mapQueries } from '../../../engine/features/map/queries';
import { commitAll, makeProject, writeFiles } from '../../support/project';
import { openProject } from '../../support/tools';

const LOOP =
  'export function sum(rows) {\n  let n = 0;\n  for (let i = 0; i <= rows.length; i++) n += rows[i].n;\n  return n;\n}\n';

const NONE = { findings: [], gaps: [] };

async function ask(workspace, question = {}) {
  const { version, json } = await mapQueries.mapProject(
    { includeTests: false, found: NONE, ...question },
    workspace,
    {},
  );
  const update = json && JSON.parse(json);
  return { version, update, file: (id: string) => update.files.find((file) => file.id === id) };
}

const ids = (update) => update.files.map(({ id }) => id).sort();

describe('the project', () => {
  test('has the scores of a scan, with history and the findings and names that it is given, and runs no detector', async () => {
    const { root, workspace, call } = openProject({ 'src/sum.js': LOOP, 'src/b.js': 'export const b = 1;\n' });
    commitAll(root);
    fs.appendFileSync(path.join(root, 'src/sum.js'), '// mended\n');
    commitAll(root, 'Fix the sum');
    const [row] = (await call('scan_project', { orderBy: 'priority' })).files;
    const findings = [
      { file: path.join(root, 'src/sum.js'), line: 3, reason: 'Too far.', source: 'loop-bound-includes-length' },
    ];
    const { update, file } = await ask(workspace, { found: { findings, gaps: [] }, names: ['Shop'] });
    expect(workspace.snapshot().files.get('src/sum.js').has(['claims'])).toBe(false);
    expect((await ask(workspace, { found: undefined })).update.summary.complete).toBe(false);
    expect(update.summary).toMatchObject({ roots: [{ name: 'Shop' }], complete: true, warnings: [], historyGaps: [] });
    expect(file('0/src/sum.js')).toMatchObject({
      lines: row.lines,
      density: expect.closeTo(row.riskDensity, 2),
      priority: expect.closeTo(row.priority, 2),
      history: expect.stringContaining('1 fix'),
      findings: [{ line: 3, source: 'loop-bound-includes-length' }],
    });
    expect(file('0/src/b.js').findings).toBeUndefined();
  });

  test('says that a sketch is incomplete, and that there is no history', async () => {
    const { workspace } = openProject({ 'sum.js': LOOP });
    const sketch = await ask(workspace, { sketch: true });
    expect(sketch.update.summary.complete).toBe(false);
    expect(Object.keys(sketch.file('0/sum.js'))).toEqual(['id', 'lines', 'density', 'signals']);
    expect((await ask(workspace)).update.summary.historyGaps).toEqual([expect.stringContaining('structure alone')]);
  });

  test('gives a tile without a score to what was not analysed, and counts what was left out', async () => {
    const { workspace } = openProject({
      'half.js': 'const a = 1;\nif (a {\n',
      'picture.js': new Uint8Array(64),
      'a.test.js': 'it();',
      'a.d.ts': 'export {};',
      'node_modules/x/index.js': '',
      'faultline.json': '{ "colour": 1 }',
    });
    const { update, file } = await ask(workspace);
    expect(ids(update)).toEqual(['0/half.js', '0/picture.js']);
    expect(file('0/half.js')).toEqual({
      id: '0/half.js',
      lines: 2,
      signals: [],
      problem: expect.stringMatching(/^Syntax error on line 2/),
    });
    expect(file('0/picture.js').problem).toContain('binary');
    expect(update.summary.leftOut.sort()).toEqual(['1 declaration file', '1 dependency folder', '1 test file']);
    expect(update.summary.warnings).toEqual([expect.stringContaining('unknown key "colour"')]);
    expect((await ask(workspace, { includeTests: true })).file('0/a.test.js').test).toBe(true);
  });

  test('sends only what changed, nothing when nothing did, and all to a page that has lost track', async () => {
    const { root, workspace } = openProject({ 'a.js': 'a;', 'b.js': '1;', 'c.js': '2;' });
    const first = await ask(workspace);
    expect(await ask(workspace, { since: first.version })).toMatchObject({ version: first.version, update: undefined });
    fs.rmSync(path.join(root, 'b.js'));
    workspace.setOverlay(path.join(root, 'c.js'), LOOP);
    const second = await ask(workspace, { since: first.version });
    expect(second.update).toMatchObject({ whole: false, removed: ['0/b.js'], files: [{ id: '0/c.js', lines: 5 }] });
    const { update } = await ask(workspace, { since: first.version });
    expect([update.whole, ids(update)]).toEqual([true, ['0/a.js', '0/c.js']]);
  });

  test('draws each file once across nested roots, and survives a root that is gone', async () => {
    const { root, workspace } = openProject({ 'a.js': '1;', 'inner/b.js': '2;', 'inner-not/c.js': '3;' });
    workspace.setRoots([root, path.join(makeProject(), 'gone'), path.join(root, 'inner')]);
    const { update } = await ask(workspace);
    expect(ids(update)).toEqual(['0/a.js', '0/inner-not/c.js', '2/b.js']);
    expect(update.summary.warnings).toEqual([expect.stringMatching(/gone does not exist/)]);
  });
});

test("gives a file's functions, or the reason why not", async () => {
  const { root, workspace } = openProject({
    'a.js': `${LOOP}class Till {\n  open() {}\n}\n`,
    'picture.js': new Uint8Array(64),
  });
  const { functions } = JSON.parse(await mapQueries.mapFunctions({ root, path: 'a.js' }, workspace, {}));
  expect(functions).toMatchObject([
    { name: 'sum', line: 1, endLine: 5, lines: 5 },
    { name: 'Till.open', line: 7, density: 0 },
  ]);
  await expect(mapQueries.mapFunctions({ root, path: 'picture.js' }, workspace, {})).rejects.toThrow(
    'holds binary data',
  );
});

describe('a neighbourhood', () => {
  const shop = {
    'till.ts':
      "import fs from 'node:fs';\nimport './gone';\nimport { sum } from './sum';\nexport function pay(rows, hook) {\n  hook(fs);\n  return sum(rows);\n}\n",
    'sum.ts': LOOP,
    'web.ts': "import { pay } from './till';\nexport const post = () => pay([], {});\n",
    'kinds.ts': "import type { pay } from './till';\nexport type Pay = typeof pay;\n",
    'a.test.ts': "import { pay } from './till';\nit('pays', () => pay([], {}));\n",
  };
  const around = async ({ root, workspace }, subject) =>
    JSON.parse(await mapQueries.mapNeighbourhood({ root, ...subject }, workspace, {}));

  test('of a file has its importers with tests last, its imports, and what is not drawn', async () => {
    const { incoming, outgoing, notes } = await around(openProject(shop), { path: 'till.ts' });
    expect(incoming).toMatchObject({
      total: 3,
      tests: 1,
      listed: [{ path: 'web.ts' }, { path: 'kinds.ts', typeOnly: true }, { path: 'a.test.ts', test: true }],
    });
    expect(outgoing.listed).toMatchObject([{ path: 'sum.ts' }]);
    expect(notes).toEqual([
      '1 import not resolved: ./gone.',
      expect.stringMatching(/^Packages, not drawn: (node:)?fs/),
    ]);
  });

  test('of a function has its callers and callees, even after an edit has moved it', async () => {
    const { incoming, outgoing, notes } = await around(openProject(shop), { path: 'till.ts', symbol: 'pay', line: 1 });
    expect(incoming.listed.at(0)).toMatchObject({ symbol: 'post', path: 'web.ts', line: 2 });
    expect(incoming.listed.at(-1)).toMatchObject({ symbol: 'it("pays")', test: true });
    expect(outgoing.listed).toMatchObject([{ symbol: 'sum', path: 'sum.ts', line: 1 }]);
    expect(notes).toContain('1 call in it could not be resolved.');
  });

  test('counts the neighbours that it does not list', async () => {
    const project = openProject({ 'hub.js': 'export {};' });
    writeFiles(
      project.root,
      Object.fromEntries(Array.from({ length: 205 }, (_, n) => [`m${n}.js`, "import './hub.js';"])),
    );
    const { incoming } = await around(project, { path: 'hub.js' });
    expect([incoming.listed.length, incoming.total]).toEqual([200, 205]);
  });

  test('of something that is gone is an error, not an empty picture', async () => {
    const project = openProject(shop);
    await expect(around(project, { path: 'old.ts' })).rejects.toThrow('old.ts is not among');
    await expect(around(project, { path: 'till.ts', symbol: 'old' })).rejects.toThrow('has no definition of old');
  });
});
