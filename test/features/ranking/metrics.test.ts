import { expect, test } from 'vitest';
import { measure } from '../../../engine/syntax/measure';
import { parse } from '../../../engine/syntax/parse';

const metricsOf = (text: string) => measure(parse(text, 'ts')).metrics;

// Each row is a sentence of docs/ranking.md.
test.each([
  ['if (a) {} else if (b) {} else {}', { branches: 2, cyclomatic: 3, cognitive: 3, maxNesting: 1 }],
  ['a && b && c || d', { branches: 3, cyclomatic: 4, cognitive: 2 }],
  ['switch (a) { case 1: case 2: default: }', { branches: 2, cognitive: 1 }],
  ['for (;;) { while (a) { if (b) break; } }', { cyclomatic: 4, cognitive: 6, maxNesting: 3, nestedLoops: 1 }],
  ['outer: for (;;) { continue outer; }', { cognitive: 2 }],
  ['a.map((x) => (x ? 1 : 2))', { functions: 2, cognitive: 2, maxNesting: 1 }],
  ['try { f(); } catch { g(); } finally {}', { tryCatch: 1, cyclomatic: 2, cognitive: 1 }],
  ['await a; b.then(c); new Promise(d); setTimeout(e); for await (const x of y);', { asyncBoundaries: 5 }],
  ['a = 1; a += 1; a++; delete a.b; const c = 1; exports.d = 1;', { mutations: 4 }],
  ['\n'.repeat(50), { lines: 51, longFunctions: 1 }],
  ['\n'.repeat(49), { lines: 50, longFunctions: 0 }],
])('%j', (body, expected) => {
  expect(metricsOf(`async function f() { ${body} }`)).toMatchObject(expected);
});

test('imports are distinct modules', () => {
  const text = "import a from 'a';\nexport * from 'a';\nrequire('b');\nimport('c');\n";
  expect(metricsOf(text).imports).toBe(3);
});

test('a function takes in its callbacks, and leaves out the named functions inside it', () => {
  const text = 'function outer(a) {\n  a.map((x) => x && 1);\n  function inner() {\n    if (a) return;\n  }\n}\n';
  expect(measure(parse(text, 'js')).functions).toMatchObject([
    { name: 'outer', metrics: { lines: 3, cognitive: 1 } },
    { name: 'inner', metrics: { lines: 3, cognitive: 1 } },
  ]);
});
