import fc from 'fast-check';
import { expect, test } from 'vitest';
import { callGraphOf } from '../../../engine/semantics/symbols/graph';
import { findDefinitions } from '../../../engine/semantics/symbols/search';
import { openProject } from '../../support/tools';

const NAMES = ['save', '$get', 'Card', 'PriceTag'];
const FORMS = [
  'export function @() {}',
  'export default function () { @(); }',
  'class Card { constructor() {} @() {} }',
  'class Sub extends Card {}',
  "const Card = { '@'() {}, 'a.@': () => {} };",
  'exports.@ = function () {};',
  'const { @ } = other;',
  'const s\\u0061ve = 1, api = { "\\x24get"() {} };',
  '/** @typedef {object} Card */',
  "app.get('/@', () => {});",
  'function @( {',
  'const un@ = 1;',
];
const text = fc
  .array(fc.tuple(fc.constantFrom(...FORMS), fc.constantFrom(...NAMES)), { maxLength: 2 })
  .map((rows) => rows.map(([form, name]) => form.replace(/@(?!typedef)/g, () => name)).join('\n'));
const component = fc.constantFrom<Record<string, string>>(
  {},
  { 'price-tag.vue': '<template><p /></template>' },
  { 'card/index.svelte': '<p />' },
  { 'c.ts': "@Component({ templateUrl: './card.html' }) class C {}", 'card.html': '<p></p>' },
);
const asked = fc.constantFrom(...NAMES, 'Card.save', 'Sub.save', 'a.save', 'constructor', 'default', 'GET /save');

test('a search by text finds what the whole graph does', async () => {
  let narrowed = 0;
  const property = fc.asyncProperty(
    fc.array(text, { minLength: 3, maxLength: 5 }),
    component,
    asked,
    async (texts, extra, name) => {
      const files = { ...Object.fromEntries(texts.map((each, index) => [`${index}.js`, each])), ...extra };
      const snapshot = openProject(files).workspace.snapshot();
      const found = await findDefinitions(snapshot, name, {});
      if ([...snapshot.files.values()].some((file) => !file.has(['symbols']))) narrowed++;
      expect(found.definitions).toEqual((await callGraphOf(snapshot)).find(name));
      expect(await findDefinitions(snapshot, name, {})).toEqual(found);
    },
  );
  await fc.assert(property, { seed: 1, numRuns: 150 });
  expect(narrowed).toBeGreaterThan(30);
}, 120_000);

test('a file with a syntax error is named if it may hold the name, or if nothing does', async () => {
  const { call } = openProject({ 'a.js': 'function save() {}', 'b.js': 'save(', 'c.js': 'load(' });
  const named = async (name: string): Promise<string> => (await call('symbols', { name })).warnings.join();
  expect((await named('save')).match(/\w\.js/g)).toEqual(['b.js']);
  expect((await named('none')).match(/\w\.js/g)).toEqual(['b.js', 'c.js']);
});
