import { expect, test } from 'vitest';
import { changesCommand } from '../../../engine/features/changes/command';
import { analyze } from './change';

const round = (digits: number): string => `export const round = (n) => n < 0 ? -round(-n) : n.toFixed(${digits});\n`;

test('a change names the route and the job that reach it, and the test that asks for the URL', async () => {
  const reply = await analyze(
    {
      'package.json': '{"private":true,"dependencies":{"express":"5","bullmq":"5"}}',
      'round.js': round(1),
      'server.js':
        "import express from 'express';\nimport { round } from './round';\nconst app = express();\n" +
        "app.post('/api/prices', (req, res) => res.json(round(1)));\napp.get('/api/health', (req, res) => res.end());\n",
      'worker.js':
        "import { Worker } from 'bullmq';\nimport { round } from './round';\nnew Worker('seal', async () => round(2));\n",
      'api.test.js': "it('prices', () => fetch('/api/prices', { method: 'POST' }));\n",
    },
    { 'round.js': round(2) },
  );
  expect(reply.entryPoints).toMatchObject([
    { kind: 'route', name: 'POST /api/prices', file: 'server.js', line: 4, path: [expect.any(String), 'round'] },
    { kind: 'job', name: 'seal', file: 'worker.js', line: 3 },
  ]);
  expect(reply.tests).toMatchObject([{ file: 'api.test.js' }]);
  expect(changesCommand.render(reply)).toMatch(
    /^This changes POST \/api\/prices and the seal job; run the test below./,
  );
});

test("a package's public exports that reach the change are entry points, unless it is private", async () => {
  const project = (manifest: object): Record<string, string> => ({
    'package.json': JSON.stringify({
      name: 'money',
      exports: { '.': './index.js', './cart': './cart.js' },
      ...manifest,
    }),
    'index.js': "export { price, free } from './price';\n",
    'price.js':
      "import { round } from './round';\nexport const price = (n) => round(n);\nexport const free = () => 0;\n",
    'cart.js': "import { price } from './price';\nexport class Cart {\n  total() {\n    return price(1);\n  }\n}\n",
    'round.js': round(1),
  });
  const reply = await analyze(project({}), { 'round.js': round(2) });
  expect(reply.entryPoints).toEqual([
    { kind: 'export', name: 'price from money', file: 'price.js', line: 2, path: ['price', 'round'] },
    { kind: 'export', name: 'Cart from money/cart', file: 'cart.js', line: 3, path: ['Cart.total', 'price', 'round'] },
  ]);
  expect(changesCommand.render(reply)).toMatch(
    /^This changes the export price from money and the export Cart from money\/cart; no test was found for it./,
  );
  expect((await analyze(project({ private: true }), { 'round.js': round(2) })).entryPoints).toEqual([]);
});

test('a function or a constant that only loses its export is reached through what still uses it', async () => {
  const prices = (keyword: string): string =>
    `${keyword}const RATE = 2;\n${keyword}function net(n) {\n  return n;\n}\nexport {};\n`;
  const reply = await analyze(
    {
      'package.json': '{"private":true,"dependencies":{"express":"5"}}',
      'prices.js': prices('export '),
      'server.js':
        "import express from 'express';\nimport { net as price, RATE } from './prices';\nconst app = express();\n" +
        "app.get('/net', (req, res) => res.json(price(1)));\napp.get('/rate', (req, res) => res.json(RATE));\n" +
        "app.get('/health', (req, res) => res.end());\n",
    },
    { 'prices.js': prices('') },
  );
  expect(reply.entryPoints.map(({ name }) => name)).toEqual(['GET /net', 'GET /rate']);
});
