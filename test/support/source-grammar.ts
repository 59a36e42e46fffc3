import fc from 'fast-check';

// Each rule lists its forms, the simplest first. `$E` stands for an expression, and so on by the keys.
const RULES: Record<string, string[]> = {
  N: ['a', 'b', 'f', 'g', 'C', 'res', 'exports'],
  P: ['a', 'b', '{ a, b: $P }', '[$P, ...b]', '{ a = $E, ...b }'],
  T: [
    'string',
    'C',
    'A',
    '$T | undefined',
    'Promise<$T>',
    '{ a?: $T }',
    '(a: $T) => $T',
    'typeof $N',
    '($T)[]',
    'A["a"]',
  ],
  E: [
    ...[
      'a',
      'null',
      'undefined',
      'this',
      '0',
      '"a"',
      '/(a+)+$/g',
      'globalThis.fetch',
      'process.env.A',
      'new Map()',
      '$N',
    ],
    ...['$N.$N', '($E).a', '($E)?.b', '$N[$E]', '$N($E)', '$N($E, ...$E)', '($E)($E)', 'new $N($E)', '(await $E)'],
    ...['($E && $E)', '($E ?? $E)', '($E || $E)', '!$E', '($E === $E)', '($E + $E)', '($E ? $E : $E)', '($E, $E)'],
    ...['($N = $E)', '($N.a ??= $E)', '(globalThis.fetch = $E)', '$N++', '(typeof $N === "string")', '`a${$E}`'],
    ...[
      '[$E, $E]',
      '({ a: $E, ...$E, f() { $S } })',
      '(($P) => $E)',
      '(async ($P) => { $S })',
      '(function f($P) { $S })',
    ],
    ...['($E).then($E).catch($E)', '$N.find($E)', '$N.forEach($E)', 'f.bind($E)', 'JSON.parse($E)', 'require("./a")'],
    ...[
      'new Promise((a, b) => { $S })',
      'Object.assign($E, $E)',
      'setTimeout($E)',
      'import("./a")',
      'useEffect($E, [])',
    ],
    ...['($E as $T)', '($E)!', '(<C a={$E}>{$E}</C>)', '(class extends $N { $M })'],
  ],
  M: [
    'a = 0;',
    'a: $T = $E;',
    'f($P) { $S }',
    'get a() { $S }',
    'static { $S }',
    'constructor(private a: $T) { $S }',
    '@f($E) async *g() { yield $E; }',
    '$M $M',
  ],
  S: [
    ...['f();', '$E;', '$S $S', '$S\n$S\n$S', '{ $S }', 'const $P = $E;', 'let $N: $T;', 'var $N = $E;', '$N = $N.a;'],
    ...[
      'if ($E) { $S }',
      'if ($E) { $S } else { $S }',
      'while ($E) { $S }',
      'do { $S } while ($E);',
      'l: for (;;) { $S }',
    ],
    ...['for (let a = 0; a <= b.length; a++) { $S }', 'for (const $P of $E) { $S }', 'for (a in $E) { $S }'],
    ...[
      'switch ($E) { case $E: $S default: $S }',
      'try { $S } catch (a) { $S } finally { $S }',
      'try { $S } finally { $S }',
    ],
    ...[
      'return $E;',
      'throw $E;',
      'break;',
      'continue l;',
      'function $N($P): $T { $S }',
      'async function $N($P) { $S }',
    ],
    ...['class $N extends $N { $M }', 'type A = $T;', 'interface A extends A { a: $T }', 'namespace C { $S }'],
    ...[
      'module.exports = $E;',
      'C.prototype.f = $E;',
      'app.get("/a", $E);',
      'export default $E;',
      'export const $P = $E;',
    ],
    ...['import * as b from "./a";', 'import express, { f } from "express";', 'export * from "./a";'],
  ],
};

const HOLE = /\$([A-Z])/g;
const MAX_CHARACTERS = 12_000;
const MAX_TIMES = 40;

function fill(form: string, parts: string[]): string {
  let next = 0;
  return form.replace(HOLE, () => parts[next++] ?? '');
}

/** Applies `grow` up to so many times, while the text stays small. */
function grown(seed: string, times: number, grow: (text: string) => string): string {
  const next = times > 0 ? grow(seed) : '';
  return next && next.length <= MAX_CHARACTERS ? grown(next, times - 1, grow) : seed;
}

const grammar = fc.letrec<Record<string, string>>((tie) =>
  Object.fromEntries(
    Object.entries(RULES).map(([rule, forms]) => {
      const holes = (form: string): string[] => [...form.matchAll(HOLE)].map(([, name = '']) => name);
      const partsOf = (form: string): fc.Arbitrary<string[]> => fc.tuple(...holes(form).map((name) => tie(name)));
      const times = fc.integer({ min: 2, max: MAX_TIMES });
      const plain = forms.map((form) => partsOf(form).map((parts) => fill(form, parts)));
      // A form inside itself, many times over. With `$S $S` that is a repeat.
      const nested = forms.flatMap((form) => {
        const place = holes(form).lastIndexOf(rule);
        if (place < 0) return [];
        return fc
          .tuple(partsOf(form), times)
          .map(([parts, count]) => grown(parts[place] ?? '', count, (text) => fill(form, parts.with(place, text))));
      });
      const choices = [...plain, ...plain, ...plain, ...plain, ...nested];
      return [rule, fc.oneof({ maxDepth: 6, depthSize: 'max', depthIdentifier: 'source' }, ...choices)];
    }),
  ),
);

/** Source with deep nesting and long repeats. Some of it is cut off, as while it is typed. */
export const generatedSource: fc.Arbitrary<string> = fc
  .tuple(
    fc.array(grammar.S ?? fc.constant(''), { minLength: 1, maxLength: 6 }),
    fc.integer({ min: 1, max: 20 }),
    fc.nat(400),
  )
  .map(([statements, repeats, percent]) => {
    const once = `${statements.join('\n')}\n`;
    const text = grown(once, repeats - 1, (sofar) => sofar + once).slice(0, MAX_CHARACTERS * 2);
    return text.slice(0, Math.ceil((text.length * percent) / 100));
  });
