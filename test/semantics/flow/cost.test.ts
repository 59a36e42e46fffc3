// The cost of the analysis, counted in its own steps.
import { expect, test } from 'vitest';
import { extractClaims } from '../../../engine/features/findings/extract';
import { nullnessOf } from '../../../engine/semantics/flow/analysis';
import { flowOf } from '../../../engine/semantics/flow/build-cfg';
import { parse } from '../../../engine/syntax/parse';

const repeated = (count: number, line: (index: number) => string): string =>
  Array.from({ length: count }, (_, index) => line(index)).join('\n');

const SHAPES: Record<string, (size: number) => string> = {
  'a switch in a loop': (size) => `export function run(next) {
    let held = null;
    for (let token = next(); token; token = next()) {
      switch (token.kind) {
        ${repeated(size, (i) => `case ${i}: if (!held) held = next(${i}); held.add(token); held = null; break;`)}
      }
    }
    return held.size;
  }`,
  'a closure with many functions': (size) => `export function make(load) {
    let state = load();
    ${repeated(size, (i) => `function step${i}(item) { if (!state) state = load(item); return state.get(item.id); }`)}
    return state.size;
  }`,
  'many early exits': (size) => `export function pick(load, options) {
    const found = load();
    ${repeated(size, (i) => `if (options.flag${i}) return ${i};`)}
    return found.name;
  }`,
};

test.each(Object.entries(SHAPES))('ten times the size takes at most twelve times the steps: %s', (_, shape) => {
  const [small, large] = [100, 1000].map((size) => nullnessOf(parse(shape(size), 'js')));
  expect(large?.abandoned).toEqual([]);
  expect(small?.steps).toBeGreaterThan(100);
  expect(large?.steps).toBeLessThanOrEqual(12 * (small?.steps ?? 0));
});

test('finally blocks inside each other do not double the graph', () => {
  const depth = 20;
  const text = `let a; ${'try { a = f(); } finally { a = g(); '.repeat(depth)}${'}'.repeat(depth)}`;
  const [cfg] = flowOf(parse(text, 'js')).cfgs.values();
  expect(cfg?.nodes.length).toBeLessThan(depth * 20);
});

test('a function that runs out of budget is named, and nothing is claimed of it', () => {
  const text = (size: number): string => `export function all(load) {
    const nothing = null;
    ${repeated(size, (i) => `const value${i} = load(${i});`)}
    ${repeated(size, (i) => `value${i}.use();`)}
    nothing.use();
  }`;
  const [small, large] = [10, 600].map((size) => extractClaims(parse(text(size), 'js'), false));
  expect(small?.claims.map(({ detector }) => detector)).toContain('unset-variable');
  expect(small?.abandoned).toBeUndefined();
  expect(large?.claims.map(({ detector }) => detector)).not.toContain('unset-variable');
  expect(large?.abandoned).toEqual([1]);
});
