import { testCases } from './cases';

testCases('async-callback-unheard', {
  firm: {
    'an executor that awaits a request': `
      export const load = (url) =>
        new Promise(async (resolve) => { // !
          resolve(await fetch(url));
        });`,
    'an async effect': `
      import { useEffect as onRender } from 'react';
      export function useRows(api) {
        onRender(async () => await api.rows(), [api]); // !
      }`,
  },
  leads: {
    'a timer that polls': `
      export function poll(api, view) {
        return setInterval(async () => view.show(await api.status()), 1000); // !
      }`,
    'a listener that writes': `
      export function listen(socket, db) {
        socket.on('message', async (message) => await db.insert(message)); // !
      }`,
    'a handler of Express 4': {
      'package.json': `
        { "dependencies": { "express": "^4.19.0" } }`,
      'main.js': `
        import express from 'express';
        express().get('/', async (a, b) => b.json(await fetch(a.url))); // !`,
    },
  },
  harmless: {
    'an async effect in Preact': `
      import { useEffect } from 'preact/hooks';
      export function useRows(show) {
        useEffect(async () => show(1), [show]);
      }`,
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
        socket.on('message', async (message) => await db.insert(message).catch(console.error));
      }`,
    'a handler of Express 5': {
      'package.json': `
        { "dependencies": { "express": "^5.1.0" } }`,
      'main.js': `
        import express from 'express';
        express().get('/', async (a, b) => b.json(await fetch(a.url)));`,
    },
  },
});
