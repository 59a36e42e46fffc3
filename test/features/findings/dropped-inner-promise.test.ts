import { testCases } from './cases';

testCases('dropped-inner-promise', {
  firm: {
    'a queued step that is not returned': `
      async function run(job) {
        if (!job.ready) throw new Error('Not ready');
      }
      let queue = Promise.resolve();
      export function enqueue(job) {
        queue = queue.then(() => {
          run(job); // !
        });
      }`,
    'an inner chain that is not returned': `
      export function publish(db, post) {
        return db.save(post).then((saved) => {
          db.index(saved).then(() => console.log('indexed')); // !
        });
      }`,
    'an inner chain under an await': `
      export async function migrate(db) {
        await db.connect().then(function (client) {
          client.begin().then(() => client.commit()); // !
        });
        await db.close();
      }`,
  },
  unproven: {
    'work in the background of a callback that gives its own result': `
      export function load(db, store, id) {
        return db.get(id).then((row) => {
          store.open().then((table) => table.put(row));
          return row;
        });
      }`,
  },
  harmless: {
    'an inner chain that is returned': `
      export function publish(db, post) {
        return db.save(post).then((saved) => {
          return db.index(saved).then(() => saved);
        });
      }`,
    void: `
      export function publish(db, post) {
        return db.save(post).then((saved) => {
          void db.index(saved).then(() => console.log('indexed'));
        });
      }`,
    'a chain with its own catch': `
      export function publish(db, post) {
        return db.save(post).then((saved) => {
          db.index(saved).then(() => console.log('indexed')).catch(console.error);
        });
      }`,
    'a chain that settles an enclosing promise': `
      export const publish = (db, post) =>
        new Promise((resolve, reject) => {
          return db.save(post).then((saved) => {
            db.index(saved).then(resolve, reject);
          });
        });`,
    'a chain that calls a callback': `
      export function publish(db, post, callback) {
        return db.save(post).then((saved) => {
          db.index(saved).then(() => callback(null, saved));
        });
      }`,
  },
});
