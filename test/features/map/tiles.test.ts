import fc from 'fast-check';
import { expect, test } from 'vitest';
import { fileItem, folderTree, functionTree, leavesOf } from '../../../webview/items';
import { DIRECTIONS, heightOf, layOut, tileAt, tileToward, widthOf } from '../../../webview/layout';
import { Project } from '../../../webview/project';

const LENS = { metric: 'density', filter: '', onlyFindings: false } as const;

function projectOf(files: Record<string, object>, roots = ['shop']) {
  const project = new Project();
  const summary = {
    roots: roots.map((name) => ({ name, folder: `/${name}` })),
    complete: true,
    historyGaps: [],
    leftOut: [],
    warnings: [],
  };
  const rows = Object.entries(files).map(([id, file]) => ({ id, lines: 10, density: 0.1, signals: [], ...file }));
  project.apply({ summary, whole: true, removed: [], files: rows });
  return project;
}

const finding = (line: number) => ({ line, reason: 'It fails.', source: 'test' });
const shop = projectOf({
  '0/packages/api/Orders.ts': {
    lines: 30,
    density: 0.5,
    priority: 0.2,
    findings: [finding(2), finding(12), finding(29)],
  },
  '0/packages/api/orders-old.ts': { priority: 0.9 },
  '0/packages-old.ts': {},
});
const names = (lens: object, id = '0') => leavesOf(folderTree(shop, id, { ...LENS, ...lens })).map(({ name }) => name);

test('a folder adds up its files, and a chain of lone folders is one tile', () => {
  expect(folderTree(shop, '0', LENS).children[0]).toMatchObject({
    id: '0/packages/api',
    name: 'packages/api',
    lines: 40,
    leaves: 2,
    findingCount: 3,
    score: 0.5,
  });
  expect(folderTree(shop, '0', { ...LENS, metric: 'priority' }).score).toBe(0.9);
});

test('a zoom or a filter keeps only what it names', () => {
  expect(names({}, '0/packages')).toEqual(['Orders.ts', 'orders-old.ts']);
  expect(names({ filter: 'ORDERS api' })).toEqual(['Orders.ts', 'orders-old.ts']);
  expect(names({ filter: 'packages -old' })).toEqual(['Orders.ts']);
  expect(names({ filter: '.*' })).toEqual([]);
  expect(names({ filter: ' - ' })).toHaveLength(3);
  expect(names({ onlyFindings: true })).toEqual(['Orders.ts']);
});

test('a zoom that no longer exists moves up, and several roots get a level of their own', () => {
  expect(shop.nearest('0/packages/gone/a.ts')).toBe('0/packages');
  expect(shop.nearest('7/a.ts')).toBe('0');
  expect(['0/packages/api/Orders.ts', '0/packages/api', '0'].map((id) => shop.above(id))).toEqual([
    '0/packages/api',
    '0',
    '0',
  ]);
  const two = projectOf({ '0/a.ts': {}, '1/a.ts': {} }, ['api', 'web']);
  expect(leavesOf(folderTree(two, two.top, LENS)).map(({ location }) => location)).toEqual(['api/a.ts', 'web/a.ts']);
  expect(two.trail('1/a.ts').map((id) => two.nameOf(id))).toEqual(['Workspace', 'web', 'a.ts']);
  expect(two.placeOf('1/a.ts')).toEqual({ root: '/web', path: 'a.ts' });
});

test('a finding goes to the innermost function, or to the code outside them', () => {
  const fn = (name, startLine, endLine, lines) => ({
    name,
    line: startLine,
    startLine,
    endLine,
    lines,
    density: 0.2,
    signals: [],
  });
  const functions = [fn('Till.pay', 1, 20, 15), fn('inner', 10, 14, 5), fn('app.get("/a.b")', 21, 24, 4)];
  const tree = functionTree(fileItem(shop, shop.files.get('0/packages/api/Orders.ts'), 'density'), functions, LENS);
  expect(tree.children.map(({ name, lines, findingCount }) => [name, lines, findingCount])).toEqual([
    ['Till', 15, 1],
    ['Outside functions', 6, 1],
    ['inner', 5, 1],
    ['app.get("/a.b")', 4, 0],
  ]);
});

test('area follows lines, and the arrow keys go to the tile on that side', () => {
  const top = layOut(
    folderTree(projectOf({ '0/a': { lines: 200 }, '0/b': { lines: 100 }, '0/c': { lines: 100 } }), '0', LENS),
    800,
    500,
  );
  const [a, b, c] = top.children;
  expect((widthOf(a) * heightOf(a)) / (widthOf(b) * heightOf(b))).toBeCloseTo(2, 1);
  const toward = (from, key) => tileToward(from, top.children, DIRECTIONS[key])?.data.name;
  expect([toward(a, 'ArrowRight'), toward(b, 'ArrowDown'), toward(c, 'ArrowLeft'), toward(a, 'ArrowUp')]).toEqual([
    'b',
    'c',
    'a',
    undefined,
  ]);
});

test('in any project, every file has one tile inside the map, and a click on a tile finds it', () => {
  const folder = fc.array(fc.constantFrom('a/', 'b/', 'c/'), { maxLength: 5 }).map((steps) => steps.join(''));
  const files = fc.array(fc.tuple(folder, fc.nat(3000)), { minLength: 1, maxLength: 80 });
  const property = fc.property(files, fc.integer({ min: 50, max: 2000 }), (list, width) => {
    const project = projectOf(Object.fromEntries(list.map(([at, lines], n) => [`0/${at}${n}.js`, { lines }])));
    const top = layOut(folderTree(project, '0', LENS), width, 600);
    expect(top.leaves()).toHaveLength(list.length);
    for (const tile of top.leaves()) {
      expect(tile.x0 >= -1 && tile.y0 >= -1 && tile.x1 <= width + 1 && tile.y1 <= 601).toBe(true);
      if (widthOf(tile) > 3 && heightOf(tile) > 3)
        expect(tileAt(top, (tile.x0 + tile.x1) / 2, (tile.y0 + tile.y1) / 2).data.id).toBe(tile.data.id);
    }
  });
  fc.assert(property, { seed: 1, numRuns: 60 });
});
