import { expect, test } from 'vitest';
import { findingsOf, TypedSettling } from '../../../engine/features/findings';
import type { TypeChecker } from '../../../engine/semantics/types/checker';
import { Workspace } from '../../../engine/store/workspace';
import { makeProject } from '../../support/project';
import { openProject } from '../../support/tools';

const SOURCE = {
  'tsconfig.json': '{ "compilerOptions": { "module": "preserve", "strict": true } }',
  'cache.js': `import { connect } from 'kv';
const store = connect();
export const state = (key) => (store.has(key) ? 'old' : 'new');
export const owner = async (key) => (await store.load(key)).owner;
export const size = () => store.size().toFixed();`,
  'guard.ts': `import { connect } from 'kv';
export const isFree = (key: string) => !connect().has(key);
export const version = () => kvVersion.trim();`,
};

const INSTALLED = {
  'node_modules/kv/package.json': '{ "name": "kv", "types": "index.d.ts" }',
  'node_modules/kv/index.d.ts': `export function connect(): {
  has(key: string): Promise<boolean>;
  load(key: string): Promise<{ owner: string } | null>;
  size(): number;
};
declare global { const kvVersion: string; }`,
};

const WITHOUT_TYPES = ['guard.ts:3 undefined-name'];

const outline = ({ checker, findings }) => [checker, ...findings.map((it) => `${it.file}:${it.line} ${it.detector}`)];

test('the types of an installed package add findings and veto one, unless the checker is off', async () => {
  const { call } = openProject({ ...SOURCE, ...INSTALLED });
  expect(outline(await call('check_project', {}))).toEqual([
    'used',
    'cache.js:3 promise-used-as-value',
    'cache.js:4 nullable-project-result',
    'guard.ts:2 promise-used-as-value',
  ]);
  expect(outline(await call('check_project', { checker: false }))).toEqual(['off', ...WITHOUT_TYPES]);
});

test('with nothing installed, the reply says so', async () => {
  expect(outline(await openProject(SOURCE).call('check_project', {}))).toEqual(['not-installed', ...WITHOUT_TYPES]);
});

test('a time-out is said, keeps the findings without types, and is not remembered', async () => {
  const workspace = new Workspace({ roots: [makeProject({ ...SOURCE, ...INSTALLED })] });
  const snapshot = workspace.snapshot();
  let asked = 0;
  const checker: TypeChecker = {
    compiler: 'stopped',
    check: async () => ({ files: [], failure: `Out of time ${++asked}.` }),
    dispose: async () => {},
  };
  for (const round of [1, 2]) {
    const types = new TypedSettling(checker, true);
    const results = await findingsOf(snapshot, [...snapshot.files.values()], {}, types);
    expect([types.state, types.warning]).toEqual(['partial', expect.stringContaining(`Out of time ${round}.`)]);
    expect(results.get('guard.ts').findings.map(({ detector }) => detector)).toEqual(['undefined-name']);
  }
  await workspace.dispose();
});
