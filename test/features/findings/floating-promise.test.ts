import { testCases } from './cases';

testCases('floating-promise', {
  firm: {
    'a promise that one of two callers does not catch': {
      'store.js': `
        export async function remove(url) {
          try {
            return fetch(url); // !
          } catch {
            return { removed: false };
          }
        }`,
      'main.js': `
        import { remove } from './store.js';
        export const quietly = (url) => remove(url).catch(() => null);
        export const loudly = async (url) => (await remove(url)).removed;`,
    },
    'a query of a local model that is used again': `
      import mongoose from 'mongoose';
      export async function close(id) {
        const Order = mongoose.model('Order');
        Order.updateOne({ id }, { open: false }); // !
        return await Order.find();
      }`,
    'a query of a shared client that nothing awaits': {
      'db.js': `
        import { PrismaClient } from '@prisma/client';
        export const store = new PrismaClient();`,
      'main.js': `
        import { store } from './db.js';
        export function touch(id) {
          store.user.update({ where: { id }, data: {} }); // !
        }`,
    },
    'a promise returned past the catch that was written for it': `
      async function post(http, body) {
        await http.post(body);
      }
      export async function notify(http, event) {
        try {
          const body = JSON.stringify(event);
          return post(http, body); // !
        } catch (error) {
          throw new Error('Could not notify', { cause: error });
        }
      }`,
    'a call that escapes the try around it': `
      async function charge(gateway, order) {
        await gateway.charge(order.total);
      }
      export async function checkout(gateway, order) {
        try {
          charge(gateway, order); // !
        } catch (error) {
          return { paid: false, error };
        }
        return { paid: true };
      }`,
  },
  leads: {
    'a chain on a callee that cannot be read': `
      import archive from 'archive';
      export function send(url) {
        archive.save(url).then(() => console.log('sent')); // !
      }`,
    'a write that is not awaited before it is read': {
      'store.js': `
        export async function save(db, user) {
          await db.put(user.id, user);
        }`,
      'main.js': `
        import { save } from './store.js';
        export async function register(db, user) {
          save(db, user); // !
          return db.get(user.id);
        }`,
    },
    'a method of the same class': `
      export class Importer {
        async flush() {
          await this.db.write(this.rows);
        }
        async finish() {
          this.flush(); // !
          await this.db.close();
        }
      }`,
    'a promise returned from a try without await': `
      async function load(api) {
        return await api.get();
      }
      export async function loadOrNothing(api) {
        try {
          return load(api); // !
        } catch {
          return null;
        }
      }`,
    'a chain with no catch': `
      export function show(view) {
        fetch('/status').then((response) => view.show(response.status)); // !
      }`,
  },
  harmless: {
    'a callee that only returns a response': {
      'main.ts': `
      import type { Context } from 'hono';
      async function refuse(context: Context) { return context.json({}, 403); }
      export async function handle(context: Context) {
        try { return refuse(context); } catch { return undefined; }
      }`,
    },
    'a stored query that is refined and then run': `
      import mongoose from 'mongoose';
      const Order = mongoose.model('Order');
      export async function list(size) {
        const query = Order.find();
        if (size) query.skip(size).limit(size);
        return await query;
      }`,
    "the project's own update": {
      'db.js': `
        export const store = { user: { update(row) { return row; } } };`,
      'main.js': `
        import { store } from './db.js';
        export function touch(id) {
          store.user.update({ id });
        }`,
    },
    'a synchronous function that is needlessly awaited elsewhere': `
      import fs from 'node:fs';
      export async function swap(a, b) {
        await fs.renameSync(a, b);
        fs.renameSync(b, a);
      }`,
    void: `
      const warm = async (cache) => { await cache.fill(); };
      export async function start(cache) {
        void warm(cache);
      }`,
    'an attached catch': `
      const warm = async (cache) => { await cache.fill(); };
      export async function start(cache) {
        warm(cache).catch(console.error);
      }`,
    'a callee that catches everything': `
      async function warm(cache) {
        try {
          await cache.fill();
        } catch (error) {
          console.error(error);
        }
      }
      export async function start(cache) {
        warm(cache);
      }`,
    'a promise returned from a try that only has a finally': `
      const load = async (api) => await api.get();
      export function counted(api, stats) {
        try {
          return load(api);
        } finally {
          stats.calls++;
        }
      }`,
  },
  unproven: {
    'a promise that every caller catches': {
      'store.js': `
        export async function remove(url) {
          try {
            return fetch(url);
          } catch {
            return { removed: false };
          }
        }`,
      'main.js': `
        import * as store from './store.js';
        export const quietly = (url) => store.remove(url).catch(() => null);
        export async function carefully(url) {
          try {
            return await store
              .remove(url);
          } catch {
            return null;
          }
        }`,
    },
    'a promise that the only caller, in the same file, catches': `
      async function remove(url) {
        try {
          return fetch(url);
        } catch {
          return { removed: false };
        }
      }
      export const quietly = (url) => remove(url).catch(() => null);`,
    'a catch that is empty, and one that only reports': `
      import { journal } from 'journal';
      async function sync(remote) { await remote.upload(); }
      export function quietly(remote) {
        try { sync(remote); } catch {}
      }
      export function loudly(remote) {
        try { sync(remote); } catch (error) { journal.note('sync', error); }
      }`,
    'a catch that only passes the error on': `
      export async function load(url) {
        try {
          return fetch(url);
        } catch (error) {
          console.error(error);
          throw error;
        }
      }`,
    'background work beside other work that the try is for': `
      async function refresh(cache) { await cache.fill(); }
      export async function read(cache, key) {
        try {
          const value = await cache.get(key);
          refresh(cache);
          return value;
        } catch {
          return null;
        }
      }`,
  },
});
