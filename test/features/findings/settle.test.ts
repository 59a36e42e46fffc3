import path from 'node:path';
import { afterAll, expect, test, vi } from 'vitest';
import type { Finding } from '../../../engine/features/findings/finding';
import { Callees } from '../../../engine/features/findings/settle/callees';
import { findingsOf } from '../../../engine/features/findings/settle/findings';
import { Workspace } from '../../../engine/store/workspace';
import { makeProject } from '../../support/project';

const workspace = new Workspace({ roots: [] });
afterAll(() => workspace.dispose());

async function findingsIn(files: Record<string, string>): Promise<Finding[]> {
  workspace.setRoots([makeProject(files)]);
  const snapshot = workspace.snapshot();
  return (await findingsOf(snapshot, [...snapshot.files.values()])).get('main.js')?.findings ?? [];
}

const STORE = { 'store.js': 'export class Store { async has(key) { return key in this; } }' };

const user = (wrong: number, right: number): string =>
  [
    "import { Store } from './store.js';\nconst store = new Store();\nexport async function run(key, log) {",
    ...Array.from({ length: wrong }, (_, i) => `if (store.has(key + ${i})) log(${i});`),
    ...Array.from({ length: right }, (_, i) => `if (await store.has(key - ${i})) log(${i});`),
    '}',
  ].join('\n');

test('a few wrong uses of a method are failures with one cause', async () => {
  const findings = await findingsIn({ ...STORE, 'main.js': user(2, 4) });
  const cause = '`Store.has` in store.js returns a promise';
  expect(findings.map((it) => [it.tier, it.cause])).toEqual([
    ['failure', cause],
    ['failure', cause],
  ]);
});

test('when nearly every use would be wrong, the resolution is doubted', async () => {
  const findings = await findingsIn({ ...STORE, 'main.js': user(6, 0) });
  expect(findings.map(({ tier }) => tier)).toEqual(Array(6).fill('lead'));
});

test('a class that only the name of a field suggests makes a lead', async () => {
  const main =
    'export class Page { constructor(app) { this.app = app; } show(key) { return this.app.store.has(key) ? 1 : 0; } }';
  expect((await findingsIn({ ...STORE, 'main.js': main })).map(({ tier }) => tier)).toEqual(['lead']);
});

test('rulings are kept until a file that they were read from changes', async () => {
  const caller = "import { ready } from './index.js';\nexport const go = () => (ready() ? 1 : 0);";
  const root = makeProject({
    'index.js': "export * from './ready.js';",
    'ready.js': "import { probe } from './probe.js';\nexport const ready = () => probe();",
    'probe.js': 'export const probe = () => true;',
    'other.js': 'export const other = 1;',
    'first.js': caller,
    'main.js': caller,
  });
  workspace.setRoots([root]);
  const rule = vi.spyOn(Callees.prototype, 'rule');
  const after = async (file: string, text: string): Promise<{ ruled: string[]; failing: string[] }> => {
    workspace.setOverlay(path.join(root, file), text);
    rule.mockClear();
    const snapshot = workspace.snapshot();
    const results = [...(await findingsOf(snapshot, [...snapshot.files.values()]))];
    return {
      ruled: rule.mock.calls.map(([name]) => name).sort(),
      failing: results.flatMap(([name, { findings }]) => (findings.length > 0 ? name : [])).sort(),
    };
  };
  const callers = ['first.js', 'main.js'];
  expect(await after('other.js', 'export const other = 2;')).toEqual({ ruled: [...callers, 'ready.js'], failing: [] });
  expect(await after('other.js', 'export const other = 3;')).toEqual({ ruled: [], failing: [] });
  // The second caller reaches this file only through results that the first has left behind.
  expect(await after('probe.js', 'export const probe = async () => true;')).toEqual({
    ruled: [...callers, 'ready.js'],
    failing: callers,
  });
  expect(await after('other.js', 'export const other = 4;')).toEqual({ ruled: [], failing: callers });
  rule.mockRestore();
});
