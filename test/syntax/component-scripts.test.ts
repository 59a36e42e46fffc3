import fc from 'fast-check';
import { expect, test } from 'vitest';
import { componentScripts } from '../../engine/syntax/component-scripts';
import { measure } from '../../engine/syntax/measure';
import { parse } from '../../engine/syntax/parse';

function functionsOf(text: string, dialect: any = 'vue') {
  const source = parse(text, dialect);
  expect(source.error).toBeUndefined();
  return measure(source).functions.map(({ name, line }) => `${name}:${line}`);
}

test('both blocks of a Vue file are read at their true lines', () => {
  const text = `<template>
  <p>{{ "<script>" }}</p>
  <!--
  <script>function commented() {}</script>
  -->
</template>
<script>function plain() {}</script>
<script setup lang="ts" generic="T extends Array<string>">
const typed = (a: T): T => a
</script>
<style>p { color: red }</style>`;
  expect(functionsOf(text)).toEqual(['plain:7', 'typed:9']);
});

test("a Svelte file's head and data scripts are not its code", () => {
  const text = `<script context="module">export function load() {}</script>
<svelte:head>
  <script>{@html x}</script>
</svelte:head>
<script type="application/ld+json">{"a": 1, "b": 2}</script>
<script lang='ts'>
  $: doubled = 2;
  function click(event: Event) {}
</script>`;
  expect(functionsOf(text, 'svelte')).toEqual(['load:1', 'click:8']);
});

test('a component on one line is read', () => {
  expect(functionsOf('<template><p/></template><script>function a() {}</script>')).toEqual(['a:1']);
});

test('a script that cannot be read is an error, not an empty file', () => {
  expect(parse('\n<script>\nlet a', 'vue').error).toEqual({
    line: 2,
    message: expect.stringContaining('never closed'),
  });
  expect(parse('<script lang="coffee">a = -> 1</script>', 'vue').error.message).toContain('coffee');
});

test('any text keeps its length and its lines', () => {
  const piece = fc.oneof(
    fc.constantFrom(
      '<script',
      '\n<script>',
      '</script>',
      '<!--',
      '-->',
      '"',
      "'",
      '>',
      '/',
      '\n',
      ' lang="ts"',
      '<svelte:head>',
    ),
    fc.string(),
  );
  const breaks = (text: string) => text.split('\n').map((line) => line.length);
  const property = fc.property(fc.array(piece, { maxLength: 40 }), (pieces) => {
    expect(breaks(componentScripts(pieces.join('')).text)).toEqual(breaks(pieces.join('')));
  });
  fc.assert(property, { seed: 1, numRuns: 2000 });
});
