import { spawn } from 'node:child_process';
import { once } from 'node:events';
import fs from 'node:fs';
import path from 'node:path';
import esbuild from 'esbuild';
import { describe, expect, test, vi } from 'vitest';
import { predictQueries as queries } from '../../../engine/features/predict/queries';
import { listVerdicts } from '../../../engine/features/predict';
import { ANSWER_FORMAT } from '../../../engine/features/predict/answer';
import { answerKey, answersTo } from '../../../engine/features/predict/saved/answers';
import { findingId, isDismissed, setDismissed } from '../../../engine/features/predict/saved/dismissals';
import { verdictFolder } from '../../../engine/features/predict/saved/files';
import { sourceDigest } from '../../../engine/features/predict/saved/anchor';
import { latestUnder } from '../../../engine/features/predict/saved/latest';
import { nodeOptions } from '../../../esbuild.mjs';
import { commitAll, makeProject, writeFiles } from '../../support/project';
import { answer, claim, CLEAN, MISSPELLED, PRICE, reviewProject } from './scripted-model';

const answers = answersTo(ANSWER_FORMAT.schema);
const file = 'a.js';
const project = () => reviewProject({ 'a.js': PRICE, 'b.js': MISSPELLED }, answer(claim()));
const savedFiles = (name: string) => fs.readdirSync(verdictFolder(name)).map((entry) => verdictFolder(name, entry));

describe('a saved answer', () => {
  test('makes the same question free, until refresh asks again', async () => {
    const { predict, model } = project();
    const first = await predict({ file });
    expect(first).not.toHaveProperty('cached');
    expect(await predict({ file })).toEqual({ ...first, cached: true });
    model.reply = CLEAN;
    expect(await predict({ file, refresh: true })).toMatchObject({ status: 'none' });
    expect(await predict({ file })).toMatchObject({ status: 'none', cached: true });
    expect(model.requests).toHaveLength(2);
  });

  test('misses when the source, the model, the task or the base differs, and hits again on going back', async () => {
    const { root, predict, model } = project();
    commitAll(root);
    for (const input of [{}, { model: 'other' }, { multi: true }, { base: 'HEAD' }]) await predict({ file, ...input });
    writeFiles(root, { 'a.js': `${PRICE}// more\n` });
    await predict({ file });
    expect(model.requests).toHaveLength(5);
    writeFiles(root, { 'a.js': PRICE, 'b.js': '' });
    expect(await predict({ file, verbose: true, logFile: 'none.log' })).toMatchObject({ cached: true });
  });

  test('is never an unavailable one, and a failed refresh loses nothing', async () => {
    const { predict, model, workspace } = project();
    await predict({ file });
    model.reply = '';
    await predict({ files: ['a.js', 'b.js'], refresh: true });
    expect(await predict({ file })).toMatchObject({ status: 'actionable', cached: true });
    expect([savedFiles('answers').length, queries.savedVerdicts({}, workspace).verdicts.length]).toEqual([1, 1]);
  });

  test('that cannot be written still gives the verdict, with a warning', async () => {
    const { predict } = project();
    fs.writeFileSync(verdictFolder(), 'in the way');
    const { status, warnings } = await predict({ file });
    expect([status, warnings[0]]).toEqual(['actionable', expect.stringMatching(/could not be saved.*another call/)]);
  });
});

