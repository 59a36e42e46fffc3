import fs from 'node:fs';
import path from 'node:path';
import { describe, expect, test } from 'vitest';
import { triageFeature } from '../../../engine/features/triage';
import { writeFiles } from '../../support/project';
import { answer, claim, CLEAN, MISSPELLED, PRICE, reviewProject } from '../predict/scripted-model';

const { queries } = triageFeature;
const TWINS = 'export function label(row, next) {\n  log(row.name);\n  row = next;\n  log(row.name);\n}\n';
const onTwin = (line: number) => claim({ line, quote: 'log(row.name);' });

function project(files: Record<string, string>, reply = answer(claim())) {
  const made = reviewProject(files, reply);
  const { root, workspace } = made;
  const brief = ({ file, line, stale, dismissed }) =>
    [`${path.relative(root, file)}:${line}`, stale, dismissed && 'dismissed'].filter(Boolean).join(' ');
  const saved = () => queries.savedFindings({}, workspace);
  const detected = () => queries.projectFindings({}, workspace, {});
  return {
    ...made,
    saved,
    detected,
    at: (file: string) => path.join(root, file),
    listed: () => saved().findings.map(brief),
    found: async () => (await detected()).findings.map(brief),
    dismiss: ({ dismissal }) => queries.dismissFindings({ keys: [dismissal], dismissed: true }),
  };
}

describe("the detectors' findings", () => {
  test('cover the project without its tests, and name what was not checked', async () => {
    const { detected, found, at } = project({
      'a.js': MISSPELLED,
      'a.test.js': MISSPELLED.replace('ordre', 'odrer'),
      'b.js': 'if (',
    });
    expect(await found()).toEqual(['a.js:2']);
    expect(await detected()).toMatchObject({ checked: 2, gaps: [{ file: at('b.js'), reason: /syntax error/ }] });
  });

  test('are dismissed one at a time, on twin lines and within a line', async () => {
    const { detected, found, dismiss, root } = project({
      'a.js': 'export function f() {\n  one(two);\n  one(two);\n}\n',
    });
    const before = await found();
    expect(before.length).toBeGreaterThan(1);
    dismiss((await detected()).findings[0]);
    writeFiles(root, { 'a.js': `\n${fs.readFileSync(path.join(root, 'a.js'), 'utf8')}` });
    expect((await found()).filter((row) => row.endsWith('dismissed'))).toEqual(['a.js:3 dismissed']);
  });

  test("share a dismissal with a model's finding of the same fault", async () => {
    const same = claim({ pattern: 'undefined_name', line: 2, quote: 'return ordre.sum;' });
    const { predict, saved, found, dismiss } = project({ 'a.js': MISSPELLED }, answer(same));
    await predict({ file: 'a.js' });
    dismiss(saved().findings[0]);
    expect(await found()).toEqual(['a.js:2 dismissed']);
  });
});

