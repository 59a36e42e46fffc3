import ts from 'typescript';
import { expect, test } from 'vitest';
import { extractShape } from '../../engine/features/changes/shape/extract';
import { extractSymbols } from '../../engine/semantics/symbols/extract/extract';
import { arityOf } from '../../engine/syntax/function-facts';
import { exportEntries } from '../../engine/syntax/imports/exports';
import { moduleRequests } from '../../engine/syntax/imports/requests';
import { measure } from '../../engine/syntax/measure';
import { parse } from '../../engine/syntax/parse';
import { writtenSignature } from '../../engine/syntax/signature';

function signature(code: string) {
  const source = parse(code, 'ts');
  return writtenSignature(source, source.all<ts.FunctionDeclaration>(ts.SyntaxKind.FunctionDeclaration)[0]);
}

test('namesakes on one line have different ids, and each has the same id in every layer', () => {
  const code = 'const pick = flag ? { run() {} } : { run(a) {} };';
  const ids = (records) => records.filter((record) => record?.name === 'run').map(({ id }) => id);
  const measured = ids(measure(parse(code, 'js')).functions);
  expect(new Set(measured).size).toBe(2);
  expect(ids(extractShape(parse(code, 'js')).functions)).toEqual(measured);
  expect(ids(extractSymbols(parse(code, 'js')).slots.map(({ declared }) => declared))).toEqual(measured);
});

test('a signature lists the parameters that take arguments', () => {
  const found = signature('async function* f(this: K, a: string | null, { b }: { b: 1 }, c = 1, ...d) {}');
  expect(found).toMatchObject({ async: true, generator: true, returns: undefined });
  expect(found.parameters).toEqual([
    { name: 'a', type: { alternatives: ['string', 'null'] } },
    { name: '{…}', type: { alternatives: ['{b:1}'] }, keys: [{ name: 'b', required: true }] },
    { name: 'c', optional: true },
    { name: 'd', optional: true, rest: true },
  ]);
  expect(arityOf(found.parameters)).toEqual({ least: 2, most: Infinity });
});

test.each([
  ['never', { alternatives: ['never'] }],
  ['Promise<A | null>', { alternatives: ['Promise<A|null>'], awaited: { alternatives: ['A', 'null'] } }],
  ['x is A', { alternatives: ['boolean'], predicate: { parameter: 'x', type: { alternatives: ['A'] } } }],
  ['asserts x', { alternatives: ['void'], predicate: { parameter: 'x', asserts: true } }],
])('the return type %s', (type, expected) => {
  expect(signature(`function f(x): ${type} {}`).returns).toEqual(expected);
});

test.each([
  ["import a, { b as c } from 'm'", 'import', ['default a', 'b c']],
  ["import * as a from 'm'", 'import', ['* a']],
  ["import a = require('m')", 'require', ['* a']],
  ["export { a as b } from 'm'", 're-export', ['a -']],
  ["const { a: b, c = 1, ...d } = require('m')", 'require', ['a b']],
  ["require('m').a", 'require', ['a -']],
  ["const a = await import('m')", 'dynamic-import', ['* a']],
  ["const a = import('m')", 'dynamic-import', []],
])('the module record of %s', (code, kind, entries) => {
  const requests = moduleRequests(parse(code, 'ts'));
  expect(requests).toMatchObject([{ kind, specifier: 'm' }]);
  expect(requests[0].entries.map(({ name, local }) => `${name ?? '*'} ${local?.getText() ?? '-'}`)).toEqual(entries);
});

test('the module record lists each form of export', () => {
  const code =
    "export const { a } = b; export * from 'm'; export * as c from 'm'; export type { D }; export default 1;";
  expect(exportEntries(parse(code, 'ts').tree.statements)).toMatchObject([
    { form: 'local', name: 'a' },
    { form: 'star' },
    { form: 're-export', name: 'c' },
    { form: 'local', name: 'D', typeOnly: true },
    { form: 'default' },
  ]);
});