describe('the store', () => {
  test.each([
    ['from a newer release', (text) => text.replace('"version":1', '"version":2')],
    ['cut short', (text) => text.slice(0, 40)],
    ['of the wrong shape', () => '{"version":1}'],
  ])('leaves a file that is %s as it is, and saves beside it', async (_, spoil) => {
    const { predict, model, workspace } = project();
    await predict({ file });
    const spoiled = [...savedFiles('answers'), ...savedFiles('latest')].map((name) => {
      fs.writeFileSync(name, spoil(fs.readFileSync(name, 'utf8')));
      return [name, fs.readFileSync(name, 'utf8')];
    });
    await predict({ file });
    expect(await predict({ file })).toMatchObject({ status: 'actionable', cached: true });
    expect(model.requests).toHaveLength(2);
    for (const [name, content] of spoiled) expect(fs.readFileSync(name, 'utf8')).toBe(content);
    expect(queries.savedVerdicts({}, workspace)).toMatchObject({ verdicts: [{ stale: false }], unreadable: 1 });
  });

  test('reads version 1, under the same keys', () => {
    process.env.FAULTLINE_CACHE_DIR = makeProject();
    fs.cpSync(path.join(import.meta.dirname, 'fixtures/version-1'), process.env.FAULTLINE_CACHE_DIR, {
      recursive: true,
    });
    expect(answers.read(answerKey({ system: 'system', prompt: 'prompt' }, 'claude', 'sonnet'))?.answer).toEqual({
      findings: [claim()],
      checked: ['null_reference'],
    });
    const { records, unreadable } = latestUnder([path.sep]);
    expect(unreadable).toBe(0);
    expect(records).toMatchObject([{ file: '/shop/a.js', source: sourceDigest(PRICE), verdict: { line: 3 } }]);
    const functions = [{ name: 'price', startLine: 1, endLine: 4 }];
    const id = findingId(records[0].verdict, { realFile: '/shop/a.js', lines: PRICE.split('\n'), functions });
    expect([records[0].marks[0].id, isDismissed(id)]).toEqual([id, true]);
  });

  test('stays whole while several processes write the same records and are killed', async () => {
    process.env.FAULTLINE_CACHE_DIR = makeProject();
    const writer = path.join(makeProject(), 'writer.cjs');
    const contents = `import fs from 'node:fs';
      import { ANSWER_FORMAT } from './engine/features/predict/answer';
      import { answersTo } from './engine/features/predict/saved/answers';
      const answers = answersTo(ANSWER_FORMAT.schema);
      const record = { savedAt: '', provider: 'claude', answer: { findings: [], checked: ['x'.repeat(500_000)] } };
      for (const id of ['shared', 'own' + process.pid, 'shared']) answers.write(id, record);
      const write = fs.writeFileSync;
      if (process.argv[2] === 'half') fs.writeFileSync = (file, text) => {
        write(file, text.slice(0, 1000));
        process.kill(process.pid, 'SIGKILL');
      };
      fs.writeSync(1, 'saved');
      for (;;) answers.write('shared', record);`;
    await esbuild.build({ ...nodeOptions(), stdin: { contents, resolveDir: process.cwd() }, outfile: writer });
    const pids = await Promise.all(
      ['half', 'any', 'any', 'any'].map(async (moment) => {
        const child = spawn(process.execPath, [writer, moment]);
        const exit = once(child, 'exit');
        await once(child.stdout, 'data');
        for (let i = 0; i < 20; i++) expect(answers.read('shared')).toBeDefined();
        if (moment === 'any') child.kill('SIGKILL');
        expect((await exit)[1]).toBe('SIGKILL');
        return child.pid;
      }),
    );
    expect(savedFiles('answers').some((name) => fs.statSync(name).size === 1000)).toBe(true);
    for (const id of ['shared', ...pids.map((pid) => `own${pid}`)])
      expect(answers.read(id).answer.checked[0]).toHaveLength(500_000);
    expect(answers.all()).toMatchObject({ records: { length: 5 }, unreadable: 0 });
  });
});

