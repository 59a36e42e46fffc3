import { testCases } from './cases';

testCases('check-then-use', {
  firm: {
    'a stand-in for missing options that one line forgets': `
      export function list(options) {
        const size = (options || {}).size;
        return [size, options.reverse]; // !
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
    'an error message that reads the missing value': `
      export function run(jobs, id) {
        const job = jobs.get(id);
        if (!job) throw new Error('No job ' + job.id); // !
        return job.run();
      }`,
    'a line that was left outside the guard': `
      export function stop(player) {
        if (player) {
          player.pause();
        }
        player.currentTime = 0; // !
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
  harmless: {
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
    'a stand-in whose member decides about the use': `
      export const now = (host) => ((host.clock || {}).now ? host.clock.now() : 0);`,
    'a test for the empty string': `
      export function words(text) {
        if (!text) console.warn('empty text');
        return text.split(' ');
      }`,
  },
});
