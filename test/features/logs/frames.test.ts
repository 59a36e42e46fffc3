import fs from 'node:fs';
import path from 'node:path';
import esbuild from 'esbuild';
import { expect, test } from 'vitest';
import { logRisks } from '../../../engine/features/logs/project-log';
import { logQueries } from '../../../engine/features/logs/queries';
import { makeProject } from '../../support/project';
import { openProject } from '../../support/tools';
import { ORDERS, places, TRACE } from './support';

async function rowFor(files: Record<string, string>, ...frames: string[]) {
  const text = ['Error: boom', ...frames.map((frame) => `    at ${frame}`)].join('\n');
  const { anomalies, warnings } = await openProject(files).call('analyze_logs', { text });
  return { ...anomalies[0], warnings, places: places(anomalies[0].frames) };
}

test.each([
  ['shippingLabel (C:\\Program Files (x86)\\Shop\\SRC\\Orders.js:2:3)', 'src/orders.js'],
  ['C:\\Program Files (x86)\\Shop\\src\\orders.js:2:3', 'src/orders.js'],
  ['async file:///C:/my%20shop/src/orders.js?update=17:2:3', 'src/orders.js'],
  ['shippingLabel (webpack://shop/./src/orders.js:2:3)', 'src/orders.js'],
  ['shippingLabel (/srv/dist/webpack:/shop/src/orders.js:2:3)', 'src/orders.js'],
  ['Page (webpack:///./app/(shop)/[id]/my page.tsx:2:3)', 'app/(shop)/[id]/my page.tsx'],
  ['eval (eval at shippingLabel (/srv/src/orders.js:2:3), <anonymous>:1:1)', 'src/orders.js'],
  ['Object.run [as start] (src/orders.js:2)', 'src/orders.js'],
  ['shippingLabel (/app/src/stock.js:2:3)', 'services/stock/src/stock.js'],
  ['shippingLabel (/app/stock.js:2:3)', 'services/stock/src/stock.js'],
])('places %s', async (frame, file) => {
  const files = {
    'src/orders.js': ORDERS,
    'test/orders.js': ORDERS,
    'app/(shop)/[id]/my page.tsx': ORDERS,
    'services/stock/src/stock.js': ORDERS,
  };
  expect((await rowFor(files, frame)).places).toEqual([`${file}:2`]);
});

test.each([
  ['Page (webpack-internal:///(rsc)/./app/(shop)/page.tsx:2:3)', 'app/(shop)/page.tsx:2~'],
  ['Gateway.charge (http://localhost:5173/src/orders.ts?t=17:2:3)', 'src/orders.ts:5~'],
  ['http://localhost:5173/@fs/home/me/shop/src/orders.ts:40:3', 'src/orders.ts:8~'],
  ['shippingLabel (http://localhost:5173/src/plain.js:2:3)', 'src/plain.js:2'],
])('a line of a module that a development server transformed is approximate: %s', async (frame, place) => {
  const files = { 'app/(shop)/page.tsx': ORDERS, 'src/orders.ts': ORDERS, 'src/plain.js': ORDERS };
  expect((await rowFor(files, frame)).places).toEqual([place]);
});

test('an ambiguous or foreign frame is not guessed', async () => {
  const files = { 'a/src/orders.js': ORDERS, 'b/src/orders.js': ORDERS, 'index.js': ORDERS };
  const row = await rowFor(
    files,
    'shippingLabel (/app/src/orders.js:2:3)',
    'x (/app/node_modules/pkg/index.js:2:1)',
    'y (/opt/tool/src/index.js:2:1)',
  );
  expect(row).toMatchObject({ frames: [], warnings: [expect.stringContaining('Give directory')] });
  expect(row.unresolvedFrames).toEqual([
    '/app/src/orders.js:2 (2 files fit)',
    '/opt/tool/src/index.js:2 (not in the project)',
  ]);
  expect((await rowFor(files, '/app/b/src/orders.js:2:3')).places).toEqual(['b/src/orders.js:2']);
  expect(
    (await rowFor({ ...files, 'b/src/orders.js': '\n\nx();' }, 'shippingLabel (/app/src/orders.js:2:3)')).places,
  ).toEqual(['a/src/orders.js:2']);
});

test('a file that changed since the log was written gives an approximate frame', async () => {
  const row = await rowFor(
    { 'src/orders.js': ORDERS },
    'Gateway.charge (/app/src/orders.js:90:3)',
    'shippingLabel (/app/src/orders.js:7:3)',
    '/app/src/orders.js:91:1',
  );
  expect(row).toMatchObject({
    places: ['src/orders.js:5~', 'src/orders.js:7~'],
    unresolvedFrames: [expect.stringContaining('no such line')],
  });
});

test.each(['inline', 'linked', 'external'] as const)(
  'follows a minified bundle through its %s map',
  async (sourcemap) => {
    const { root, call } = openProject({ 'api/package.json': '{}', 'api/src/orders.ts': ORDERS });
    esbuild.buildSync({
      absWorkingDir: root,
      entryPoints: ['api/src/orders.ts'],
      outfile: 'api/dist/main.js',
      minify: true,
      sourcemap,
    });
    const column = fs.readFileSync(path.join(root, 'api/dist/main.js'), 'utf8').indexOf('new Error') + 1;
    const { anomalies } = await call('analyze_logs', {
      text: `Error: declined\n    at e.t (/app/dist/main.js:1:${column})`,
    });
    expect(anomalies[0].frames).toMatchObject([{ file: 'api/src/orders.ts', line: 6, function: 'Gateway.charge' }]);
  },
);

