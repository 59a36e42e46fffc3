import { expect, test } from 'vitest';
import { loadSettings } from '../../engine/project/settings';
import { makeProject, writeFiles } from '../support/project';
import { CALM, SAVED_FORMS } from '../support/sources';
import { openProject } from '../support/tools';

const FILES = Object.fromEntries(
  ['src/a.js', 'src/old/b.js', 'src/c.check.js', 'src/examples/d.js', 'tools/e.js', 'vendor/f.js'].map((name) => [
    name,
    CALM,
  ]),
);

async function scanWith(settings: string | Uint8Array, input = {}) {
  const { files, warnings } = await openProject({ ...FILES, 'faultline.json': settings }).call('scan_project', input);
  return { files: files.map(({ file }) => file), warnings };
}

// Users keep this file. It must open whole in every later release.
const FORMAT_1 = `{
  // Comments and trailing commas are allowed.
  "include": ["src/**", "vendor"],
  "exclude": ["./src/old/"],
  "tests": ["*.check.js", "!src/examples"],
  "detectors": { "undefined-name": false },
}\n`;

test.each([['UTF-8', Buffer.from], ...Object.entries(SAVED_FORMS)])('every key applies in %s', async (_, save: any) => {
  expect(await scanWith(save(FORMAT_1))).toEqual({ files: ['src/a.js', 'src/examples/d.js', 'vendor/f.js'] });
});

test('patterns stay relative to the file when a subfolder is scanned', async () => {
  expect((await scanWith(FORMAT_1, { directory: 'src' })).files).toEqual(['a.js', 'examples/d.js']);
});

test('a single pattern, Windows separators and a pattern that takes back are understood', async () => {
  expect((await scanWith('{"include": "src\\\\old"}')).files).toEqual(['src/old/b.js']);
  expect((await scanWith('{"exclude": ["src", "!src/a.js"]}')).files).toEqual(['src/a.js', 'tools/e.js']);
});

test.each(['{"a": false, "b": "off", "c": true}', '["a", "b"]'])('detectors are switched off by %s', (detectors) => {
  const settings = loadSettings(makeProject({ 'faultline.json': `{"detectors": ${detectors}}` }));
  expect([...settings.disabledIn('a.js')]).toEqual(['a', 'b']);
  expect(settings.problems).toEqual([]);
});

test.each([
  ['{\n"exclude": ["src"\n', /not valid JSON .* line \d/, 4],
  ['[]', /must hold an object/, 4],
  ['{"excludes": [], "exclude": ["tools"]}', /unknown key "excludes"/, 3],
  ['{"exclude": [7, "tools"]}', /glob patterns in "exclude"/, 3],
  ['{"detectors": 7}', /"detectors"/, 4],
])('%j is reported, and the scan goes on', async (settings, cause, count) => {
  const { files, warnings } = await scanWith(settings);
  expect(warnings).toEqual([expect.stringMatching(cause)]);
  expect(files).toHaveLength(count);
});

test('a null counts as not given, and each faulty key is reported once while its valid entries apply', () => {
  const load = (values) => loadSettings(makeProject({ 'faultline.json': JSON.stringify(values) }));
  expect(load({ $schema: 1, include: null, detectors: null }).problems).toEqual([]);
  const { problems, disabledIn } = load({ detectors: { a: 0, b: 'off', c: 1 }, tests: [1, ' '], other: 1 });
  expect([...disabledIn('a.js')]).toEqual(['b']);
  expect(problems).toEqual([
    'faultline.json has the unknown key "other"; the keys are include, exclude, tests, detectors, overrides.',
    'faultline.json needs a list of glob patterns in "tests".',
    'faultline.json needs names with true or false in "detectors", as in { "undefined-name": false }.',
  ]);
});

test('a change applies to the next call', async () => {
  const { root, call } = openProject(FILES);
  expect((await call('scan_project')).scanned).toBe(4);
  writeFiles(root, { 'faultline.json': '{"tests": ["tools"]}' });
  expect((await call('scan_project')).scanned).toBe(3);
});

test.each<[object, RegExp[]]>([
  [{ include: ['scr', 'tools'] }, [/"scr" in "include".*matches no source file\.$/]],
  [{ tests: ['*.chk.js', '*.check.js', '!nothing'] }, [/"\*\.chk\.js" in "tests"/]],
  [{ exclude: ['old', 'coverage', 'tools', '*.snap.js'] }, [/"old" in "exclude".*write "\*\*\/old"/]],
  [{ overrides: [{ files: 'script', detectors: [] }] }, [/"script" in "overrides"/]],
  [{ exclude: ['src/old'], tests: ['src/old/*.js', 'vendor'] }, []],
  [{ overrides: [{ files: 'src' }] }, [/needs a list in "overrides"/]],
])('warns of what is idle in %j', async (settings, expected) => {
  const { warnings = [] } = await scanWith(JSON.stringify(settings));
  expect(warnings).toEqual(expected.map((text) => expect.stringMatching(text) as unknown));
});

test('overrides switch detectors for their files, and a later one wins', () => {
  const overrides = [
    { files: ['src'], detectors: { a: true, b: false } },
    { files: 'src/old', detectors: ['a'] },
  ];
  const root = makeProject({ ...FILES, 'faultline.json': JSON.stringify({ detectors: ['a'], overrides }) });
  const off = (folder: string, file: string): string[] => [...loadSettings(folder).disabledIn(file)].sort();
  expect(['tools/e.js', 'src/a.js', 'src/old/b.js'].map((file) => off(root, file))).toEqual([['a'], ['b'], ['a', 'b']]);
  expect(off(`${root}/src`, 'old/b.js')).toEqual(['a', 'b']);
});
