import fs from 'node:fs';
import path from 'node:path';
import Ajv from 'ajv';
import { expect, test } from 'vitest';
import { DETECTORS } from '../../../engine/features/findings/catalog';
import schema from '../../../media/faultline.schema.json';
import { openProject } from '../../support/tools';

// Users have these in their settings and comments. One that is removed goes into RETIRED_DETECTORS, and stays here.
const RELEASED = `undefined-name promise-used-as-value async-array-callback loop-bound-includes-length missing-export
  use-before-initialisation assignment-to-constant use-then-check check-then-use unset-variable
  nullable-platform-result nullable-project-result nullable-argument optional-or-late-field
  typeof-object-null method-on-wrong-type call-or-member-mismatch lost-this ignored-error
  dropped-inner-promise lost-update continues-after-reply release-after-replace constant-test
  changed-while-iterated floating-promise search-or-split-result stale-across-yield
  absent-value-converted async-callback-unheard unreleased-subscription unguarded-parse
  unhandled-io-error unvalidated-input partial-guard optional-elsewhere unchecked-lookup`.split(/\s+/);

test('each detector is one file and one test, both named after it', () => {
  const names = DETECTORS.map(({ name }) => name);
  const files = fs.readdirSync(path.join(import.meta.dirname, '../../../engine/features/findings/detectors'));
  expect(files.sort()).toEqual([...names, 'index'].map((name) => `${name}.ts`).sort());
  expect(fs.readdirSync(import.meta.dirname)).toEqual(expect.arrayContaining(names.map((name) => `${name}.test.ts`)));
});

test('every released name is accepted in settings and in ignore comments, and no other', async () => {
  const detectors = [...RELEASED, 'no-such'];
  const { call } = openProject({
    'faultline.json': JSON.stringify({ detectors }),
    'main.js': `// faultline-ignore ${detectors.join(', ')}\nexport const one = 1;\n`,
  });
  expect((await call('analyze_file', { file: 'main.js' })).warnings).toEqual([
    'main.js:1 ignores "no-such", which is not a detector.',
    'faultline.json names "no-such", which is not a detector.',
  ]);
  const validate = new Ajv({ strict: false }).compile(schema);
  const switches = Object.fromEntries(RELEASED.map((name) => [name, false]));
  expect([validate({ detectors: RELEASED }), validate({ detectors: switches })]).toEqual([true, true]);
});
