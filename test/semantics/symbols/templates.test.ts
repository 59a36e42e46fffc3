import fc from 'fast-check';
import { expect, test } from 'vitest';
import { parse } from '../../../engine/syntax/parse';
import { withTemplates } from '../../../engine/syntax/templates/with-template';
import { openProject } from '../../support/tools';
import { importsOf, wiringOf } from './ask';

const LIB =
  'export class Row { open() {} } export const rows: Row[] = []; export function fmt() {} export function shadowed() {}';

test('Vue: handlers, loops, slots, options and an expression that does not parse', async () => {
  const { edges, possible } = await wiringOf({
    'lib.ts': LIB,
    'List.vue': `<template>
      <li v-for="(row, i) in rows" @click="row.open()" :a="fmt( <"><my-icon #default="{ shadowed }">{{ shadowed() }}</my-icon></li>
      <p>fmt() is prose</p></template>
<script setup lang="ts">import { rows, fmt, shadowed } from './lib'; import MyIcon from './icon.vue';</script>`,
    'icon.vue': `<template><i @click="spin" /></template>\n<script>export default { methods: { spin() {} } };</script>`,
  });
  expect(edges).toEqual([
    'Icon > methods.spin template',
    'List > Icon template',
    'List > Row.open template',
    'List > rows template',
  ]);
  expect(possible).toEqual(['List.vue:2 ? fmt', 'List.vue:2 ? shadowed']);
});

test('Svelte and Astro', async () => {
  const { edges } = await wiringOf({
    'lib.ts': LIB,
    'Tip.svelte': `<script>import { rows, fmt } from './lib';</script>
      {#each rows as row, i (i)}<a title="it's {fmt()}" onclick={() => { row.open(); }}>don't</a>{:else}none{/each}`,
    'home.astro': `---\nimport Tip from './Tip.svelte'; import { fmt } from './lib';\n---\n<Tip />{[1].map(() => <b>{fmt()}</b>)}`,
  });
  expect(edges).toEqual([
    'Home > Tip template',
    'Home > fmt template',
    'Tip > Row.open template',
    'Tip > fmt template',
    'Tip > rows template',
  ]);
});

test('Angular: inline and external templates, selectors and pipes', async () => {
  const files = {
    'lib.ts': LIB,
    'parts.ts': `import { Component, Pipe } from '@angular/core';
      @Pipe({ name: 'money' }) export class Money { transform() {} }
      @Component({ selector: 'x-sum', template: '<b (click)="redo()">{{ 1 | money:2 }}</b>' }) export class Sum { redo() {} }`,
    'page.ts': `import { Component, inject } from '@angular/core'; import { Row } from './lib';
      @Component({ templateUrl: './page.html' }) export class Page { own = inject(Row); all: Row[] = []; save() {} }`,
    'page.html':
      '<x-sum *ngIf="own as row" (done)="row.open()" />\n@for (each of all; track each) {\n<a (click)="each.open(); save()"></a> }',
  };
  expect((await wiringOf(files)).edges).toEqual([
    'Page > page.html template',
    'Sum > Money.transform template',
    'Sum > Sum.redo template',
    'page.html > Page.save template',
    'page.html > Row.open template',
    'page.html > Sum template',
  ]);
  const { results } = await openProject(files).call('dependencies', { symbol: 'Row.open', depth: 1 });
  expect(results.map(({ at }) => at)).toEqual([{ file: 'page.html', lines: [1, 3] }]);
});

test('Nuxt imports components and composables by their place', async () => {
  const files = {
    'pages/home.vue': '<template><form-text-field :a="useTitle()" /></template>',
    'components/form/TextField.vue': '<template><input /></template>',
    'composables/use-title.ts': 'export default function title() {}',
    'server/utils/title.ts': 'export function useTitle() {}',
  };
  expect((await wiringOf(files, ['nuxt'])).edges).toEqual(['Home > FormTextField template', 'Home > title template']);
  const manifest = { 'package.json': '{"dependencies":{"nuxt":"*"}}' };
  expect((await importsOf({ ...files, ...manifest })).files).toEqual(['components/form/TextField.vue']);
  expect((await importsOf({ ...files, ...manifest }, 'composables/use-title.ts')).warnings[0]).toContain(
    'auto-imported',
  );
});

test('any markup compiles, and every node stays on a line of the file', () => {
  const piece = fc.constantFrom(
    ...'<template>|</template>|<a|<B |>|/>|</a>|{|}|{{|}}|"|=|\n| v-for="a in b"|{#each a as b}|{/each}|@if (a) {|@let | *x="|f(|)|<!--|`'.split(
      '|',
    ),
  );
  const dialect = fc.constantFrom('vue' as const, 'svelte' as const, 'astro' as const, 'angular' as const);
  fc.assert(
    fc.property(fc.array(piece, { maxLength: 30 }), dialect, (pieces, kind) => {
      const source = withTemplates(parse(`<template>${pieces.join('')}`, kind));
      expect(source.lineOf(source.tree.end)).toBeLessThanOrEqual(source.lines + 1);
    }),
    { numRuns: 200, seed: 1 },
  );
});
