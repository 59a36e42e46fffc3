import fs from 'node:fs';
import path from 'node:path';
import { expect, test } from 'vitest';
import { makeProject } from '../../support/project';
import { connectMcp } from '../../support/tools';
import { claudeSays, codexSays, fakeClis, setEnv } from './fake-cli';
import { CLEAN, PRICE, reviewProject } from './scripted-model';

function bindSettings() {
  const file = path.join(makeProject(), 'settings.json');
  setEnv({ FAULTLINE_EDITOR_SETTINGS: file });
  return (settings: object) => fs.writeFileSync(file, JSON.stringify({ model: '', sendContext: true, ...settings }));
}

test.skipIf(process.platform === 'win32')(
  "a running server follows the user's settings, whatever the agent asks",
  async () => {
    const noting = (id: string) =>
      `note({ id: '${id}', context: input.includes('item.tax'), model: args.includes('big') });`;
    const { notes } = fakeClis({
      claude: noting('claude') + claudeSays(CLEAN),
      codex: noting('codex') + codexSays(CLEAN),
    });
    const choose = bindSettings();
    const root = makeProject({ 'a.js': "import { price } from './b.js';\nprice({});\n", 'b.js': PRICE });
    const { client } = await connectMcp([root]);
    const ask = async (input = {}) => {
      const call = { name: 'predict_failures', arguments: { file: 'a.js', refresh: true, ...input } };
      return (await client.callTool(call)).structuredContent;
    };
    const refused = (cause: RegExp) => ({ status: 'unavailable', error: expect.stringMatching(cause) });

    expect(await ask()).toMatchObject(refused(/settings cannot be read/));
    choose({ provider: 'local' });
    expect(await ask()).toMatchObject({ viaProvider: 'local' });
    expect(await ask({ provider: 'claude' })).toMatchObject(refused(/faultline\.provider is "local"/));
    choose({ provider: 'editor' });
    expect(await ask()).toMatchObject(refused(/only the editor's own commands/));
    choose({ provider: 'codex', model: 'big', sendContext: false });
    expect(await ask({ provider: 'claude' })).toMatchObject(refused(/faultline\.provider is "codex"/));
    expect(notes()).toEqual([]);

    await ask({ calleeContext: true });
    choose({ provider: 'auto' });
    await ask();
    expect(notes()).toEqual([
      { id: 'codex', context: false, model: true },
      { id: 'claude', context: true, model: false },
    ]);
  },
);

test('a change of the settings stops the rest of a batch', async () => {
  const choose = bindSettings();
  choose({ provider: 'auto' });
  const { predict, model } = reviewProject(
    { 'a.js': PRICE, 'b.js': PRICE },
    () => (choose({ provider: 'local' }), CLEAN),
  );
  const { results } = await predict({ files: ['a.js', 'b.js'], concurrency: 1 });
  expect(results).toMatchObject([{ status: 'none' }, { error: expect.stringMatching(/settings changed/) }]);
  expect(model.requests).toHaveLength(1);
});
