import fc from 'fast-check';
import { expect, test } from 'vitest';
import { FindingsCache, findingsOf } from '../../../engine/features/findings';
import { makeProject, writeFiles } from '../../support/project';
import { openProject } from '../../support/tools';

/** Each user's findings rest on other files in one way. */
const USERS = {
  'callee.js': "import { allowed } from './all';\nexport function f(user) {\n  if (allowed(user)) return 1;\n}\n",
  'export.js': "import { limit } from './all';\nexport const most = limit;\n",
  'export2.js': "import { limit } from './all';\nexport const least = limit;\n",
  'global.js': 'export const tax = (price) => price * taxRate;\n',
  'member.js': 'export class Cart {\n  total() {\n    return this.sum();\n  }\n}\n',
  'caught.js': `async function save(row) {
  if (!row) throw new Error('empty');
}
export async function read(row) {
  try {
    return save(row);
  } catch {
    return 0;
  }
}`,
  'all.js': "export * from './a';\nexport * from './b';\n",
};
const statements = fc.subarray([
  'export async function allowed(user) {\n  return user.admin;\n}',
  'export const limit = 1;',
  'globalThis.taxRate = 1;',
  'export class Full extends Base {\n  sum() {}\n}',
  "import { read } from './caught';\nexport async function g(row) {\n  try {\n    await read(row);\n  } catch {}\n}",
]);
const text = statements.map((lines) => ['export const own = 1;', ...lines].join('\n'));
const edits = fc.array(fc.tuple(fc.constantFrom('a.js', 'b.js', 'c.js'), text), { minLength: 40, maxLength: 40 });

test('after any edit the kept findings equal fresh ones', { timeout: 120_000 }, async () => {
  const files: Record<string, string> = { ...USERS, 'a.js': '', 'b.js': '', 'c.js': '' };
  const { root, workspace } = openProject(files);
  const outcomes = new Set<string>();
  const kept = new Set<string>();
  for (const [name, content] of fc.sample(edits, { seed: 1, numRuns: 1 }).flat()) {
    writeFiles(root, { [name]: (files[name] = content) });
    const [snapshot, fresh] = [workspace.snapshot(root), workspace.snapshot(makeProject(files))];
    const cache = new FindingsCache(snapshot);
    for (const path of (await cache.holding()).keys()) kept.add(path);
    const results = await cache.findingsOf([...snapshot.files.values()], {});
    for (const [path, { findings }] of await findingsOf(fresh, [...fresh.files.values()])) {
      expect(results.get(path)?.findings, path).toEqual(findings);
      outcomes.add(`${path} ${findings.some(({ actionable }) => actionable)}`);
    }
  }
  const users = Object.keys(USERS).filter((path) => path !== 'all.js');
  expect(users.filter((path) => !outcomes.has(`${path} true`) || !outcomes.has(`${path} false`))).toEqual([]);
  expect(users.filter((path) => !kept.has(path))).toEqual([]);
});

test("a barrel's names are listed without a parse of the files behind it", async () => {
  const { workspace } = openProject({
    'use.js': "import { c } from './all';\nexport const d = c;\n",
    'all.js': "export { a } from './a';\n",
    'a.js': 'export const a = 1;\n',
  });
  const { snapshot, file } = workspace.locate('use.js');
  expect((await findingsOf(snapshot, [file])).get('use.js')?.findings).toMatchObject([{ detector: 'missing-export' }]);
  expect(snapshot.files.get('a.js')?.summary).toBeUndefined();
});
