import fs from 'node:fs';
import path from 'node:path';
import { expect, test } from 'vitest';
import { DETECTORS } from '../../../engine/features/findings/catalog';

const root = path.join(import.meta.dirname, '../../..');
const read = (file: string) => fs.readFileSync(path.join(root, file), 'utf8');
const names = DETECTORS.map(({ name }) => name).sort();

test('each detector is one file', () => {
  const files = fs
    .readdirSync(path.join(root, 'engine/features/findings/detectors'))
    .filter((file) => file !== 'index.ts');
  expect(files.map((file) => path.parse(file).name).sort()).toEqual(names);
});

test.each(DETECTORS)('$name has a test with look-alikes, and with a firm case if it can be firm', ({ name, tier }) => {
  const cases = read(`test/features/findings/${name}.test.ts`);
  expect(cases).toContain('  harmless: {');
  expect(cases.includes('  firm: {')).toBe(tier === 'firm');
});

test('each detector has one row in the docs, with its tier', () => {
  const rows = [...read('docs/detectors.md').matchAll(/^\| `([\w-]+)` +\| (Firm|Lead) /gm)];
  expect(rows.map(([, name, tier]) => `${name} ${tier.toLowerCase()}`).sort()).toEqual(
    DETECTORS.map(({ name, tier }) => `${name} ${tier}`).sort(),
  );
});
