import { expect, test } from 'vitest';
import { MAYBE, NO, YES, type Question } from '../../../engine/semantics/effects/questions';
import { solve, type Answer, type Target } from '../../../engine/semantics/effects/solve';
import { summariesOf } from '../../../engine/semantics/effects/summarize';
import { parse } from '../../../engine/syntax/parse';

/** Asks about the first function of a file. */
function ask(text: string, question: Question): Promise<Answer> {
  const targets = summariesOf(parse(text, 'ts')).map((summary): Target => ({ file: 'a.ts', summary }));
  return solve(targets[0] as Target, question, (_, callees) =>
    Promise.resolve(callees.map((callee) => (typeof callee === 'number' ? targets.slice(callee, callee + 1) : []))),
  );
}

test.each<[string, Question, number]>([
  ['function a(): Promise<number> { return load(); }', { kind: 'promise' }, YES],
  ['function a(x) { return x ? b() : c(); } async function b() {} async function c() {}', { kind: 'promise' }, YES],
  ['function a(x) { return x ? b() : c(); } async function b() {} function c() { return 1; }', { kind: 'promise' }, NO],
  ['async function a() { await b(); } async function b() { await a(); throw new Error(); }', { kind: 'rejects' }, YES],
  ['async function a() { await b(); } async function b() { await a(); }', { kind: 'rejects' }, NO],
  [
    'async function a() { await b(); } const b = () => new Promise((done) => setTimeout(done));',
    { kind: 'rejects' },
    NO,
  ],
  ['function a() { b(); } function b() { c(); } function c(): never { for (;;); }', { kind: 'never-returns' }, YES],
  ['function a(x) { b(1, x); } function b(y, z): asserts z {}', { kind: 'checks', index: 0 }, YES],
  ['function a(x) { return b(x); } function b(y) { return y && y.id; }', { kind: 'dereferences', index: 0 }, NO],
])('%s: %o', async (text, question, certainty) => {
  expect((await ask(text, question)).certainty).toBe(certainty);
});

test('the evidence leads through each function to the dereference', async () => {
  const text = 'function a(x) { return b(0, x); }\nfunction b(y, z) { return c(z); }\nconst c = (w) => w.id;';
  const { trail } = await ask(text, { kind: 'dereferences', index: 0 });
  expect(trail.map(({ line }) => line)).toEqual([1, 2, 3]);
});

test('an answer that runs out of budget is never firm', async () => {
  const chain = (length: number): string =>
    `${Array.from({ length }, (_, i) => `function f${i}() { return f${i + 1}(); }`).join('\n')} async function f${length}() {}`;
  expect((await ask(chain(20), { kind: 'promise' })).certainty).toBe(YES);
  expect((await ask(chain(200), { kind: 'promise' })).certainty).toBe(MAYBE);
});
