import { spawnSync } from 'node:child_process';
import fs from 'node:fs';
import path from 'node:path';
import { expect, test } from 'vitest';
import { planTest } from '../../../engine/features/reproduce/regression/plan';
import { writeTest } from '../../../engine/features/reproduce/regression/write-test';
import { ModuleFiles } from '../../../engine/features/reproduce/sandbox/module-files';
import { writeFiles } from '../../support/project';
import { openProject } from '../../support/tools';

const MODULES = path.join(import.meta.dirname, '../../../node_modules');

const SCRIPT = `stub('./db', { find: async (id) => (id === 1 ? { name: 'Ada' } : undefined) }, 'It needs a server.');
const { greet } = load('src/greet.js');
const text = 'Hi Ada';
control(async () => {
  const text = await greet(1);
  await sleep(1);
  expect(text === 'Hi Ada', "it's the name");
});
trigger(() => greet(2));`;

function written(files: Record<string, string>, script = SCRIPT, source = 'src/greet.js') {
  const { root, workspace } = openProject({ [source]: '', 'src/db.js': 'throw new Error("no server");', ...files });
  const snapshot = workspace.snapshot(root);
  const plan = planTest(snapshot, source);
  const modules = new ModuleFiles({ ...snapshot, files: [...snapshot.files.keys()] });
  return {
    root,
    ...plan,
    ...writeTest({ ...plan, script, source, title: "does not fail when it's\nunknown" }, modules),
  };
}

const GREET = 'async (id) => `Hi ${(await find(id)).name}`';

test.each([
  ['node:test', '{}', `const { find } = require('./db');\nexports.greet = ${GREET};`, ['--test']],
  [
    'vitest',
    '{ "scripts": { "test": "vitest" } }',
    `import { find } from './db';\nexport const greet = ${GREET};`,
    [path.join(MODULES, 'vitest/vitest.mjs'), 'run'],
  ],
])('a test for %s fails on the bug and passes on the fix', (runner, manifest, source, args) => {
  const { root, file, text, ...rest } = written({ 'package.json': manifest, 'src/greet.js': source });
  expect(rest).toMatchObject({ runner, todo: [] });
  fs.symlinkSync(MODULES, path.join(root, 'node_modules'), 'junction');
  const run = () =>
    spawnSync(process.execPath, [...args, file], {
      cwd: root,
      encoding: 'utf8',
      env: { ...process.env, NO_COLOR: '1' },
    });
  writeFiles(root, { [file]: text });
  expect(run()).toMatchObject({ status: 1, stdout: expect.stringMatching(/pass 1|1 passed/) });
  writeFiles(root, { 'src/greet.js': source.replace(').name', ')?.name') });
  expect(run().status).toBe(0);
});

test("follows the runner, place and name of the package's own tests, and overwrites none", () => {
  const { file, text } = written({
    'package.json': '{ "devDependencies": { "jest": "29" } }',
    'src/__tests__/greet.spec.ts': '',
    'e2e/login.test.ts': '',
  });
  expect(file).toBe('src/__tests__/greet.regression.spec.ts');
  expect(text).toContain("jest.doMock('../db', ");
  expect(text).toContain("const { greet } = require('../greet');");
});

test('says what it could not carry over', () => {
  const script = `stub('./db', {});\nconst get = () => load('src/greet.js', 'inner');\ncontrol(() => render(get()));\ntrigger(get);`;
  const { todo, text } = written({ 'package.json': '{ "type": "module", "scripts": { "test": "mocha" } }' }, script);
  expect(todo.map((note) => note.split(' ')[0]).sort()).toEqual(['Export', 'Make', 'Mock', 'Replace']);
  expect(text).toMatch(/^\/\/ TODO: [^]*\nit\('works in ordinary use'/);
});
