import { expect, test } from 'vitest';
import { openProject } from '../../support/tools';

const tiersIn = async (files: Record<string, string>) =>
  (await openProject(files).call('check_project', { tier: 'lead' })).findings.map(({ tier }) => tier);

test("a linter's settings in JavaScript declare globals", async () => {
  const main = { 'main.js': 'export const version = () => VERSION;' };
  expect(await tiersIn(main)).toEqual(['failure']);
  expect(await tiersIn({ ...main, '.eslintrc.js': 'module.exports = { globals: { VERSION: false } };' })).toEqual([]);
});

test('a file of a build folder need not be its namesake in the source', async () => {
  const files = {
    'package.json': '{}',
    'build/pack.js': 'exports.options = () => ({});',
    'pack.js': 'exports.mode = 1;',
    'main.js': "const pack = require('./build/pack');\nexports.run = () => pack.options();",
  };
  expect(await tiersIn(files)).toEqual(['lead']);
});

test("a test suite's resources are not checked", async () => {
  expect(await tiersIn({ 'main.js': 'export {};', 'tool/testResources/a.js': 'export const a = () => lost;' })).toEqual(
    [],
  );
});
