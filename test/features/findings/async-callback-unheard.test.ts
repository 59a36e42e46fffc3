import { testCases } from './cases';

testCases('async-callback-unheard', {
  firm: {
    'an async promise executor': `
      export const load = (api) =>
        new Promise(async (resolve) => {
          resolve(await api.get()); // !
        });`,
  },
  leads: {
    'a timer that polls': `
      export function poll(api, view) {
        return setInterval(async () => {
          view.show(await api.status()); // !
        }, 1000);
      }`,
    'a listener that writes': `
      export function listen(socket, db) {
        socket.on('message', async (message) => {
          await db.insert(message); // !
        });
      }`,
    'a debounced save': `
      import { debounce } from 'lodash';
      export const autosave = debounce(async (api, draft) => {
        await api.save(draft); // !
      }, 500);`,
  },
  harmless: {
    'a callback that catches': `
      export function poll(api, view) {
        return setInterval(async () => {
          try {
            view.show(await api.status());
          } catch (error) {
            view.warn(error);
          }
        }, 1000);
      }`,
    'an await with its own catch': `
      export function listen(socket, db) {
        socket.on('message', async (message) => {
          await db.insert(message).catch(console.error);
        });
      }`,
    'a framework that handles the promise': `
      export function routes(fastify, db) {
        fastify.get('/users', async () => await db.users());
      }`,
  },
  unproven: {
    'a callee that cannot reject': `
      async function save(db, message) {
        try {
          await db.insert(message);
        } catch (error) {
          console.error(error);
        }
      }
      export function listen(socket, db) {
        socket.on('message', async (message) => {
          await save(db, message);
        });
      }`,
  },
});
