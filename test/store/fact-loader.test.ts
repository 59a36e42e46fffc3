import { expect, test } from 'vitest';
import { tangled } from '../support/sources';
import { openProject } from '../support/tools';

test('a ranking does not wait for a check of the same files that began before it', async () => {
  const sources = Array.from({ length: 400 }, (_, n) => [`f${n}.js`, tangled(`f${n}`)]);
  const snapshot = openProject(Object.fromEntries(sources)).workspace.snapshot();
  const files = [...snapshot.files.values()];
  const checked = () => files.filter((file) => file.has(['claims'])).length;
  const check = snapshot.load(files, ['claims']);
  await snapshot.load(files, []);
  expect(files.every((file) => file.summary)).toBe(true);
  expect(checked()).toBeLessThan(files.length / 2);
  await check;
  expect(checked()).toBe(files.length);
});
