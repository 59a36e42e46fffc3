import fs from 'node:fs';
import path from 'node:path';
import { expect, onTestFinished, test, vi } from 'vitest';
import { Git } from '../../../engine/git/git';
import { commitAll, makeProject, writeFiles } from '../../support/project';
import { CALM, tangled } from '../../support/sources';
import { openProject } from '../../support/tools';

test('with a base, the work tree is compared once however many files are new', async () => {
  const { root, call } = openProject({ 'a.js': CALM });
  commitAll(root);
  const files = Array.from({ length: 8 }, (_, i) => `m${i}.js`);
  writeFiles(root, Object.fromEntries(files.map((file, i) => [file, tangled(`f${i}`)])));
  const attempt = vi.spyOn(Git.prototype, 'attempt');
  onTestFinished(() => attempt.mockRestore());
  expect((await call('predict_failures', { files, base: 'HEAD', provider: 'local' })).results).toHaveLength(8);
  expect(attempt.mock.calls.filter(([command]) => command === 'ls-files')).toHaveLength(1);
});

test('a file that a link takes out of the project is refused, with its real path', async () => {
  const outside = makeProject({ 'private.js': CALM });
  const { root, call } = openProject();
  fs.symlinkSync(path.join(outside, 'private.js'), path.join(root, 'a.js'));
  fs.symlinkSync(outside, path.join(root, 'folder'));
  const { failures } = await call('predict_failures', { files: ['a.js', 'folder/private.js'] });
  const error: unknown = expect.stringContaining(`leads outside the project, to ${path.join(outside, 'private.js')}`);
  expect(failures).toMatchObject([{ error }, { error }]);
});
