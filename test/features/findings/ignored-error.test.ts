import { testCases } from './cases';

testCases('ignored-error', {
  firm: {
    'a handler that returns null, whose result is handed on': `
      const titleOf = (book) => book.title;
      export async function load(url) {
        const book = await fetch(url).catch((error) => {
          console.error(error);
          return null;
        });
        return titleOf(book); // !
      }`,
    'an error that is logged before the result is used': `
      const fs = require('fs');
      module.exports = (file, done) =>
        fs.stat(file, (err, stats) => {
          if (err) console.error(err);
          done(stats.size); // !
        });`,
    'a catch handler that gives no value': `
      export async function title(api, id) {
        const post = await api.post(id).catch((error) => {
          console.error(error);
        });
        return post.title; // !
      }`,
    'a catch block that carries on': `
      export function port(text) {
        let config;
        try {
          config = JSON.parse(text);
        } catch (error) {
          console.error('Bad configuration', error);
        }
        return config.port; // !
      }`,
  },
  leads: {
    'an error that nothing looks at': `
      import { readdir } from 'node:fs';
      export function count(folder, done) {
        readdir(folder, (problem, names) => done(names.length)); // !
      }`,
  },
  harmless: {
    "a command's output, which comes with an error too": `
      import { exec } from 'node:child_process';
      export const run = (command, done) =>
        exec(command, (error, output) => {
          if (error) console.error(error);
          done(output.trim());
        });`,
    'a handler that ends the process unless it is told not to': `
      function fatal(error, exits = true) {
        console.error(error);
        if (exits) process.exit(1);
      }
      export function connect(load) {
        let driver;
        try { driver = load(); } catch (error) { fatal(error); }
        return driver.connect();
      }`,
    'a key derivation, which throws before it calls back': `
      import { scrypt } from 'node:crypto';
      export const hash = (text) =>
        new Promise((resolve, reject) => {
          scrypt(text, 'salt', 32, (error, key) => {
            if (error) reject(error);
            resolve(key.toString('hex'));
          });
        });`,
    'an error branch that returns': `
      export function count(db, done) {
        db.query('select 1', (err, rows) => {
          if (err) return done(err);
          done(null, rows.length);
        });
      }`,
    'an assertion on the error': `
      import assert from 'node:assert';
      export function count(db, done) {
        db.query('select 1', (err, rows) => {
          assert.ifError(err);
          done(rows.length);
        });
      }`,
    'a catch handler with a fallback': `
      export async function titles(api) {
        const posts = await api.posts().catch(() => []);
        return posts.map((post) => post.title);
      }`,
    'a catch block that ends the process': `
      export function port(text) {
        let config;
        try {
          config = JSON.parse(text);
        } catch (error) {
          console.error(error);
          process.exit(1);
        }
        return config.port;
      }`,
    'a catch handler that is known to throw': `
      function fail(error) { throw new Error('Request failed', { cause: error }); }
      export async function title(api) {
        const post = await api.post().catch((error) => { fail(error); });
        return post.title;
      }`,
    'Express error middleware': `
      export function onError(err, req, res, next) {
        if (err) console.error(err);
        res.status(500).send(req.path);
      }`,
    'a failure that is remembered and tested': `
      export async function title(api) {
        let post, failure;
        try {
          post = await api.post();
        } catch (error) {
          failure = error;
        }
        if (failure) return 'unavailable';
        return post.title;
      }`,
  },
});
