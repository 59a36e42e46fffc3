import { testCases } from './cases';

testCases('unguarded-parse', {
  leads: {
    'the text of a request, as YAML': {
      'main.ts': `
        import { load } from 'js-yaml';
        export const POST = async (request: Request) => Response.json(load(await request.text())); // !`,
    },
    'parameters and fields': `
      export const hosts = (results) => results.map((result) => new URL(result.link).host); // !
      export const keyOf = ({ key }) => decodeURIComponent(key); // !
      export const without = (title, book) => title.replace(new RegExp(\`by \${book.author}\`), ''); // !`,
    'what a browser has stored': `
      export const saved = () => JSON.parse(localStorage.getItem('draft') ?? '{}'); // !`,
    'a socket message parsed as JSON': `
      export function listen(socket, handle) {
        socket.on('message', (data) => handle(JSON.parse(data))); // !
      }`,
    "a request's path that is decoded": `
      import express from 'express';
      express().get('/', (req, res, posts) => {
        res.end(decodeURIComponent(req.url)); // !
      });`,
    'a header made into a URL': `
      import express from 'express';
      express().get('/', (req, res, posts) => {
        res.end(new URL(req.headers.referer).host); // !
      });`,
    'a search text made into a pattern': `
      import express from 'express';
      express().get('/', (req, res, posts) => {
        const pattern = new RegExp(req.query.q); // !
        res.json(posts.filter((post) => pattern.test(post)));
      });`,
  },
  harmless: {
    'JSON that a record holds': `
      export const settingsOf = (post) => JSON.parse(post.settings);`,
    "a request's address, and the module's configuration": `
      import config from 'config';
      export const pathOf = (request) => new URL(request.url).pathname;
      export const home = () => new URL(config.home);`,
    'a catching try': `
      export function listen(socket, handle) {
        socket.on('message', (data) => {
          try {
            handle(JSON.parse(data));
          } catch {
            socket.close();
          }
        });
      }`,
    'a deep copy': `
      export const copy = (req) => JSON.parse(JSON.stringify(req.body));`,
    'a constant address': `
      export const home = () => new URL('https://example.com/');`,
    'an escaped search text': `
      import { escapeRegExp } from 'lodash';
      export const patternOf = (req) => new RegExp(escapeRegExp(req.query.q));`,
  },
  unproven: {
    'an address that was tested': `
      import express from 'express';
      express().get('/', (req, res, posts) => {
        if (!URL.canParse(req.headers.referer)) return res.end();
        res.end(new URL(req.headers.referer).host);
      });`,
  },
});
