import { testCases } from './cases';

testCases('use-before-initialisation', {
  firm: {
    'a constant read above its declaration': `
      export function price(order) {
        const total = order.net + tax; // !
        const tax = order.net * 0.2;
        return total;
      }`,
    'a class used above its declaration': `
      export const store = new Store(); // !
      class Store {}`,
    'a declaration that shadows what it reads': `
      const path = require('path');
      module.exports = function locate(name) {
        const path = path.join('data', name); // !
        return path;
      };`,
    'a dependency list that names a later callback': `
      import { useEffect, useCallback } from 'react';
      export function useRows(api) {
        useEffect(() => {
          load();
        }, [load]); // !
        const load = useCallback(() => api.rows(), [api]);
      }`,
    'a var function called before it is assigned': `
      module.exports = function start() {
        setup(); // !
        var setup = function () {};
      };`,
  },
  harmless: {
    'a derived value, which is computed when it is read': {
      'List.svelte': `<script>
      let { rows } = $props();
      const shown = $derived(rows.filter((row) => row.name.includes(term)));
      let term = $state('');
      </script>`,
    },
    "a lazy library's flatMap": `
      import * as core from 'core';
      export const loop = core.flatMap(core.read(), () => loop);`,
    'a function that runs after the declaration': `
      export function area(radius) {
        return PI * radius * radius;
      }
      const PI = 3.14;`,
    'a timer that clears itself': `
      export function once(work) {
        const timer = setInterval(() => {
          clearInterval(timer);
          work();
        }, 10);
      }`,
    'a hoisted function': `
      export const answer = compute();
      function compute() { return 42; }`,
    'an instance field that names a later constant': `
      export class Client {
        retries = DEFAULT_RETRIES;
      }
      const DEFAULT_RETRIES = 3;`,
    'types and export lists above the declaration': {
      'main.ts': `
        export { Store };
        export let current: Store | undefined;
        export type Defaults = typeof defaults;
        const defaults = { size: 1 };
        class Store {}`,
    },
    'a var kept from the round before': `
      export function steps(values) {
        for (const value of values) {
          if (previous) console.log(value - previous);
          var previous = value;
        }
      }`,
    'the namespace idiom': `
      var App = App || {};
      App.version = 1;`,
  },
});
