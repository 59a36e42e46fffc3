import fc from 'fast-check';
import { expect, test } from 'vitest';
import { findRenames } from '../../../engine/features/changes/renames';
import { extractShape } from '../../../engine/features/changes/shape/extract';
import { parse } from '../../../engine/syntax/parse';

const hashOf = (body: string) => extractShape(parse(`function f(a, b) { ${body} }`, 'tsx')).functions[1].hash;

test.each([
  ['return a < b', 'return a <= b'],
  ['return !a', 'return -a'],
  ['return a.b', 'return a?.b'],
  ['return (a + b) * 2', 'return a + b * 2'],
  ['let c = a', 'const c = a'],
  ['if (a) { b(); } c();', 'if (a) { b(); c(); }'],
  ['for (a;;) b()', 'for (;a;) b()'],
  ['return `x${a}`', 'return `y${a}`'],
  ['return <p>one</p>', 'return <p>two</p>'],
  ['a.map((x) => x + 1)', 'a.map((x) => x + 2)'],
])('%s is not %s', (one, other) => {
  expect(hashOf(one)).not.toBe(hashOf(other));
});

test.each([
  ["return { 'k': 'v', }", 'return ({ k: "v" });'],
  ['a.map(x => x)', 'a.map((x) => x) /* same */'],
  ['function inner() { return 1; }', 'function inner() { return 2; }'],
])('%s is %s', (one, other) => {
  expect(hashOf(one)).toBe(hashOf(other));
});

test('half-typed code has a shape', () => {
  const token = fc.constantFrom(
    ...'it describe .skip .each ( ) { } [ ] , ; => = ... @ function class new import export from require await const * as x "a" `t` this . : <'.split(
      ' ',
    ),
  );
  fc.assert(
    fc.property(fc.array(token, { maxLength: 30 }), (tokens) => {
      expect(extractShape(parse(tokens.join(' '), 'ts')).functions[0].name).toBe('<module>');
    }),
    { seed: 6, numRuns: 3000 },
  );
});

test('each of several alike files that move together is paired with its namesake', () => {
  const texts = (folder: string) =>
    new Map(Array.from({ length: 40 }, (_, i) => [`${folder}/f${i}.js`, 'export default {};\n'] as const));
  const renames = findRenames(texts('old'), texts('new'));
  expect([...renames].filter(([to, from]) => from === to.replace('new', 'old'))).toHaveLength(40);
});