describe("the editor's list", () => {
  test('goes stale with an unsaved edit, follows the line, and is fresh again on undo', async () => {
    const { root, predict, workspace } = project();
    const absolute = path.join(root, file);
    const listed = (text?: string) => {
      workspace.setOverlay(absolute, text);
      return queries.savedVerdicts({}, workspace).verdicts;
    };
    await predict({ file });
    const mark = { line: 3, text: 'return item.net * tax.rate;' };
    expect(listed(`\n\n${PRICE}`)).toMatchObject([
      { file: absolute, stale: true, marks: [{ ...mark, currentLine: 5 }] },
    ]);
    expect(listed(PRICE.replace('tax.rate', 'tax?.rate'))).toMatchObject([{ marks: [{ currentLine: null }] }]);
    expect(listed()).toMatchObject([{ stale: false, verdict: { model: 'scripted' }, marks: [{ currentLine: 3 }] }]);
    fs.rmSync(absolute);
    expect(listed()).toEqual([]);
  });

  test("has a model's verdicts only, and only those of the roots", async () => {
    const { predict, workspace } = project();
    const sources = () =>
      queries.savedVerdicts({}, workspace).verdicts.map(({ verdict }) => [verdict.file, verdict.viaProvider]);
    await predict({ file });
    await predict({ files: ['a.js', 'b.js'], provider: 'local' });
    expect(sources()).toEqual([['a.js', 'editor']]);
    workspace.setRoots([makeProject()]);
    expect(sources()).toEqual([]);
  });

  test('keeps a dismissal through edits elsewhere, a new wording and another model', async () => {
    const { root, predict, model, workspace } = project();
    await predict({ file });
    setDismissed(queries.savedVerdicts({}, workspace).verdicts[0].marks[0].id, true);
    writeFiles(root, { 'a.js': `// moved\n${PRICE}${PRICE.replace('price', 'cost')}` });
    model.reply = answer(claim({ line: 4, reason: 'Other words.', score: 0.9 }), claim({ line: 8 }));
    const verdict = await predict({ file, model: 'other' });
    expect([verdict.dismissed, verdict.findings[0].dismissed]).toEqual([true, undefined]);
    const [{ marks, dismissed }] = queries.savedVerdicts({}, workspace).verdicts;
    expect([dismissed, ...marks.map((mark) => mark.dismissed)]).toEqual([false, true, false]);
    setDismissed(marks[0].id, false);
    expect(await predict({ file, model: 'other' })).not.toHaveProperty('dismissed');
  });
});

describe('before a call', () => {
  test('the estimate and the preview are what then happens', async () => {
    const { predict, model, workspace } = project();
    await predict({ file });
    const input = { files: ['a.js', 'b.js', './b.js', 'c.js'], provider: 'editor' } as const;
    const estimate = (more = {}) => queries.estimateCalls({ ...input, ...more }, workspace, {});
    expect(await estimate()).toMatchObject({ calls: 1, saved: 1, files: 2, failures: [{ file: 'c.js' }] });
    expect(await estimate({ refresh: true })).toMatchObject({ calls: 2, saved: 0 });
    expect(await estimate({ provider: 'local' })).toMatchObject({ calls: 0, files: 2 });
    expect(await estimate({ provider: 'claude' })).toMatchObject({
      calls: 0,
      obstacle: expect.stringMatching(/not installed/),
    });
    const { prompts } = await queries.previewPrompts(input, workspace, {});
    expect(model.requests).toHaveLength(1);
    await predict(input);
    expect(model.requests.map(({ system, prompt }) => `${system}\n\n${prompt}`)).toEqual(
      prompts.map(({ text }) => text),
    );
  });

  test("a trial makes one call with none of the user's code", async () => {
    const { model, workspace } = project();
    expect(await queries.tryProvider({ provider: 'editor' }, workspace, {})).toEqual({ ok: true, model: 'scripted' });
    expect(model.requests).toMatchObject([{ prompt: expect.stringContaining('trial.js') }]);
    model.reply = () => Promise.reject(new Error('Not signed in'));
    expect(await queries.tryProvider({ provider: 'editor' }, workspace, {})).toMatchObject({
      ok: false,
      error: expect.stringMatching(/signed out/),
    });
  });
});

test("another project's verdicts are read once, and not at each listing", async () => {
  const { root, workspace, predict } = reviewProject({ 'mine/a.js': PRICE, 'other/b.js': PRICE }, answer(claim()));
  await predict({ files: ['mine/a.js', 'other/b.js'] });
  const listedIn = (folder: string) => {
    workspace.setRoots([path.join(root, folder)]);
    return listVerdicts(workspace).verdicts.map(({ verdict }) => verdict.file);
  };
  expect(listedIn('mine')).toEqual(['a.js']);
  const read = vi.spyOn(fs, 'readFileSync');
  expect(listedIn('mine')).toEqual(['a.js']);
  const records = read.mock.calls.filter(([file]) => String(file).endsWith('-model.json'));
  read.mockRestore();
  expect(records).toHaveLength(1);
  expect(listedIn('other')).toEqual(['b.js']);
});
