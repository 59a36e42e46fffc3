import { expect, onTestFinished, test, vi } from 'vitest';
import { z } from 'zod';
import { Model, strictObject } from '../../../engine/features/predict';
import { predictQueries } from '../../../engine/features/predict/queries';
import { codexSays, fakeClis } from './fake-cli';
import { reviewProject } from './scripted-model';

const format = {
  schema: z.object({ script: z.string().transform((script) => script.split(';')) }),
  jsonSchema: strictObject({ script: { type: 'string' } }),
};
const question = { system: 'You write scripts.', prompt: 'Call $run.', format };

test("a feature's own question is paid for once, and again with refresh", async () => {
  const { workspace, model: service } = reviewProject({}, 'Here it is: {"script":"a;b"}');
  const model = await Model.choose(workspace, { provider: 'editor' }, {});
  expect(await model.ask(question)).toEqual({ answer: { script: ['a', 'b'] }, model: 'scripted' });
  expect(await model.ask(question)).toEqual({ answer: { script: ['a', 'b'] }, model: 'scripted', cached: true });
  expect(model.calls).toBe(1);
  await (await Model.choose(workspace, { provider: 'editor', refresh: true }, {})).ask(question);
  expect(service.requests).toHaveLength(2);
});

test('a reply of another shape is an error in the wording of the host, and is not saved', async () => {
  const { workspace } = reviewProject({}, '{"script":1}');
  const model = await Model.choose(workspace, { provider: 'editor' }, { wording: ({ cause }) => `Host: ${cause}` });
  expect((await model.ask(question)).error).toMatch(/^Host: .*malformed/);
  expect(model.saved(await model.prepare(question))).toBeUndefined();
});

test('the provider local asks nothing', async () => {
  const { workspace, model: service } = reviewProject({});
  const model = await Model.choose(workspace, { provider: 'local' }, {});
  expect(model.available).toBe(false);
  expect((await model.ask(question)).error).toMatch(/asks no model/);
  expect(service.requests).toEqual([]);
});

test('codex gets the escaped prompt and the JSON schema of the question', async () => {
  const { notes } = fakeClis({
    codex: `note({ input, schema: JSON.parse(fs.readFileSync(args[args.indexOf('--output-schema') + 1])) }); ${codexSays('{"script":"a"}')}`,
  });
  const model = await Model.choose(reviewProject({}).workspace, { provider: 'codex' }, {});
  expect((await model.ask(question)).answer).toEqual({ script: ['a'] });
  expect(notes()).toEqual([{ input: 'Call \\u0024run.', schema: format.jsonSchema }]);
});

test('progress is repeated while a call lasts, and not after it', async () => {
  const { workspace } = reviewProject({}, () => (vi.advanceTimersByTime(10_000), '{"script":"a"}'));
  const onProgress = vi.fn();
  const model = await Model.choose(workspace, { provider: 'editor' }, { onProgress });
  vi.useFakeTimers({ toFake: ['setInterval', 'clearInterval'] });
  onTestFinished(() => void vi.useRealTimers());
  await model.ask(question);
  vi.advanceTimersByTime(10_000);
  expect(onProgress).toHaveBeenCalledTimes(2);
});

test("a file's prompt fits the limit of the editor's model, and says what was left out", async () => {
  const source = Array.from({ length: 900 }, (_, i) => `export function f${i}(a) {\n  return a.b + ${i};\n}\n`).join(
    '',
  );
  const { workspace, predict, model } = reviewProject({ 'a.js': source });
  predictQueries.setEditorModelLimit({ model: 'small', characters: 20_000 }, workspace);
  expect((await predict({ file: 'a.js', model: 'small' })).truncated).toMatch(/Not reviewed: lines .* to this model/);
  const [{ system, prompt }] = model.requests;
  expect(system.length + prompt.length).toBeGreaterThan(15_000);
  expect(system.length + prompt.length).toBeLessThanOrEqual(20_000);
});
