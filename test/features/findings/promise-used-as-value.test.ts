import { testCases } from './cases';

testCases('promise-used-as-value', {
  firm: {
    "an array's method on the chain of an async function": `
      async function query() { return { rows: [] }; }
      export const ids = () => query().then((result) => result.rows).map((row) => row.id); // !`,
    'a declared promise in a condition': {
      'main.ts': `
        export function guard(allowed: boolean, id: string) {
          return allowed && exists(id) ? 1 : 0; // !
        }
        function exists(id: string): Promise<boolean> {
          return store.has(id);
        }
        declare const store: any;`,
    },
    'a permission check that is never awaited': `
      async function isAdmin(db, id) {
        return (await db.role(id)) === 'admin';
      }
      export function remove(db, id) {
        if (!isAdmin(db, id)) throw new Error('Forbidden'); // !
        return db.remove(id);
      }`,
    'an async member of a CommonJS namespace in another file': {
      'groups.js': `
        const Groups = module.exports;
        Groups.exists = async function (db, name) {
          return db.has(name);
        };`,
      'main.js': `
        const groups = require('./groups');
        module.exports = async function join(db, name) {
          const exists = groups.exists(db, name); // !
          if (!exists) return null;
          return db.add(name);
        };`,
    },
    'a field read from the promise': `
      const loadUser = async (db, id) => db.users.get(id);
      export async function greet(db, id) {
        const user = loadUser(db, id); // !
        return 'Hello ' + user.name;
      }`,
    'an await that binds to the member, not the call': `
      async function list(db) {
        return db.all();
      }
      export async function count(db) {
        return await list(db).length; // !
      }`,
    'a method of the same class, compared': `
      export class Quota {
        async used() {
          return this.store.count();
        }
        allows(limit) {
          return this.used() < limit; // !
        }
      }`,
    'a response body that is never awaited': `
      export async function names(url) {
        const response = await fetch(url);
        const body = response.json(); // !
        return body.items;
      }`,
    'a promise taken apart': `
      async function settings(db) {
        return db.settings();
      }
      export async function theme(db) {
        const { colour } = settings(db); // !
        return colour;
      }`,
    'a call of fs.promises': `
      import fs from 'node:fs/promises';
      export async function lines(file) {
        return fs.readFile(file, 'utf8').split(','); // !
      }`,
  },
  unproven: {
    'an optional call, which may give no promise': `
      async function save() {}
      const jobs = { save };
      export function start(wanted) {
        return jobs.save?.() ? 'started' : wanted;
      }`,
  },
  harmless: {
    'a promise that is scheduled in passing, and one with another as its fallback': `
      async function search(term) { return [term]; }
      let batch;
      export const add = (flush) => (batch ??= Promise.resolve().then(flush) && []);
      export const results = (wrap, term) => wrap(search(term) ?? Promise.resolve([]));`,
    "a method of a package's own promises": `
      import Bluebird from 'bluebird';
      export const ids = (query) => Bluebird.resolve(query).then((result) => result.rows).map((row) => row.id);`,
    'a function that is called at once behind `!`': `
      !(async () => {
        await Promise.resolve();
      })().catch(console.error);`,
    'a query builder, and a relation of a lazy query': `
      import mongoose from 'mongoose';
      import { PrismaClient } from '@prisma/client';
      const User = mongoose.model('User');
      const db = new PrismaClient();
      export const name = async (id) => (await User.findById(id).lean())?.name;
      export const posts = async (id) => await db.user.findUnique({ where: { id } }).posts();`,
    'a query that is awaited at the end of its chain': `
      import db from 'database';
      export async function users() {
        await db.select('a');
        return await db.select('b').where('c');
      }`,
    'a promise that is stored and awaited later': `
      const load = async (db, id) => db.get(id);
      export async function pair(db) {
        const first = load(db, 1);
        const second = load(db, 2);
        return [(await first).name, (await second).name];
      }`,
    'promises given to a combinator': `
      const load = async (db, id) => db.get(id);
      export const both = (db) => Promise.all([load(db, 1), load(db, 2)]).then(([a, b]) => a.size + b.size);`,
    'a callee that awaits its argument': `
      const load = async (db) => db.get();
      async function sizeOf(pending) {
        const value = await pending;
        return value.size;
      }
      export const size = (db) => sizeOf(load(db));`,
    'a test for a request in flight': `
      const refresh = async (api) => api.token();
      let pending;
      export function token(api) {
        if (!pending) pending = refresh(api).finally(() => (pending = undefined));
        return pending;
      }`,
    'a promise compared with the latest one': `
      const search = async (api, text) => api.search(text);
      let latest;
      export async function suggest(api, text) {
        const mine = search(api, text);
        latest = mine;
        const results = await mine;
        return latest === mine ? results : [];
      }`,
    'a promise that is given a cancel method': `
      const run = async (job) => job.run();
      export function start(job) {
        const running = run(job);
        running.cancel = () => job.stop();
        return running;
      }`,
    'a result that may or may not be a promise': `
      const hook = async (plugin) => plugin.run();
      export function call(plugin, done) {
        const result = hook(plugin);
        if (result && typeof result.then === 'function') result.then(done, done);
        else done();
      }`,
    'a variable that is replaced by its own value': `
      const load = async (db) => db.get();
      export async function name(db) {
        let user = load(db);
        user = await user;
        return user.name;
      }`,
    'a synchronous namesake': {
      'remote.js': `
        export async function exists(api, key) { return api.head(key); }`,
      'local.js': `
        export function exists(map, key) { return map.has(key); }`,
      'main.js': `
        import { exists } from './local.js';
        export const state = (map) => (exists(map, 'a') ? 'old' : 'new');`,
    },
  },
});
