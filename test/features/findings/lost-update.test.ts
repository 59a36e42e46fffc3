import { testCases } from './cases';

testCases('lost-update', {
  firm: {
    'a comment that speaks of a lock': `
      let total = 0;
      export async function add(load) {
        // no lock here yet
        total += await load(); // !
      }`,
    '+= with an await on its right, run side by side': `
      export async function totalSize(store, keys) {
        let total = 0;
        await Promise.all(
          keys.map(async (key) => {
            total += await store.size(key); // !
          }),
        );
        return total;
      }`,
    "a module's counter": `
      let visits = 0;
      export async function visit(log) {
        const seen = visits;
        await log.write(seen);
        visits = seen + 1; // !
      }`,
  },
  leads: {
    'a balance read before an await and written after it': `
      export class Account {
        constructor() { this.balance = 0; }
        async deposit(ledger, amount) {
          const before = this.balance;
          await ledger.record(amount);
          this.balance = before + amount; // !
        }
      }`,
  },
  unproven: {
    'work that is handed to something that may be a lock': `
      let total = 0;
      export const add = (gate, load) => gate.run(async () => (total += await load()));`,
  },
  harmless: {
    'a value that is built on the present state': `
      let current = { url: '/' };
      export async function reload(load) {
        const page = await load(current.url);
        current = { ...page, url: current.url };
      }`,
    'a local total in a loop': `
      export async function totalSize(store, keys) {
        let total = 0;
        for (const key of keys) total += await store.size(key);
        return total;
      }`,
    'a read that follows the await': `
      export class Account {
        async deposit(ledger, amount) {
          await ledger.record(amount);
          this.balance = this.balance + amount;
        }
      }`,
    'a value that is saved and put back': `
      export class Printer {
        async quietly(work) {
          const level = this.level;
          this.level = 'silent';
          await work();
          this.level = level;
        }
      }`,
  },
});