test('without a usable map, a built frame is placed by path and function name', async () => {
  const files = {
    'src/shop/orders.ts': ORDERS,
    'src/admin/orders.ts': 'export function list() {}',
    'dist/shop/orders.js.map': '{ cut',
  };
  const row = await rowFor(
    files,
    'Gateway.charge (/app/dist/shop/orders.js:31:9)',
    'shippingLabel (/app/dist/main.js:9120:9)',
    '/app/dist/src/admin/orders.js:9:1',
    'list (/app/dist/main.js:77:1)',
  );
  expect(row.places).toEqual(['src/shop/orders.ts:5~', 'src/shop/orders.ts:1~', 'src/admin/orders.ts:1~']);
  expect(row.warnings).toEqual([expect.stringContaining('source map of dist/shop/orders.js cannot be used')]);
  expect(
    (await rowFor({ 'a/orders.ts': ORDERS, 'b/orders.ts': ORDERS }, 'Gateway.charge (/app/dist/orders.js:3:9)')).places,
  ).toEqual([]);
});

test('a bundle without a map is placed by any name that is not everyone’s', async () => {
  const files = { 'src/orders.ts': ORDERS, 'src/visits.ts': 'function handle() {}\nexport function book() {}' };
  const names = ['book', '_Gateway$1.charge', 'handle'];
  expect(await rowFor(files, ...names.map((name, i) => `${name} (/app/dist/main.js:90${i}:1)`))).toMatchObject({
    places: ['src/visits.ts:2~', 'src/orders.ts:5~'],
    unresolvedFrames: [expect.stringContaining('no source map')],
  });
});

test('a built file whose source is not found is itself the frame, marked as built', async () => {
  const files = { 'src/orders.ts': ORDERS, 'dist/jobs/run.js': 'a();\nb();\n' };
  const built = 'run (/app/dist/jobs/run.js:2:1)';
  const alone = await rowFor(files, built, '/app/dist/jobs/gone.js:3:1');
  expect(alone.frames).toEqual([
    { file: 'dist/jobs/run.js', line: 2, column: 1, function: 'run', approximate: true, built: true },
  ]);
  expect(alone.unresolvedFrames).toEqual(['/app/dist/jobs/gone.js:3 (built, with no source map here)']);
  expect(await rowFor(files, built, 'shippingLabel (/app/dist/orders.js:9:1)')).toMatchObject({
    places: ['src/orders.ts:1~'],
    unresolvedFrames: [expect.stringContaining('run.js:2')],
  });
});

test.each([
  ['shippingLabel (/usr/lib/node_modules/shop/src/orders.js:2:3)', ['src/orders.js:2']],
  ['async /srv/node_modules/host/node_modules/@shop/stock/src/orders.js:2:3', ['stock/src/orders.js:2']],
  ['shippingLabel (C:\\My Apps\\node_modules\\@shop\\stock\\src\\orders.js:2:3)', ['stock/src/orders.js:2']],
  ['shippingLabel (/srv/node_modules/shop/node_modules/other/src/orders.js:2:3)', []],
])("an installed copy of the project's own package is the project: %s", async (frame, expected) => {
  const files = {
    'package.json': '{ "name": "shop" }',
    'src/orders.js': ORDERS,
    'stock/package.json': '{ "name": "@shop/stock" }',
    'stock/src/orders.js': ORDERS,
  };
  expect((await rowFor(files, frame)).places).toEqual(expected);
});

test("a module of an old Node is not the project's file of that name", async () => {
  const frames = ['Socket.emit (events.js:3:5)', 'Gateway.charge (events.js:6:5)'];
  expect((await rowFor({ 'src/events.js': ORDERS }, ...frames)).places).toEqual(['src/events.js:6']);
});

const PROJECT = {
  'src/orders.js': ORDERS,
  'src/server.js': 'a();\nb();\n',
  'src/mail.js': 'a();',
  'src/quiet.js': 'a();',
  'app.log': [
    ...[1, 1, 2].flatMap((line) => [...TRACE, `    at /srv/app/src/server.js:${line}:1`]),
    'error: mail.js could not send',
    'info: loaded src/quiet.js:1',
  ].join('\n'),
};

test('the editor is told how often each line failed, in the root that holds the frames', async () => {
  const { root, workspace } = openProject(PROJECT);
  workspace.setRoots([makeProject({ 'other.js': '' }), root]);
  const report = await logQueries.logReport({ logFile: 'app.log' }, workspace, {});
  expect(report).toMatchObject({ root, logFile: path.join(root, 'app.log') });
  expect(report.failingLines).toMatchObject([
    { file: 'src/orders.js', line: 2, count: 3, raised: 3, logLine: 1 },
    { file: 'src/server.js', line: 1, count: 2, raised: 0 },
    { file: 'src/server.js', line: 2, count: 1, raised: 0 },
  ]);
});

test('logRisk is highest where errors are raised, and zero where none passes', async () => {
  const { root, workspace } = openProject(PROJECT);
  const riskOf = await logRisks(workspace.snapshot(), path.join(root, 'app.log'));
  const [orders, server, mail, quiet] = ['orders', 'server', 'mail', 'quiet'].map(
    (name) => riskOf(`src/${name}.js`).logRisk,
  );
  expect(orders).toBeGreaterThan(0.8);
  expect(server).toBeLessThan(orders);
  expect(Math.min(server, mail)).toBeGreaterThan(0.4);
  expect(quiet).toBe(0);
});
