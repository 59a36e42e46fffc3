import { testCases } from './cases';

testCases('use-then-check', {
  firm: {
    'a lookup that is read before its test': `
      export async function rename(db, id, name) {
        const user = await db.findUser(id);
        const before = user.name; // !
        if (!user) throw new Error('No such user');
        return db.rename(before, name);
      }`,
  },
  contradictions: {
    'an entry that was looked for first': `
      const entries = new Map();
      export function read(key) {
        if (!entries.has(key)) return null;
        const entry = entries.get(key);
        if (entry.expires < Date.now()) return null; // !
        return entry && entry.value;
      }`,
    'a test of a search that throws when it finds nothing': {
      'db.ts': `
      import { PrismaClient } from '@prisma/client';
      export const db = new PrismaClient();`,
      'main.ts': `
      import { db } from './db';
      export async function roleOf(id: string) {
        const member = await db.member.findUniqueOrThrow({ where: { id } });
        const { role } = member; // !
        if (!member) throw new Error('No such member');
        return role;
      }`,
    },
    'a log line above the guard': `
      export function close(session) {
        console.log('closing', session.id); // !
        if (!session) return;
        session.end();
      }`,
    'destructuring above the guard': `
      export function show(cache, key) {
        const entry = cache.get(key);
        const { title, body } = entry; // !
        if (entry == null) return 'missing';
        return title + body;
      }`,
  },
  harmless: {
    'a write between the use and the test': `
      export function depth(node) {
        let count = 0;
        for (;;) {
          node = node.parent;
          if (!node) return count;
          count++;
        }
      }`,
    'a loop over the keys of the value': `
      export function copy(source, target) {
        for (const key in source) target[key] = source[key];
        if (!source) return null;
        return target;
      }`,
    'a use inside a catching try': `
      export function describe(user) {
        try {
          console.log(user.name);
        } catch {
          console.log('anonymous');
        }
        if (!user) return null;
        return user.id;
      }`,
    'a field that an await may change': `
      export class Link {
        async send(data) {
          this.socket.cork();
          await this.encode(data);
          if (!this.socket) return;
          this.socket.write(data);
        }
        async encode(data) { return data; }
      }`,
    'a lone defensive optional chain': `
      export function card(user) {
        const name = user.name;
        return name + user?.title;
      }`,
    'a use on another branch': `
      export function label(item, loaded) {
        if (loaded) return item.name;
        if (!item) return 'none';
        return 'loading';
      }`,
  },
  unproven: {
    'a test for the empty string': `
      export function initial(name) {
        const size = name.length;
        if (!name) return '';
        return name[0] + size;
      }`,
  },
});
