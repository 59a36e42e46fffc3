import { testCases } from './cases';

testCases('nullable-project-result', {
  firm: {
    'a written type that allows null': {
      'main.ts': `
      import { registry } from 'plugins';
      const pluginOf = (id: string): Promise<{ title: string } | undefined> => registry.load(id);
      export const titleOf = async (id: string) => (await pluginOf(id)).title; // !`,
    },
    'a failure that a handler only logs, and a pattern that takes the result apart': `
      const client = { session: () => fetch('/session').then((reply) => reply.json()).catch((error) => { console.warn(error); }) };
      export const start = (show) => client.session().then(({ name }) => show(name)); // !`,
    'a search behind two functions that hand it on': `
      function scan(rows, id) {
        for (const row of rows) if (row.id === id) return row;
      }
      const inner = (rows, id) => scan(rows, id);
      function outer(rows, id) { return rows.length > 9 ? outer(rows.slice(1), id) : inner(rows, id); }
      export const nameOf = (rows, id) => outer(rows, id).name; // !`,
    'a finder that returns null': `
      function findUser(users, id) {
        for (const user of users) if (user.id === id) return user;
        return null;
      }
      export const emailOf = (users, id) => findUser(users, id).email; // !`,
    'an async function in another file': {
      'sessions.js': `
        export async function readSession(store, id) {
          const text = await store.get(id);
          if (!text) return null;
          return JSON.parse(text);
        }`,
      'main.js': `
        import { readSession } from './sessions.js';
        export async function userOf(store, id) {
          const session = await readSession(store, id);
          return session.user; // !
        }`,
    },
    'a bare return, and a caller that takes the result apart': `
      function parseRange(header) {
        const match = /(\\d+)-(\\d+)/.exec(header);
        if (!match) return;
        return { start: +match[1], end: +match[2] };
      }
      export function size(header) {
        const { start, end } = parseRange(header); // !
        return end - start;
      }`,
    'a function that forgets to return': `
      function connect(driver) {
        driver.open();
      }
      export const ping = (driver) => connect(driver).ping(); // !`,
  },
  leads: {
    'a bare table lookup': `
      const plans = {};
      export function register(plan) { plans[plan.id] = plan; }
      function planOf(id) {
        return plans[id];
      }
      export const priceOf = (id) => planOf(id).price; // !`,
  },
  harmless: {
    'a result that is asserted where it is handed on': {
      'main.ts': `
        declare const db: { load(id: string): Promise<Team | null> };
        async function teamOf(id: string) {
          const team = await db.load(id);
          if (!team) return null;
          return team;
        }
        const nameOf = (team: Team) => team.name;
        export async function title(id: string) {
          const team = await teamOf(id);
          return nameOf(team!);
        }`,
    },
    'a throwing variant': `
      function find(users, id) {
        for (const user of users) if (user.id === id) return user;
        return null;
      }
      function require(users, id) {
        const user = find(users, id);
        if (!user) throw new Error('No such user');
        return user;
      }
      export const emailOf = (users, id) => require(users, id).email;`,
    'a base method that subclasses fill in': `
      export class Shape {
        bounds() {}
        width() { return this.bounds().width; }
      }
      export class Square extends Shape {
        bounds() { return { width: 1 }; }
      }`,
  },
  unproven: {
    'a function with a callback that was made to give a promise': {
      'store.js': `exports.list = function (owner, done) { pool.query(owner, done); };\nconst pool = require('pool');`,
      'main.js': `
      const { promisify } = require('node:util');
      const list = promisify(require('./store').list);
      exports.count = async (owner) => (await list(owner)).length;
      exports.first = (owner) => list(owner).then((rows) => rows[0]);`,
    },
    'a search that is given nothing to look for': `
      const sites = new Map();
      function siteOf(name) {
        if (!name) return { url: '/' };
        const site = sites.get(name);
        if (!site) return null;
        return site;
      }
      export const home = () => siteOf().url;`,
    'a switch with a loop in one of its cases': `
      function hostOf(mode, hosts) {
        switch (mode) {
          case 'fixed':
            return 'localhost';
          case 'any':
            for (const host of hosts) if (host.up) return host.name;
            return 'fallback';
        }
      }
      export const isLocal = (mode, hosts) => hostOf(mode, hosts).startsWith('local');`,
    'a use in a callback that a try stands around': `
      function decode(part, decoder) {
        try {
          return decoder.decode(part);
        } catch {
          return undefined;
        }
      }
      export function read(reader, decoder, report) {
        try {
          reader.each((part) => report(decode(part, decoder).status));
        } catch (error) {
          report(error);
        }
      }`,
    'a cautious exit after a call that looks for nothing': `
      const allJobs = async () => [{ due: true }];
      async function dueJobs() {
        const jobs = await allJobs();
        if (!jobs) return;
        return jobs.filter((job) => job.due);
      }
      export async function count() {
        const due = await dueJobs();
        return due.length;
      }`,
    'a key that another function has shown to be there': `
      export class Shelf {
        stateOf(code) { return code in this.books ? 'here' : 'out'; }
        book(code) { return this.books.hasOwnProperty(code) ? this.books[code] : null; }
        pages(code) {
          const state = this.stateOf(code);
          return state === 'here' ? this.book(code).pages : 0;
        }
      }`,
    'a constant key that is registered at start-up': `
      const themes = new Map([['day', {}]]);
      function theme(name) {
        const found = themes.get(name);
        if (!found) return;
        return { ...found };
      }
      const DEFAULT = 'day';
      export const colour = () => theme(DEFAULT).colour;`,
    'nothing only in a state that the caller knows': `
      class Track {
        words() {
          if (this.title == null) return undefined;
          return this.title.split(' ');
        }
      }
      export const count = () => new Track('a b').words().length;`,
    'a key from the same collection, and a constructor without new': `
      function Command(input) {
        if (!(this instanceof Command)) return new Command(input);
        this.input = input;
      }
      export class Schema {
        path(name) {
          if (!this.paths[name]) return undefined;
          return this.paths[name];
        }
        run(input) {
          for (const name of Object.keys(this.paths)) this.path(name).check(Command(input).input);
        }
      }`,
    'a method with overloads': {
      'main.ts': `
      export class Store {
        load(id: Id, sure: true): Row;
        load(id: Id): Row | null;
        load(id: Id, sure?: true) {
          if (this.closed) return null;
          return { id, sure };
        }
        idOf(id: Id) {
          return this.load(id, true).id;
        }
      }`,
    },
    'a cast in a comment, an index out of range and a method to override': `
      export class Mesh {
        find(name) {
          if (this.closed) return null;
          return { name };
        }
        boxAt(index) {
          if (index >= this.count) return null;
          return { index };
        }
        point() {
          console.warn('Not implemented.');
        }
        describe(name, index) {
          return [/** @type {Part} */ (this.find(name)).name, this.boxAt(index).index, this.point().x];
        }
      }`,
    'nothing only from a function that another passes on': `
      const cache = new Map();
      function read(key) {
        if (cache.size === 0 && key) return null;
        return { key };
      }
      const readAll = () => read();
      export const keyOf = () => readAll().key;`,
    'nothing only for a kind of name that the caller does not give': `
      const RUNNERS = { filter: (data) => data };
      function fire(hook, data) {
        const kind = hook.split(':')[0];
        if (!RUNNERS[kind]) return;
        return RUNNERS[kind](data);
      }
      export const title = (page) => fire('filter:' + page.name, page).title;`,
    "a null branch that this call's arguments rule out": `
      function parse(text) {
        if (!text) return null;
        return { parts: text.split('.') };
      }
      export const parts = parse('1.2.3').parts;`,
    'an argument that the caller has tested': `
      function parse(text) {
        if (!text) return null;
        return { parts: text.split('.') };
      }
      export function major(version) {
        if (!version) return 0;
        return parse(version).parts[0];
      }`,
    'an existence test just before': `
      const users = new Map();
      const hasUser = (id) => users.has(id);
      function getUser(id) {
        if (!users.has(id)) return null;
        return users.get(id);
      }
      export const nameOf = (id) => (hasUser(id) ? getUser(id).name : '');`,
    'a getter and setter in one': `
      function config(store, value) {
        if (value !== undefined) {
          store.config = value;
          return;
        }
        return store.config || {};
      }
      export const port = (store) => config(store).port;`,
  },
});
