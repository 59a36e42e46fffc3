import { testCases } from './cases';

testCases('undefined-name', {
  firm: {
    'in a file with an optional private member, which only TypeScript forbids': `
      export class Tank {
        #level = 0;
        static levelOf = (tank) => tank?.#level ?? fallback; // !
      }`,
    "an element's id, in a module": {
      'index.html': '<ul id="people"></ul>',
      'main.js': "import 'styles/reset.css';\nexport const count = () => people.length; // !",
    },
    'a name that only a module of a page is called by': {
      'index.html': '<script type="module" src="/src/store.js"></script>',
      'main.js': 'export const size = () => store.size; // !',
    },
    'a misspelt local': `
      export function total(items) {
        const subTotal = items.reduce((sum, item) => sum + item.price, 0);
        return subtotal * 1.2; // !
      }`,
    'a parameter that only a sibling function has': `
      const log = require('debug')('app');
      exports.open = (socket) => socket.resume();
      exports.close = () => {
        log('closing');
        socket.end(); // !
      };`,
    'a catch block that names another error than it caught': `
      export async function save(store, row) {
        try {
          await store.put(row);
        } catch (e) {
          console.error(err.message); // !
        }
      }`,
    'a constant read outside its block': `
      export function label(user) {
        if (user.admin) {
          const prefix = 'Admin';
          console.log(prefix);
        }
        return prefix + user.name; // !
      }`,
    'a Node module that was never required': `
      const fs = require('fs');
      module.exports = (dir) => fs.readFileSync(path.join(dir, 'index.html')); // !`,
    'a component that was never imported': {
      'page.jsx': `
        import { Header } from 'ui';
        export const Page = () => (
          <Header>
            <Spinner /> {/* ! */}
          </Header>
        );`,
    },
    'a shorthand property left behind by a rename': `
      export function toRow({ userId, name }) {
        return { id, name }; // !
      }`,
  },
  leads: {
    'a class of another script tag, in a variable that is named after it': `
      const chart = new Chart(document.body); // !
      let editor;
      addEventListener('load', () => {
        editor = Editor.create(chart); // !
      });`,
    'a forgotten declaration, which every call then shares': `
      const { sign } = require('node:crypto');
      exports.login = async (user) => {
        token = await user.token(); // !
        return sign(token);
      };`,
  },
  unproven: {
    "a name of a page's inline script, and a library of several words": {
      'index.html': '<script src="vendor/time-ago.min.js"></script><script>function setTheme(name) {}</script>',
      'main.js': 'export const show = (date) => setTheme(timeAgo(date));',
    },
    "an element's id, in a page's script": {
      'index.html': '<ul id="people"></ul>',
      'main.js': 'function fill() { const people = []; return people; }\nfunction hide() { people.hidden = true; }',
    },
    'a package that is loaded for its global': `
      import 'plugs/dist/plug.js';
      export const load = (url) => Plug.import(url);`,
    'the many names that a package installs': `
      const shell = require('toolbox');
      shell.install();
      exports.report = (text) => [bold(text), red(text), green(text), die(text)];`,
    'a library that a page loads with a script tag': {
      'index.html': '<script defer\n  src="https://cdn.example/npm/lunr@2/lunr.min.js"></script>',
      'main.js': 'export const index = (fill) => lunr(fill);',
    },
  },
  harmless: {
    'the runes and test globals that a manifest brings': {
      'package.json': `
        { "devDependencies": { "svelte": "^5.0.0", "vitest": "^3.0.0" } }`,
      'box.svelte.ts': `
        export class Box { size = $state(0); }`,
      'box.test.ts': `
        import { readFileSync } from 'node:fs';
        test('reads', () => expectTypeOf(readFileSync).toBeFunction());`,
    },
    'an alias of a type': { 'main.ts': 'import Signals = NodeJS.Signals;\nexport const stop: Signals = "SIGINT";' },
    'a typeof probe': `
      export const runtime = typeof Quark !== 'undefined' ? Quark.version : 'none';`,
    'an ambient declaration in another file': {
      'globals.d.ts': `
        declare const analytics: { track(event: string): void };`,
      'main.ts': `
        export const start = () => analytics.track('start');`,
    },
    'a globals comment': `
      /* global grecaptcha */
      export const token = () => grecaptcha.getResponse();`,
    'bundler constants': `
      export const banner = __DEV__ ? 'development' : __APP_VERSION__;`,
    'a global that another file creates': {
      'boot.js': `
        globalThis.registry = new Map();`,
      'main.js': `
        export const size = () => registry.size;`,
    },
    'a name that many files read': {
      'a.js': `
        export const a = () => Shop.cart;`,
      'b.js': `
        export const b = () => Shop.user;`,
      'c.js': `
        export const c = () => Shop.locale;`,
    },
    'a function of another browser script': {
      'helpers.js': `
        function formatPrice(cents) { return cents / 100; }`,
      'page.js': `
        document.title = formatPrice(100);`,
    },
    'hoisted declarations and newer runtime globals': `
      export function copy(value) {
        if (value) var result = clone(value);
        return result;
        function clone(it) { return structuredClone(it, AbortSignal.timeout(1), new WeakRef(it), reportError); }
      }`,
    'the globals of a service worker': `
      export function install() {
        self.addEventListener('activate', (event) => event.waitUntil(clients.claim()));
        return caches.open('v1');
      }`,
    'the compiler macros and stores of components': {
      'card.vue': `
        <script setup>
        const props = defineProps(['title']);
        defineExpose({ props });
        </script>`,
      'count.svelte': `
        <script>
        import { count } from 'stores';
        let step = $state(1);
        $: doubled = $count * step;
        console.log(doubled);
        </script>`,
    },
  },
});
