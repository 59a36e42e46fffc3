import fs from 'node:fs';
import path from 'node:path';
import { expect, test, vi } from 'vitest';
import { makeProject } from '../../support/project';
import { answer, claim, CLEAN, PRICE, reviewProject } from './scripted-model';

const many = (count: number) => Object.fromEntries(Array.from({ length: count }, (_, i) => [`f${i}.js`, PRICE]));
const fileOf = ({ prompt }) => /"(.*?)"/.exec(prompt)[1];

test('keeps the input order, and reviews each file once however it is spelled', async () => {
  const waiting = [];
  const { root, predict, model } = reviewProject(many(3), async () => {
    // The last to be asked is the first to answer.
    await new Promise((resolve) => waiting.unshift(resolve) === 3 && waiting.forEach((release) => release()));
    return CLEAN;
  });
  fs.symlinkSync('f0.js', path.join(root, 'link.js'));
  const files = ['f2.js', 'f0.js', './f2.js', path.join(root, 'f0.js'), 'link.js', 'x/../f1.js'];
  const reply = await predict({ files, file: 'ignored.js' });
  expect(reply.results.map(({ file }) => file)).toEqual(['f2.js', 'f0.js', 'f1.js']);
  expect(Object.keys(reply)).toEqual(['results', 'failures', 'review']);
  expect([reply.failures, model.requests.length]).toEqual([[], 3]);
});

test('keeps files that cannot be reviewed apart, and never sends them', async () => {
  const { root, predict, model } = reviewProject({
    'a.js': PRICE,
    '.env': 'KEY=1',
    'image.js': Buffer.alloc(200, 1),
    'huge.js': 'x'.repeat(4 * 1024 * 1024 + 1),
    'folder.js/b.js': PRICE,
  });
  fs.symlinkSync('.env', path.join(root, 'env.js'));
  const problems = {
    'missing.js': /does not exist/,
    '.env': /is not JavaScript or TypeScript source/,
    'env.js': /is a link to a file that is not source/,
    'image.js': /holds binary data/,
    'huge.js': /over the limit of 4 MB/,
    'folder.js': /is a folder/,
  };
  const { results, failures } = await predict({ files: [...Object.keys(problems), 'a.js'] });
  expect(failures).toEqual(
    Object.entries(problems).map(([file, error]) => ({ file, error: expect.stringMatching(error) })),
  );
  expect(results).toMatchObject([{ file: 'a.js', status: 'none' }]);
  expect(model.requests.map(fileOf)).toEqual(['a.js']);
  await expect(predict({ file: 'missing.js' })).rejects.toThrow(/^file: .*missing\.js does not exist\. Give/);
});

test('says which project a file outside the roots belongs to', async () => {
  const other = makeProject({ 'package.json': '{}', 'src/a.js': PRICE });
  const { results } = await reviewProject({ 'a.js': PRICE }).predict({ files: ['a.js', path.join(other, 'src/a.js')] });
  expect(results.map(({ file, root }) => [file, root])).toEqual([
    ['a.js', undefined],
    ['src/a.js', other],
  ]);
});

test.each([
  [{}, /file is required without files/],
  [{ files: [] }, /file is required without files/],
  [{ file: 'a.js', concurrency: 0 }, /concurrency: must be a whole number from 1 to 8/],
  [{ file: 'a.js', concurrency: 9 }, /concurrency: must be a whole number from 1 to 8/],
  [{ file: 'a.js', provider: 'gemini' }, /provider: .*claude/],
  [{ file: 'a.js', provider: 'claude', model: '--dangerously-skip-permissions' }, /model: .* is not a model's name/],
  [{ file: 'a.js', provider: 'claude', model: 'a & b' }, /model: .* is not a model's name/],
])('refuses %j', async (input, error) => {
  await expect(reviewProject({ 'a.js': PRICE }).predict(input)).rejects.toThrow(error);
});

test.each([
  [undefined, 4],
  [1, 1],
  [8, 8],
])('with concurrency %s has %s calls open at most', async (concurrency, most) => {
  const open = { now: 0, most: 0 };
  const { predict } = reviewProject(many(10), async () => {
    open.most = Math.max(open.most, ++open.now);
    await new Promise((resolve) => setImmediate(resolve));
    open.now--;
    return CLEAN;
  });
  const progress = [];
  await predict({ files: Object.keys(many(10)), concurrency }, { onProgress: (report) => progress.push(report) });
  expect(open.most).toBe(most);
  expect(progress.at(-1)).toEqual({
    message: 'Reviewing with editor',
    done: 10,
    total: 10,
    part: expect.objectContaining({ status: 'none' }),
  });
});

test('one failed call spoils no other, and is not tried again', async () => {
  const { predict, model } = reviewProject(many(3), (request) => {
    if (fileOf(request) === 'f0.js') throw new Error('429 Too Many Requests');
    return fileOf(request) === 'f1.js' ? 'Hm.' : answer(claim());
  });
  const { results } = await predict({ files: Object.keys(many(3)), concurrency: 1 });
  expect(results.map(({ status }) => status)).toEqual(['unavailable', 'unavailable', 'actionable']);
  expect(results[0].error).toMatch(/rate-limited/);
  expect(model.requests).toHaveLength(3);
});

test.each([
  ['You are not signed in.', /Not sent.*is signed out/],
  ['The model gpt-0 was not found.', /Not sent.*does not know that model/],
])('stops spending after "%s", and still gives what is saved', async (message, error) => {
  const { predict, model } = reviewProject(many(6));
  await predict({ file: 'f5.js' });
  model.reply = () => Promise.reject(new Error(message));
  const { results } = await predict({ files: Object.keys(many(6)), concurrency: 2 });
  expect(model.requests.map(fileOf)).toEqual(['f5.js', 'f0.js', 'f1.js']);
  expect(results[4]).toMatchObject({ status: 'unavailable', error: expect.stringMatching(error) });
  expect(results[5]).toMatchObject({ status: 'none', cached: true });
});

test('a cancelled batch starts nothing more, and keeps what it paid for', async () => {
  const signals = [];
  const { predict, model } = reviewProject(many(4), (_, signal) =>
    signals.push(signal) === 1 ? CLEAN : new Promise(() => {}),
  );
  const controller = new AbortController();
  const batch = predict({ files: Object.keys(many(4)), concurrency: 1 }, { signal: controller.signal });
  await vi.waitFor(() => expect(signals).toHaveLength(2), 60_000);
  controller.abort();
  await expect(batch).rejects.toThrow(/abort/i);
  expect([signals[1].aborted, model.requests.length]).toEqual([true, 2]);
  expect(await predict({ file: 'f0.js' })).toMatchObject({ cached: true });
});

test('reports progress while a model thinks, so that a client does not give up', async () => {
  vi.useFakeTimers({ toFake: ['setInterval', 'clearInterval'] });
  const reports = [];
  const { predict } = reviewProject(many(1), () => {
    reports.length = 0;
    vi.advanceTimersByTime(60_000);
    return CLEAN;
  });
  await predict({ file: 'f0.js' }, { onProgress: (report) => reports.push(report) }).finally(() => vi.useRealTimers());
  expect(reports.filter(({ done }) => done === 0).length).toBeGreaterThan(5);
});
