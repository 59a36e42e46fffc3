import { testCases } from './cases';

testCases('async-array-callback', {
  firm: {
    'a predicate of another file, by name and through an arrow': {
      'stock.js': `
        export async function inStock(sku) { return (await fetch(sku)).ok; }`,
      'main.js': `
        import { inStock } from './stock.js';
        export const all = (skus) => skus.filter((sku) => inStock(sku)); // !
        export const any = (skus) => skus.some(inStock); // !`,
    },
    'filter, which keeps everything': `
      export function active(api, users) {
        return users.filter(async (user) => await api.isActive(user.id)); // !
      }`,
    'every, which is always true': `
      export function allowed(acl, paths) {
        return paths.every(async (path) => acl.check(path)); // !
      }`,
    'a named async predicate': `
      async function isStale(entry) {
        return (await entry.age()) > 60;
      }
      export const firstStale = (entries) => entries.find(isStale); // !`,
    'results collected by forEach and returned at once': `
      export async function sizes(store, keys) {
        const found = [];
        keys.forEach(async (key) => { // !
          found.push(await store.size(key));
        });
        return found;
      }`,
  },
  leads: {
    'forEach, before the work is reported as done': `
      export async function saveAll(db, rows) {
        rows.forEach(async (row) => { // !
          await db.save(row);
        });
        await db.close();
      }`,
  },
  harmless: {
    'map inside Promise.all': `
      export const saveAll = (db, rows) => Promise.all(rows.map(async (row) => db.save(row)));`,
    'a reduce that awaits its accumulator': `
      export const inTurn = (jobs) =>
        jobs.reduce(async (before, job) => {
          await before;
          await job();
        }, Promise.resolve());`,
    'a library whose filter waits': `
      import Bluebird from 'bluebird';
      export const active = (api, users) => Bluebird.filter(users, async (user) => api.isActive(user));`,
    'an awaited filter of a stream or a collection': `
      export async function active(api, cursor) {
        return await cursor.filter(async (user) => api.isActive(user)).toArray();
      }`,
    'an async callback that never awaits': `
      export function sum(rows) {
        let total = 0;
        rows.forEach(async (row) => {
          total += row.size;
        });
        return total;
      }`,
  },
  unproven: {
    'background work that catches its own errors': `
      export function notify(mailer, users) {
        users.forEach(async (user) => {
          try {
            await mailer.send(user);
          } catch (error) {
            console.error(error);
          }
        });
      }`,
  },
});
