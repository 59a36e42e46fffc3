import { testCases } from './cases';

testCases('nullable-platform-result', {
  firm: {
    'a field of the body, in a route with no middleware': `
      import express from 'express';
      express().post('/', (req, res) => res.json(req.body.email.toLowerCase())); // !`,
    'an Express request header': `
      import express from 'express';
      express().use((incoming, outgoing, next) => {
        incoming.token = incoming.get('Authorization').split(' ')[1]; // !
        next();
      });`,
    'a query parameter, whatever the comments say': `
      // The schema is validated elsewhere.
      import { Router } from 'express';
      Router().get('/find', (ask, reply) => {
        const { term } = ask.query;
        reply.json(term.split(' ')); // !
      });`,
    'a response header': `
      export async function isJson(url) {
        const response = await fetch(url);
        return response.headers.get('content-type').includes('json'); // !
      }`,
    'a stored item': `
      export const recent = () => localStorage.getItem('recent').split(','); // !`,
    'a query parameter': `
      export function search() {
        const params = new URLSearchParams(location.search);
        const text = params.get('q');
        return text.trim(); // !
      }`,
    'a prompt that can be cancelled': `
      export const ask = () => prompt('Your name?').trim(); // !`,
  },
  leads: {
    'the clipboard, which needs a secure page': `
      export const copy = (text) => navigator.clipboard.writeText(text); // !`,
    'a field taken out of the body': `
      export function tag(req, res) {
        const { tags } = req.body;
        res.json(tags.map((name) => name.trim())); // !
      }`,
    "a field of a request's body": `
      export function login(req, res) {
        res.json({ email: req.body.email.toLowerCase() }); // !
      }`,
    "a property of the request's headers": `
      export function token(req, res) {
        res.end(req.headers.authorization.slice(7)); // !
      }`,
    'parsed storage that was never written': `
      export function theme() {
        const saved = JSON.parse(localStorage.getItem('settings'));
        return saved.theme; // !
      }`,
    'a test for undefined on a value that is null when absent': `
      export function theme() {
        const saved = localStorage.getItem('theme');
        return saved !== undefined ? saved.trim() : 'light'; // !
      }`,
  },
  unproven: {
    'a body whose route is in another file': {
      'main.ts': `
      import type { Request, Response } from 'express';
      export const rename = (req: Request, res: Response) => res.json(req.body.name.trim());`,
    },
    'a handler that relies on a whole format': `
      import express from 'express';
      express().post('/hook', (req, res) => {
        res.json([req.body.actor.id, req.body.project.id, req.body.item.id, req.body.changes.length]);
      });`,
    'a body that was replaced by a checked one': `
      import express from 'express';
      import { verify } from 'signatures';
      express().post('/', (req, res) => {
        let event = req.body;
        event = verify(event);
        res.json(event.data.id);
      });`,
    'a query parameter behind a middleware': `
      import express from 'express';
      import { requireTerm } from 'checks';
      express().get('/', requireTerm, (req, res) => res.send(req.query.term.trim()));`,
    'a header that the caller has asked about': {
      'main.ts': `
      import type { Request } from 'express';
      function localeOf(request: Request) { return request.get('X-Locale').toLowerCase(); }
      export const greet = (request: Request) => (request.get('X-Locale') ? localeOf(request) : 'en');`,
    },
  },
  harmless: {
    'a field that was tested through another name for the body': `
      import express from 'express';
      express().post('/a', (req, res) => {
        const data = req.body;
        if (!data.email) return res.sendStatus(400);
        res.json(req.body.email.toLowerCase());
      });
      express().post('/b', (req, res) => {
        if (!req.body.email) return res.sendStatus(400);
        const data = req.body;
        res.json(data.email.toLowerCase());
      });
      express().post('/c', (req, res) => {
        const { email } = req.body;
        if (!email) return res.sendStatus(400);
        res.json(req.body.email.toLowerCase());
      });`,
    'a stored item whose key was looked for with `in`': `
      export function recent() {
        if (!('recent' in localStorage)) return [];
        return localStorage.getItem('recent').split(',');
      }`,
    'a method of a body that is a list': `
      import express from 'express';
      express().put('/', (req, res) => {
        const rows = req.body.filter((row) => row.id);
        res.json(rows.length);
      });`,
    'a default in a pattern': `
      export function tag(req, res) {
        const { tags = [] } = req.body;
        res.json(tags.map((name) => name.trim()));
      }`,
    'a body that a schema has parsed': `
      export function login(req, res, schema) {
        const body = schema.parse(req.body);
        res.json({ email: body.email.toLowerCase() });
      }`,
    'a type test': `
      export function login(req, res) {
        if (typeof req.body.email !== 'string') return res.sendStatus(400);
        res.json({ email: req.body.email.toLowerCase() });
      }`,
    "a ctx that is not Koa's": `
      export const modelOf = (ctx) => ctx.query.model.name;`,
    'the same call tested in the condition': `
      export function isJson(response) {
        return response.headers.get('content-type') && response.headers.get('content-type').includes('json');
      }`,
    'a preceding has': `
      export function search(url) {
        const params = new URL(url).searchParams;
        if (!params.has('q')) return '';
        return params.get('q').trim();
      }`,
    'a key that was just set': `
      export function reset() {
        localStorage.setItem('recent', 'a,b');
        return localStorage.getItem('recent').split(',');
      }`,
    'a key that is set when it is missing': `
      export function recent() {
        if (!localStorage.getItem('recent')) localStorage.setItem('recent', 'home');
        return localStorage.getItem('recent').split(',');
      }`,
    'an unrelated method named get': `
      export const title = (model) => model.get('title').trim();`,
    'a default': `
      export const agent = (req, res) => res.send((req.get('user-agent') || '').toLowerCase());`,
    "a prompt that is not the browser's": `
      import { prompt } from 'enquirer';
      export const ask = () => prompt({ name: 'user' }).then((answers) => answers.user);`,
  },
});