describe("a model's findings", () => {
  test('are all listed, and a dismissal spares the twin line', async () => {
    const { predict, saved, listed, dismiss } = project({ 'a.js': TWINS }, answer(onTwin(2), onTwin(4)));
    await predict({ file: 'a.js', multi: true });
    dismiss(saved().findings[1]);
    expect(listed()).toEqual(['a.js:2', 'a.js:4 dismissed']);
  });

  test('do not move to a twin line when their own is mended', async () => {
    const { predict, listed, workspace, at } = project({ 'a.js': TWINS }, answer(onTwin(2)));
    await predict({ file: 'a.js' });
    workspace.setOverlay(at('a.js'), `\n\n${TWINS}`);
    expect(listed()).toEqual(['a.js:4 file']);
    workspace.setOverlay(at('a.js'), TWINS.replace('row.name', 'row?.name'));
    expect(listed()).toEqual(['a.js:2 line']);
  });

  test('follow a file that is renamed outside the editor, and then edited', async () => {
    const { predict, listed, workspace, at, root } = project({ 'a.js': PRICE });
    await predict({ file: 'a.js' });
    fs.renameSync(at('a.js'), at('b.ts'));
    workspace.snapshot();
    expect(listed()).toEqual(['b.ts:3']);
    writeFiles(root, { 'b.ts': `\n${PRICE}` });
    expect(listed()).toEqual(['b.ts:4 file']);
  });

  test('follow a file that is renamed while the model reads it', async () => {
    const { predict, listed, workspace, model, at } = project({ 'a.js': PRICE.replaceAll('\n', '\r\n') });
    model.reply = () => (fs.renameSync(at('a.js'), at('b.js')), answer(claim()));
    await predict({ file: 'a.js' });
    workspace.snapshot();
    expect(listed()).toEqual(['b.js:3']);
  });

  test('on unsaved text follow its file once that is saved and renamed', async () => {
    const { predict, listed, workspace, at, root } = project({ 'a.js': '1;' });
    workspace.setOverlay(at('a.js'), PRICE);
    await predict({ file: 'a.js' });
    workspace.setOverlay(at('a.js'), undefined);
    fs.rmSync(at('a.js'));
    writeFiles(root, { 'b.js': PRICE });
    workspace.snapshot();
    expect(listed()).toEqual(['b.js:3']);
  });

  test('and dismissals follow a folder that the editor renames', async () => {
    const shop = project({ 'old/a.js': PRICE, 'old/b.js': MISSPELLED });
    const { predict, listed, found, workspace, at, root } = shop;
    await predict({ file: 'old/a.js' });
    const [finding] = (await shop.detected()).findings;
    shop.dismiss(finding);
    fs.renameSync(at('old'), at('new'));
    writeFiles(root, { 'new/a.js': `// moved\n${PRICE}` });
    const findings = [{ ...finding, file: at('new/b.js'), dismissed: true }];
    await queries.moveSaved({ from: at('old'), to: at('new'), findings }, workspace, {});
    expect([listed(), await found()]).toEqual([['new/a.js:4 file'], ['new/b.js:2 dismissed']]);
  });

  test('can be cleared, brought back, and asked for again at no cost', async () => {
    const { predict, listed, saved, model, workspace } = project({ 'a.js': PRICE, 'b.js': '1;' });
    await predict({ file: 'a.js' });
    model.reply = CLEAN;
    await predict({ file: 'b.js' });
    const receipts = queries.clearSaved({}, workspace);
    expect(saved()).toMatchObject({ findings: [], quiet: [] });
    queries.restoreSaved({ receipts }, workspace);
    expect([listed(), saved().quiet.length]).toEqual([['a.js:3'], 1]);
    queries.clearSaved({}, workspace);
    expect(await predict({ file: 'a.js' })).toMatchObject({ cached: true });
    expect(listed()).toEqual(['a.js:3']);
  });
});

test("another feature's findings are saved, followed, dismissed and replaced, in any text file", async () => {
  const { listed, saved, dismiss, workspace, at, root } = project({ 'a.js': PRICE, 'ci.yml': 'on: push\nrun: x\n' });
  const one = (file: string, line: number) =>
    ({ id: file, tier: 'failure', file: at(file), line, pattern: 'logic_error', reason: 'No.', by: 'a test' }) as const;
  const report = (origin: string, ...findings) => queries.reportFindings({ origin, findings }, workspace, {});
  const evidence = [{ file: at('a.js'), line: 2, note: 'From here.' }];
  expect(await report('review', { ...one('a.js', 3), evidence }, one('ci.yml', 2), one('gone.js', 1))).toEqual([
    one('gone.js', 1),
  ]);
  writeFiles(root, { 'a.js': `\n${PRICE}` });
  const inSource = saved().findings.find(({ id }) => id === 'a.js');
  expect(inSource.evidence).toEqual([{ ...evidence[0], line: 3 }]);
  dismiss(inSource);
  expect(listed().sort()).toEqual(['a.js:4 file dismissed', 'ci.yml:2']);
  await report('log', one('ci.yml', 1));
  await report('review', one('a.js', 4));
  expect(listed().sort()).toEqual(['a.js:4 dismissed', 'ci.yml:1']);
});
