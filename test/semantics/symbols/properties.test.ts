import fs from 'node:fs';
import path from 'node:path';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { extractSymbols } from '../../../engine/semantics/symbols/extract/extract';
import { importGraphOf } from '../../../engine/semantics/modules/graph';
import { callGraphOf } from '../../../engine/semantics/symbols/graph';
import type { Snapshot } from '../../../engine/store/snapshot';
import { extractImports } from '../../../engine/syntax/imports/extract';
import { measure } from '../../../engine/syntax/measure';
import { parse } from '../../../engine/syntax/parse';
import { makeProject, writeFiles } from '../../support/project';
import { openFolder, openProject } from '../../support/tools';

const seed = 7;
const FILES = ['a.ts', 'b.ts', 'c.js', 'd.js', 'a/index.js'];
const from = fc.constantFrom('./a', './b', './c', './d', '@/b');
const name = fc.constantFrom('f', 'g', 'K');

/** Statements over so few names and files that they meet: barrels, cycles, mixins, overrides. */
const statement = fc
  .tuple(name, name, from, fc.nat(12))
  .map(
    ([x, y, file, form]) =>
      [
        `import { ${x} as ${y}1 } from '${file}'; export function ${y}() { ${y}1(); new ${y}1().m(); }`,
        `export * from '${file}';`,
        `export { ${x} } from '${file}';`,
        `export class ${x} { m() { this.n(); } n() {} }`,
        `import * as ns from '${file}'; export class ${x} extends ns.${y} { n() { super.m(); } }`,
        `exports.${x} = function () { require('${file}').${y}(); };`,
        `require('${file}').${x} = function () { exports.${y}(); };`,
        `require('${file}')(exports);`,
        `module.exports = function (N) { N.${x} = () => N.${y}(); };`,
        `export const ${x} = require('${file}').${y};`,
        `function use${x}(v) { v.m(); ${y}(); } use${x}(new (require('${file}').${y})());`,
        `export function ${x}() { return ${y}(); }`,
        `function ${x}( {`,
      ][form],
  );
const text = fc.array(statement, { minLength: 1, maxLength: 4 }).map((lines) => lines.join('\n'));
const config = fc.constantFrom('{}', '{ "compilerOptions": { "paths": { "@/*": ["./*"] } } }');
const edit = fc.oneof(
  { weight: 5, arbitrary: fc.tuple(fc.constantFrom(...FILES), fc.option(text, { nil: undefined })) },
  { weight: 1, arbitrary: fc.tuple(fc.constant('tsconfig.json'), config) },
);
const project = fc
  .tuple(...FILES.map(() => text))
  .map((texts) => Object.fromEntries(FILES.map((file, i) => [file, texts[i]])));

async function everything(snapshot: Snapshot) {
  const [calls, imports] = [await callGraphOf(snapshot), await importGraphOf(snapshot)];
  const place = ({ file, line, name }) => `${file}:${line}:${name}`;
  const show = (edge) => `${place(edge.from)} ${edge.kind} ${edge.dispatch} ${place(edge.to)} ${edge.lines}`;
  const definitions = imports.files.flatMap((file) => calls.definitionsIn(file));
  return {
    callees: definitions.flatMap((each) => calls.calleesOf(each).map(show)).sort(),
    callers: definitions.flatMap((each) => calls.callersOf(each).map(show)).sort(),
    unresolved: definitions.map((each) => [calls.unresolvedCalls(each), calls.possibleCallers(each)]),
    imports: imports.files.map((file) => [
      imports.importsOf(file),
      imports.importersOf(file),
      imports.unresolvedIn(file),
    ]),
    issues: [calls.issues, imports.issues],
  };
}

