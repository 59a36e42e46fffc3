import { testCases } from './cases';

testCases('check-then-use', {
  firm: {
    'a branch for missing or empty text that does not leave': `
      export function idsOf(query) {
        if (query.ids === undefined || query.ids === '') console.error('No ids');
        return query.ids.split(','); // !
      }`,
    'a guard that does not leave, after a call whose name only sounds final': `
      export function leave(player) {
        document.exitPictureInPicture();
        if (player == null) console.info('no player');
        player.pause(); // !
      }`,
    'the result of a search, which one line tests and the next does not': `
      export function price(plans, id) {
        const plan = plans.find((each) => each.id === id);
        if (plan) console.log(plan.name);
        return plan.price; // !
      }`,
    'a guard that logs and does not return': `
      export function send(socket, data) {
        if (!socket) {
          console.warn('not connected');
        }
        socket.write(data); // !
      }`,
    'a 404 without a return': `
      export async function show(req, res, db) {
        const post = await db.find(req.params.id);
        if (!post) res.status(404);
        res.json({ title: post.title }); // !
      }`,
    '&& where || was meant': `
      export function isBlank(list) {
        return !list && list.items.size === 0; // !
      }`,
    '&& where || was meant, on the result of a call': `
      export function isBlank(source) {
        const list = source.read();
        return !list && list.length === 0; // !
      }`,
    'an error message that reads the missing value': `
      export function run(jobs, id) {
        const job = jobs.get(id);
        if (!job) throw new Error('No job ' + job.id); // !
        return job.run();
      }`,
    'a use in a synchronous array callback': `
      export function mine(user, posts) {
        if (!user) console.warn('no user');
        return posts.filter((post) => post.owner === user.id); // !
      }`,
    'a rejection that does not return': `
      export const nameOf = (user) =>
        new Promise((resolve, reject) => {
          if (!user) reject(new Error('no user'));
          console.log(user.name); // !
        });`,
  },
  leads: {
    '|| where && was meant': `
      export function hasName(user) {
        return user !== null || user.name !== ''; // !
      }`,
  },
  contradictions: {
    'two branches that both rely on the value': `
      export function watch(feed, draw) {
        if (feed.ready) {
          draw();
          feed.ready.listen(draw);
        } else {
          feed.ready.listen(draw); // !
        }
      }`,
    'a test of what a function always gives': {
      'main.ts': `
      const settings = (): { theme: string } => ({ theme: 'dark' });
      export function describe() {
        const current = settings();
        if (!current) console.warn('no settings');
        return current.theme; // !
      }`,
    },
    'a branch for a parameter whose type is never missing': {
      'main.ts': `
      export function send(socket: Socket) {
        if (!socket) console.warn('not connected');
        socket.flush(); // !
      }`,
    },
    'a line that was left outside the guard': `
      export function stop(player) {
        if (player) {
          player.pause();
        }
        player.currentTime = 0; // !
      }`,
    'a stand-in for missing options that one line forgets': `
      export function list(options) {
        const size = (options || {}).size;
        return [size, options.reverse]; // !
      }`,
  },
  harmless: {
    'a global, an import and an entry of a module that a call elsewhere fills in': {
      'setup.js': `
      export let pool;
      export const entries = {};
      export function fill(key) { pool = new Map(); entries[key] = new Set(); window.player = {}; }`,
      'main.js': `
      import { entries, fill, pool } from './setup.js';
      export function use(key) {
        if (!window.player) fill(key);
        window.player.play();
        if (!pool) fill(key);
        pool.clear();
        if (!entries[key]) fill(key);
        entries[key].clear();
      }`,
    },
    'a guard inside the argument of a predicate': `
      export const count = (cart) => (Number.isInteger(cart && cart.size) ? cart.size : 0);`,
    'a copy whose original is tested': `
      export function tags(post, draft) {
        const list = post.tags;
        if (!draft && !list) console.log('untagged');
        if (!post.tags) throw new Error('tags are required');
        return Object.keys(list);
      }`,
    'a loop over the keys of a stand-in, kept in a constant': `
      export function sum(sheet) {
        const cells = Object.keys(sheet.cells || {});
        let total = 0;
        for (const cell of cells) total += sheet.cells[cell].value;
        return total;
      }`,
    'a stand-in whose member decides about the use': `
      export const now = (host) => ((host.clock || {}).now ? host.clock.now() : 0);`,
    "a compiler's optional chain, a loop over a stand-in, and a framework's error": `
      import { error } from '@sveltejs/kit';
      export function signalOf(options) {
        if ((options === null || options === undefined ? undefined : options.signal) != null) return options.signal;
      }
      export function each(table, use) {
        for (const key of Object.keys(table ?? {})) use(table[key]);
      }
      export function load(page) {
        if (!page) error(404);
        return page.title;
      }`,
    'a default given in the missing branch': `
      export function connect(options) {
        if (!options) options = {};
        return options.port;
      }`,
    'a list that is made on first use': `
      export function add(groups, key, item) {
        if (!groups[key]) groups[key] = [];
        groups[key].push(item);
      }`,
    'a field that a call fills in': `
      export class Pool {
        open() { this.client = { query: (sql) => sql }; }
        query(sql) {
          if (!this.client) this.open();
          return this.client.query(sql);
        }
      }`,
    'no error, so there is a result': `
      export function size(fs, file, done) {
        fs.stat(file, (error, stats) => {
          if (error && !stats) return done(error);
          done(null, stats.size);
        });
      }`,
    'a module variable that a call fills in': `
      let table;
      function build() { table = new Map(); }
      export function lookup(key) {
        if (!table) build();
        return table.get(key);
      }`,
    'errors that are collected, then thrown': `
      export function validate(order) {
        const errors = [];
        if (!order.customer) errors.push('customer is required');
        if (errors.length > 0) throw new Error(errors.join());
        return order.customer.id;
      }`,
    'a use in a callback that runs only when there is a value': `
      export function rows(table) {
        const keys = table ? Object.keys(table) : [];
        return keys.map((key) => table[key]);
      }`,
  },
  unproven: {
    'a branch for the empty text that a call gives': `
      export function shown(field) {
        const text = field.read();
        return text ? text.toUpperCase() : text.padEnd(8, '.');
      }`,
    'a test for the empty string': `
      export function words(text) {
        if (!text) console.warn('empty text');
        return text.split(' ');
      }`,
  },
});
