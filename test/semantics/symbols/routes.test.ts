import { expect, test } from 'vitest';
import { wiringOf } from './ask';

test('Express routes get the prefixes of their mounts, through imports, factories and parameters', async () => {
  const { entries, edges, possible } = await wiringOf(
    {
      'app.js': `const express = require('express'); const { admin } = require('./admin');
        const app = express(); const api = express.Router();
        app.use('/api', api); api.use('/books', require('./books')); api.use('/shelves', require('./shelves')()); admin(api);`,
      'books.js': `const router = require('express').Router(); function list() {}
        router.get('/', list);
        router.route('/:id').get((q, s) => s.end()).delete((q, s) => s.end());
        router.get('/recent', (q, s) => s.end());
        module.exports = router;`,
      'shelves.js': `const { Router } = require('express');
        module.exports = function shelves() { const r = Router(); r.put('/:id', (q, s) => s.end()); return r; };`,
      'admin.js': `exports.admin = function (app) { app.post('/purge', (q, s) => s.end()); };`,
      'client.js': `import axios from 'axios'; const http = axios.create({ baseURL: '/api' }); const ROOT = '/api/books';
        export const all = () => fetch(ROOT + '?page=1');
        export const one = (id) => fetch(\`\${ROOT}/\${id}\`);
        export const recent = () => http.get('books/recent');
        export const drop = (id) => fetch(\`/api/books/\${id}\`, { method: 'DELETE' });
        export const either = (id, init) => fetch(\`/api/books/\${id}\`, init);
        export const remote = () => fetch('https://example.org/api/books');
        export const purge = (client, body) => client.post('/api/purge', body);`,
    },
    ['express', 'axios'],
  );
  expect(entries).toEqual([
    'route DELETE /api/books/:id = router.delete("/:id")',
    'route GET /api/books = router.get("/")',
    'route GET /api/books/:id = router.get("/:id")',
    'route GET /api/books/recent = router.get("/recent")',
    'route POST /api/purge = app.post("/purge")',
    'route PUT /api/shelves/:id = r.put("/:id")',
  ]);
  expect(edges).toEqual([
    'all > GET /api/books http',
    'drop > DELETE /api/books/:id http',
    'one > GET /api/books/:id http',
    'purge > POST /api/purge http',
    'recent > GET /api/books/recent http',
  ]);
  expect(possible).toEqual([
    'client.js:6 ? DELETE /api/books/:id',
    'client.js:6 ? GET /api/books/:id',
    'client.js:7 ? GET /api/books',
  ]);
});

test('Fastify, Hono, Koa and Nest', async () => {
  const { entries } = await wiringOf({
    'f.ts': `import Fastify from 'fastify'; import pets from './pets'; const app = Fastify(); app.register(pets, { prefix: '/pets' });`,
    'pets.ts': `export default async function pets(server) { server.route({ method: 'PATCH', url: '/:id', handler: async () => 1 }); }`,
    'h.ts': `import { Hono } from 'hono'; import tags from './tags'; export const app = new Hono().basePath('/v1').route('/tags', tags);`,
    'tags.ts': `import { Hono } from 'hono'; export default new Hono().get('/', (c) => c.text('')).post('/new', (c) => c.text(''));`,
    'k.ts': `import Router from '@koa/router'; const r = new Router({ prefix: '/k' }); r.get('/up', (ctx) => {});`,
    'n.ts': `import { Controller, Get, Post } from '@nestjs/common'; import { NestFactory } from '@nestjs/core';
      @Controller('cats') class Cats { @Get(':id') one() {} @Post() add() {} }
      async function boot() { const app = await NestFactory.create(Cats); app.setGlobalPrefix('rest'); }`,
  });
  expect(entries.map((entry) => entry.replace(/^route | = .*/g, ''))).toEqual([
    'GET /k/up',
    'GET /rest/cats/:id',
    'GET /v1/tags',
    'PATCH /pets/:id',
    'POST /rest/cats',
    'POST /v1/tags/new',
  ]);
});

test.each([
  [
    'next',
    'src/app/(shop)/api/carts/[id]/route.ts',
    'export const PUT = guard(async () => 1);',
    'route PUT /api/carts/[id] = PUT',
  ],
  ['next', 'app/cart/page.tsx', 'export default function Cart() {}', 'page /cart = Cart'],
  ['next', 'pages/api/ping/index.js', 'export default function ping() {}', 'route ANY /api/ping = ping'],
  ['next', 'app/act.ts', "'use server'; export async function pay() {}", 'procedure pay = pay'],
  ['@sveltejs/kit', 'src/routes/feed/+server.ts', 'export function GET() {}', 'route GET /feed = GET'],
  ['@sveltejs/kit', 'src/routes/(app)/me/+page.svelte', '<p />', 'page /me = +page.svelte'],
  [
    'nuxt',
    'server/api/notes/[id].delete.ts',
    'export default defineEventHandler(() => 1);',
    'route DELETE /api/notes/[id] = default',
  ],
  ['@remix-run/react', 'app/routes/_app.teams.$id.tsx', 'export function loader() {}', 'route GET /teams/:id = loader'],
  ['astro', 'src/pages/about.astro', '<p />', 'page /about = About'],
])('%s serves %s', async (dependency, file, text, entry) => {
  expect((await wiringOf({ [file]: text }, [dependency])).entries).toEqual([entry]);
});

test("a wrapper's base URL is inferred from its calls, and another service's is not taken for it", async () => {
  const route = 'export function GET() {}';
  const { edges, possible } = await wiringOf(
    {
      'app/api/v2/users/route.ts': route,
      'app/api/v2/teams/route.ts': route,
      'ui.ts': `export const users = (api) => api.get('/users'); export const teams = (api) => api.get('/teams');
        export const theirs = () => fetch(\`\${process.env.BILLING_URL}/api/v2/users\`);
        export const forget = () => mutate('/api/v2/teams');`,
    },
    ['next'],
  );
  expect(edges).toEqual(['teams > GET /api/v2/teams http', 'users > GET /api/v2/users http']);
  expect(possible).toEqual(['ui.ts:2 ? GET /api/v2/users', 'ui.ts:3 ? GET /api/v2/teams']);
});

test('tRPC procedures are called by their path', async () => {
  const { entries, edges } = await wiringOf({
    'base.ts': `import { initTRPC } from '@trpc/server'; const t = initTRPC.context().create(); export const router = t.router, open = t.procedure;`,
    'loans.ts': `import { router, open } from './base'; const renewRoute = open.mutation(() => 1);
      export const loans = router({ renew: renewRoute, list: open.query(() => []) });`,
    'root.ts': `import { router, open } from './base'; import { loans } from './loans';
      export const root = router({ loans, staff: router({ loans: { list: open.query(() => []) } }) });`,
    'ui.ts': `import { trpc } from './client'; export const useRenew = () => trpc.loans.renew.useMutation();
      export const read = (db) => db.loans.list.query();`,
  });
  expect(entries.map((entry) => entry.split(' ')[1])).toEqual(['loans.list', 'loans.renew', 'staff.loans.list']);
  expect(edges).toEqual(['useRenew > renewRoute rpc']);
});
