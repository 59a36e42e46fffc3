import { expect, test } from 'vitest';
import { CALM } from '../support/sources';
import { openProject } from '../support/tools';

test('an empty string or list counts as left out where the argument is optional', async () => {
  const { call } = openProject({ 'a.js': 'export function f() {}\nf();', 'b.js': CALM });
  expect(await call('predict_failures', { file: 'b.js', files: [], provider: 'local', base: '' })).toMatchObject({
    status: 'none',
  });
  expect(await call('analyze_logs', { text: 'error: down', logFile: '' })).toMatchObject({ lines: 1 });
  expect(await call('dependencies', { symbol: 'f', file: '', direction: '' })).toMatchObject({ resultCount: 1 });
  await expect(call('check_types', { files: [] })).rejects.toThrow(/^files: /);
  await expect(call('scan_project', { dir: '' })).rejects.toThrow(/no parameter dir/);
});
