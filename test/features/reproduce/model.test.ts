import fs from 'node:fs';
import path from 'node:path';
import { afterAll, describe, expect, test } from 'vitest';
import { cacheFolder } from '../../../engine/base/storage';
import { listReproductions } from '../../../engine/features/reproduce';
import { checkQuotes } from '../../../engine/features/reproduce/model/reachability';
import { reproduceFinding } from '../../../engine/features/reproduce/reproduce-finding';
import { Workspace } from '../../../engine/store/workspace';
import { callTool } from '../../../engine/toolkit/tool';
import { makeProject, writeFiles } from '../../support/project';
import { DRAFT, EDITS, FILES, GUEST, PLACE, SCRIPT, YES } from './example';

let answers: object[] = [];
let prompts: string[] = [];
const workspace = new Workspace({
  roots: [],
  async askEditorModel({ prompt }) {
    const answer = answers[prompts.push(prompt) - 1];
    if (!answer) throw new Error('The model is down.');
    return { text: JSON.stringify(answer), model: 'mock' };
  },
});
afterAll(() => workspace.dispose());

function open(files = {}) {
  const root = makeProject({ ...FILES, ...files });
  workspace.setRoots([root]);
  return root;
}

async function ask(given: object[], input = {}) {
  [answers, prompts] = [given, []];
  const result = await callTool(reproduceFinding, { ...PLACE, provider: 'editor', refresh: true, ...input }, workspace);
  return reproduceFinding.output.parse(result);
}

test('a reproduced failure whose input can arrive is confirmed, saved, and stale after an edit', async () => {
  const root = open();
  expect(await ask([DRAFT, YES])).toMatchObject({
    status: 'reproduced',
    confirmed: true,
    failsWhen: 'the user has no address',
    error: { file: 'src/label.ts', line: 4 },
    calls: 2,
    reachable: { answer: 'yes', evidence: [{ file: 'src/page.ts', line: 4, note: GUEST.note }] },
    fix: { verified: true },
  });
  expect(prompts[1]).toContain("4|   return label({ name: 'Guest' });");
  expect(prompts[1]).toContain('3|   address?: { city: string };');
  expect(prompts[1]).not.toContain('address?.city');
  expect(fs.readFileSync(path.join(root, PLACE.file), 'utf8')).toBe(FILES['src/label.ts']);

  expect(await ask([], { refresh: false })).toMatchObject({ confirmed: true, calls: 0 });
  expect(await ask([], { script: SCRIPT, edits: EDITS })).toMatchObject({ confirmed: true, calls: 0 });
  expect(listReproductions(workspace, root)).toMatchObject([{ line: 4, confirmed: true, stale: false }]);
  workspace.setOverlay(path.join(root, PLACE.file), `// edited\n${FILES['src/label.ts']}`);
  expect(listReproductions(workspace, root)).toMatchObject([{ stale: true }]);
});

test("a caller's script asks no model, confirms nothing, and runs unsaved text", async () => {
  const root = open({ 'src/label.ts': FILES['src/label.ts'].replace('!.', '?.') });
  workspace.setOverlay(path.join(root, PLACE.file), FILES['src/label.ts']);
  const result = await ask([YES], { script: SCRIPT });
  expect(result).toMatchObject({ status: 'reproduced', confirmed: false, calls: 0 });
  expect(prompts).toEqual([]);
});

test('the model sees what went wrong, and gets two repairs at most', async () => {
  open();
  const wrongEdit = { ...DRAFT, edits: [{ ...EDITS[0], find: 'nowhere' }] };
  const slip = { ...DRAFT, script: SCRIPT.replace('{ label }', '{ lable }') };
  const result = await ask([slip, wrongEdit, slip, { ...YES, answer: 'no' }, DRAFT]);
  expect(prompts[1]).toContain('label is not defined');
  expect(prompts[2]).toContain('is not in src/label.ts');
  expect(result).toMatchObject({ status: 'reproduced', confirmed: false, script: SCRIPT, calls: 4 });
  expect(result.fix).toBeUndefined();
  expect(result.warnings[0]).toContain('does not apply');
});

test('a model that declines or fails confirms nothing, and says why', async () => {
  open();
  const declined = await ask([{ script: '', declined: 'Every caller checks.' }]);
  expect(declined).toMatchObject({ status: 'inconclusive', reason: expect.stringContaining('Every caller checks.') });
  expect(await ask([])).toMatchObject({ status: 'unavailable', reason: expect.stringContaining('is down') });
  expect(await ask([], { provider: 'local' })).toMatchObject({ status: 'unavailable', calls: 0 });
  expect(await ask([DRAFT])).toMatchObject({
    status: 'reproduced',
    confirmed: false,
    reachable: { answer: 'unknown' },
  });
});

test('the claim defaults to the finding on the line', async () => {
  open({ 'src/typo.js': 'export function total(items) {\n  return itmes.length + items.length;\n}\n' });
  await ask([], { file: 'src/typo.js', line: 2, claim: undefined });
  expect(prompts[0]).toMatch(/# The claim, about line 2\n\n".*itmes/);
});

test('a result saved in format 1 still opens', () => {
  const root = open();
  const fixture = fs.readFileSync(path.join(import.meta.dirname, 'fixtures/reproduction-v1.json'), 'utf8');
  writeFiles(cacheFolder(), {
    'verdicts/reproductions/old.json': JSON.stringify({ ...JSON.parse(fixture), file: path.join(root, PLACE.file) }),
    'verdicts/reproductions/damaged.json': '{',
  });
  expect(listReproductions(workspace, root)).toMatchObject([
    { line: 4, status: 'reproduced', confirmed: true, stale: false },
  ]);
});

describe('quotes', () => {
  const excerpt = (file: string, ...shown: number[]) => ({
    file,
    lines: FILES[file].split('\n'),
    shown: new Set(shown),
  });
  const material = {
    line: 4,
    source: excerpt(PLACE.file, 3, 4),
    callers: [excerpt(GUEST.file, 3, 4)],
    definitions: [],
    imports: [],
    hasContext: true,
  };
  const check = (answer: 'yes' | 'no', ...evidence: (typeof GUEST)[]) =>
    checkQuotes({ reason: '', answer, evidence }, material);

  test('move to the line on which they stand', () =>
    expect(check('yes', { ...GUEST, line: 9 })).toMatchObject({ answer: 'yes', evidence: [{ line: 4 }] }));

  test.each([
    ['none', []],
    ['an invented one beside a true one', [GUEST, { ...GUEST, quote: 'label(null)' }]],
    ['one from another file', [{ ...GUEST, file: PLACE.file }]],
    ['one that was not sent', [{ ...GUEST, line: 1, quote: "import { label } from './label';" }]],
    ['only punctuation', [{ ...GUEST, quote: '});' }]],
    ['only the claimed line', [{ ...GUEST, file: PLACE.file, quote: 'user.address!.city' }]],
  ])('do not carry a yes with %s', (_, evidence) => expect(check('yes', ...evidence).answer).toBe('unknown'));

  test('are needed for a no too', () =>
    expect([check('no').answer, check('no', GUEST).answer]).toEqual(['unknown', 'no']));
});
