import { expect, test } from 'vitest';
import { link, type Links } from '../../../engine/semantics/symbols/calls/link';
import { Module } from '../../../engine/semantics/symbols/calls/module';
import { WholeProject } from '../../../engine/semantics/symbols/calls/whole-project';
import { extractSymbols } from '../../../engine/semantics/symbols/extract/extract';
import { parse } from '../../../engine/syntax/parse';

function linked(text: string): Links & { pauses: number } {
  const module = new Module(
    { path: 'a.js', test: false, partial: false },
    extractSymbols(parse(text, 'js')),
    new Map(),
  );
  const work = link(module, new WholeProject(new Map([['a.js', module]]), []));
  for (let pauses = 0; ; pauses++) {
    const step = work.next();
    if (step.done) return { ...step.value, pauses };
  }
}

const repeat = (count: number, line: (i: number) => string) =>
  Array.from({ length: count }, (_, i) => line(i)).join('\n');

test.each([
  [
    'functions in a closure',
    (n: number) =>
      `(function () { ${repeat(n, (i) => `function f${i}(o) { this.a${i} = o; this.id = ${i}; f${i + 1}(o); }`)} })();`,
  ],
  [
    'overriding classes',
    (n: number) =>
      `class B { run() {} } ${repeat(n, (i) => `class C${i} extends B { constructor() { super(); this.id = new B(); } run() { this.id.run(); this.stop(); } }`)}`,
  ],
])('ten times the %s take at most twelve times the steps', (_, project) => {
  const [small, large] = [linked(project(40)), linked(project(400))];
  expect(large.steps).toBeLessThanOrEqual(small.steps * 12);
  expect(large.abandoned).toBe(0);
  expect(large.pauses).toBeGreaterThan(400);
});

test('a global that is saved, wrapped and restored takes few steps', () => {
  const { steps, abandoned } = linked(`const real = globalThis.fetch; globalThis.fetch = async (url) => real(url);
    export function undo() { globalThis.fetch = real; }
    export async function get() { const reply = await fetch('/a'); return (await reply.json()).list.at(0); }`);
  expect(abandoned).toBe(0);
  expect(steps).toBeLessThan(2000);
});

test('what takes too much work is given up, counted, and left as a possible caller', () => {
  const { abandoned, unresolved } = linked(
    `const v0 = {}; ${repeat(300, (i) => `function g${i}() { return g${i + 1}(); }`)} g0().save();`,
  );
  expect(abandoned).toBeGreaterThan(0);
  expect(unresolved.map(({ name }) => name)).toContain('save');
});