test(
  'after any edits the live index equals a fresh one, and callers mirror callees',
  { timeout: 120_000 },
  async () => {
    const seen = new Set<string>();
    const property = fc.asyncProperty(
      project,
      fc.array(edit, { minLength: 1, maxLength: 4 }),
      async (initial, edits) => {
        const files = { ...initial };
        const { root, workspace } = openProject(files);
        await everything(workspace.snapshot(root));
        for (const [file, content] of edits) {
          if (content === undefined) delete files[file];
          else files[file] = content;
          if (content === undefined) fs.rmSync(path.join(root, file), { force: true });
          else writeFiles(root, { [file]: content });
          const live = await everything(workspace.snapshot(root));
          expect(live).toEqual(await everything(workspace.snapshot(makeProject(files))));
          expect(live.callers).toEqual(live.callees);
          for (const edge of live.callees) seen.add(edge.split(' ').slice(1, 3).join(' '));
        }
      },
    );
    await fc.assert(property, { seed, numRuns: 60 });
    expect([...seen]).toEqual(
      expect.arrayContaining(['calls undefined', 'calls true', 'instantiates undefined', 'extends undefined']),
    );
  },
);

test('an edit links again only the files that read the edited one', async () => {
  const { root, workspace } = openProject({
    'a.js': "import { b } from './b'; function a() { b(); }",
    'b.js': 'export function b() {}',
    'c.js': 'function c() { c(); }',
  });
  const edges = async () => {
    const graph = await callGraphOf(workspace.snapshot());
    return ['a', 'c'].map((symbol) => graph.calleesOf(graph.find(symbol)[0])[0]);
  };
  const before = await edges();
  writeFiles(root, { 'b.js': '\nexport function b() {}' });
  const after = await edges();
  expect(after[0].to.line).toBe(2);
  expect(after[1]).toBe(before[1]);
});

const TOKENS = (
  'import export from require module exports default class extends implements interface type namespace enum function const let ' +
  'return new this super async await get static constructor typeof as of for a b prototype Object.assign "./a" 1 ( ) { } [ ] < > ' +
  '. , ; : ? = => | ... * @ </ /> /** */ @typedef @param @import @type \n'
).split(' ');
const soup = fc.array(fc.constantFrom(...TOKENS), { maxLength: 60, size: 'max' }).map((tokens) => tokens.join(' '));

test('any text gives facts, and every function of a risk report is a symbol', () => {
  const property = fc.property(fc.oneof(soup, text), fc.constantFrom('js', 'ts', 'tsx'), (code, dialect) => {
    const source = parse(code, dialect);
    extractImports(source);
    const symbols = extractSymbols(source).slots.flatMap(({ declared }) =>
      declared ? `${declared.id}:${declared.name}:${declared.line}` : [],
    );
    expect(symbols).toEqual(
      expect.arrayContaining(measure(source).functions.map((each) => `${each.id}:${each.name}:${each.line}`)),
    );
  });
  fc.assert(property, { seed, numRuns: 3000 });
});

test('any settings give an answer', async () => {
  const key = fc.constantFrom(
    ...'extends compilerOptions paths baseUrl references path include files name exports imports workspaces main . * #a x'.split(
      ' ',
    ),
  );
  const { value } = fc.letrec((tie) => ({
    value: fc.oneof(
      { maxDepth: 4 },
      fc.constantFrom(null, 1, '', '.', '..', '/', 'x', '*', '!', '[', './tsconfig.json', 'a\0'),
      fc.array(tie('value'), { maxLength: 2 }),
      fc.dictionary(key, tie('value')),
    ),
  }));
  const settings = fc.dictionary(key, value, { minKeys: 3 }).map((json) => JSON.stringify(json));
  const property = fc.asyncProperty(settings, settings, async (tsconfig, manifest) => {
    const root = makeProject({
      'tsconfig.json': tsconfig,
      'package.json': manifest,
      'a.ts': "import './b'; import 'x'; import '#a'; import '.';",
      'b.ts': '',
    });
    expect((await openFolder(root).call('map_dependencies', { file: 'a.ts' })).dependencies).toContainEqual(
      expect.objectContaining({ file: 'b.ts' }),
    );
  });
  await fc.assert(property, { seed, numRuns: 100 });
});
