import { testCases } from './cases';

testCases('unchecked-lookup', {
  leads: {
    'a place that was just emptied': `
      export function remove(options, index) {
        options.splice(index, 1);
        return options[index].value; // !
      }`,
    'the last item, a destructured first row, and an index that is given': `
      export const latest = (rows) => rows[rows.length - 1].id; // !
      export const valueAt = (rows, index) => rows[index].value; // !
      export async function nameOf(db, id) {
        const [row] = await db.query(id);
        return row.name; // !
      }`,
    'a first child with a cast': {
      'main.ts': `
        export const titleOf = (node: Element) => (node.children[0] as Heading).text; // !`,
    },
    'a list that is there and may be empty': `
      export function sender(message) {
        if (message.endpoints && message.endpoints[0].device) return true; // !
        return false;
      }`,
    'an entry of a map': `
      const sessions = new Map();
      export const open = (id, session) => sessions.set(id, session);
      export const touch = (id) => sessions.get(id).refresh(); // !`,
    'the first row of a query': `
      export async function nameOf(db, id) {
        const rows = await db.query('select name from users where id = ?', [id]);
        return rows[0].name; // !
      }`,
    'the first element that a filter leaves': `
      export const adminOf = (users) => users.filter((user) => user.admin)[0].name; // !`,
  },
  harmless: {
    'the rows of a result': `
      export async function ids(db) {
        const [rows] = await db.query('select id from users');
        return rows.map((row) => row.id);
      }`,
    'the last item of a tested list or of a split, and a pair': `
      export const latest = (rows) => (rows.length > 0 ? rows[rows.length - 1].id : 0);
      export function ending(name) {
        const parts = name.split('.');
        return parts[parts.length - 1].length;
      }
      export async function both(db) {
        const [rows, fields] = await db.query();
        return rows.length + fields.length;
      }`,
    'a key from the table itself': `
      const handlers = { ping: () => 'pong' };
      export const all = () => Object.keys(handlers).map((type) => handlers[type]());`,
    'a preceding has': `
      const sessions = new Map();
      export const touch = (id) => sessions.has(id) && sessions.get(id).refresh();`,
    'an entry that is made when it is missing': `
      export function group(rows) {
        const groups = new Map();
        for (const row of rows) {
          if (!groups.has(row.kind)) groups.set(row.kind, []);
          groups.get(row.kind).push(row);
        }
        return groups;
      }`,
    'a preceding length test': `
      export async function nameOf(db, id) {
        const rows = await db.query('select name from users where id = ?', [id]);
        if (rows.length === 0) return null;
        return rows[0].name;
      }`,
    'an index inside its bounds': `
      export function print(rows) {
        for (let i = 0; i < rows.length; i++) console.log(rows[i].id);
      }`,
    "a key whose type is the table's keys": {
      'main.ts': `
        const sizes = { small: { px: 8 }, large: { px: 16 } };
        export const pixels = (size: keyof typeof sizes) => sizes[size].px;`,
    },
  },
});
