import fs from 'node:fs';
import path from 'node:path';
import Ajv from 'ajv';
import { expect, test } from 'vitest';
import { loadSettings } from '../../engine/project/settings';
import { makeProject } from '../support/project';

const FILE = path.join(import.meta.dirname, '../../media/faultline.schema.json');
const schema = JSON.parse(fs.readFileSync(FILE, 'utf8'));
const validate = new Ajv({ strict: false }).compile(schema);

test.each([
  [{}, true],
  [{ $schema: 'x', include: ['src'], exclude: ['src/old', '!src/old/a.js'], tests: '*.check.ts' }, true],
  [{ detectors: { 'undefined-name': false } }, true],
  [{ detectors: { 'undefined-name': 'off' } }, true],
  [{ detectors: ['undefined-name'] }, true],
  [{ ignore: ['src'] }, false],
  [{ include: [1] }, false],
  [{ exclude: ['!'] }, false],
  [{ tests: {} }, false],
  [{ detectors: { 'undefined-name': 0 } }, false],
  [{ detectors: 'undefined-name' }, false],
  [[], false],
])('the schema and the engine agree on %j', (settings, valid) => {
  const { problems } = loadSettings(makeProject({ 'faultline.json': JSON.stringify(settings) }));
  expect({ schema: validate(settings), engine: problems.length === 0 }).toEqual({ schema: valid, engine: valid });
});

test('the schema refuses a detector that does not exist', () => {
  expect([{ 'no-such': false }, ['no-such']].map((detectors) => validate({ detectors }))).toEqual([false, false]);
});
