import { Worker } from 'node:worker_threads';
import { describe, expect, onTestFinished, test, vi } from 'vitest';
import { Engine } from '../../../engine';
import { bundledFile } from '../../../engine/base/build';
import { makeProject } from '../../support/project';
import { connectMcp, runCli } from '../../support/tools';
import { claudeSays, fakeClis, isRunning } from './fake-cli';
import { answer, claim, CLEAN, MISSPELLED, PRICE } from './scripted-model';

const HANG = 'note(process.pid); setInterval(() => {}, 1000);';

function project() {
  process.env.FAULTLINE_CACHE_DIR = makeProject();
  return makeProject({ 'a.js': PRICE, 'b.js': MISSPELLED });
}

function engineOn(root: string) {
  const engine = new Engine({ roots: [root], trusted: true, askEditorModel: () => Promise.reject(), onCrash() {} });
  onTestFinished(() => engine.dispose());
  return engine;
}

describe.skipIf(process.platform === 'win32')('with a model CLI', () => {
  test('the server, the command line and the editor share one saved verdict', async () => {
    const { notes } = fakeClis({ claude: `note(1); ${claudeSays(answer(claim()))}` });
    const root = project();
    const { client } = await connectMcp([root]);
    expect(client.getInstructions()).toMatch(/predict_failures[^]*separate reviewer[^]*background[^]*requirements/);
    const { structuredContent: first } = await client.callTool({
      name: 'predict_failures',
      arguments: { file: 'a.js' },
    });
    expect(first).toMatchObject({
      status: 'actionable',
      viaProvider: 'claude',
      review: expect.stringMatching(/separate reviewer/),
    });
    expect(JSON.parse(runCli(root, ['predict', 'a.js', '--json']).stdout)).toEqual({ ...first, cached: true });
    expect(await engineOn(root).call('predict_failures', { file: 'a.js' })).toMatchObject({ cached: true });
    expect(notes()).toHaveLength(1);
  });

  test('a review cannot start another through Faultline', () => {
    const root = project();
    const inner = JSON.stringify([bundledFile('cli.js'), 'predict', `${root}/b.js`, '--provider', 'claude', '--json']);
    const callBack = `if (input.includes('a.js')) note(JSON.parse(require('child_process').spawnSync(process.execPath, ${inner}).stdout));`;
    const { notes } = fakeClis({ claude: callBack + claudeSays(CLEAN) });
    expect(runCli(root, ['predict', 'a.js']).status).toBe(0);
    expect(notes()).toMatchObject([{ status: 'unavailable', error: expect.stringMatching(/started by a review/) }]);
  });

  test.each(['cancels', 'goes away'])('the CLI ends when the MCP client %s', async (how) => {
    const { notes } = fakeClis({ claude: HANG });
    const { client } = await connectMcp([project()]);
    const controller = new AbortController();
    const call = client.callTool({ name: 'predict_failures', arguments: { file: 'a.js' } }, undefined, {
      signal: controller.signal,
    });
    const refused = expect(call).rejects.toThrow();
    await vi.waitFor(() => expect(notes().filter(isRunning)).toHaveLength(1), 50_000);
    await (how === 'cancels' ? controller.abort() : client.close());
    await refused;
    await vi.waitFor(() => expect(notes().filter(isRunning)).toEqual([]), 50_000);
  });

  test("the CLI ends when the engine's thread dies", async () => {
    const { notes } = fakeClis({ claude: HANG });
    const posted = vi.spyOn(Worker.prototype, 'postMessage');
    const refused = expect(engineOn(project()).call('predict_failures', { file: 'a.js' })).rejects.toThrow(/stopped/);
    await vi.waitFor(() => expect(notes().filter(isRunning)).toHaveLength(1), 50_000);
    await (posted.mock.contexts[0] as Worker).terminate();
    await refused;
    await vi.waitFor(() => expect(notes().filter(isRunning)).toEqual([]), 50_000);
  });

  test("a model's words reach the terminal as text, and --print-prompt sends nothing", () => {
    const reason = 'Bad\x1b[2J\nb.js  none';
    const { notes } = fakeClis({ claude: `note(input); ${claudeSays(answer(claim({ reason })))}` });
    const root = project();
    const printed = runCli(root, ['predict', 'a.js', '--print-prompt']).stdout;
    expect(notes()).toEqual([]);
    const { stdout, status } = runCli(root, ['predict', 'a.js']);
    expect([status, stdout]).toEqual([
      0,
      expect.stringContaining('a.js:3  actionable  null_reference 0.80\n  Bad\\u001b[2J b.js  none\n'),
    ]);
    expect(printed.endsWith(`\n\n${notes()[0]}\n`)).toBe(true);
  });
});

test.each([
  [['a.js', 'b.js', '--provider', 'local'], 0, /b\.js:2 {2}actionable[^]*2 files: 1 actionable, 1 none\./],
  [['a.js', 'c.js', '--provider', 'local'], 2, /Not reviewed:\n {2}c\.js: .*does not exist[^]*1 none, 1 failed/],
  [['a.js'], 2, /a\.js {2}unavailable {2}not reviewed\n {2}No model CLI is installed/],
  [['a.js', '--provider', 'editor'], 2, /works only inside the editor/],
  [['c.js'], 2, /^faultline: file: .*c\.js does not exist/],
  [['a.js', 'b.js', '--print-prompt'], 0, /^===== a\.js =====\nYou review[^]*\n===== b\.js =====\nYou review/],
  [['a.js', '--print-prompt', '--provider', 'local'], 0, /^Nothing would be sent\.\n$/],
])('predict %j ends with status %s', (args, expected, output) => {
  const { status, stdout, stderr } = runCli(project(), ['predict', ...args]);
  expect([status, stdout + stderr]).toEqual([expected, expect.stringMatching(output)]);
});

test('providers says how to install what is missing', () => {
  expect(runCli(project(), ['providers']).stdout).toMatch(
    /^copilot +no +no +Install it with `npm install -g @github\/copilot`/m,
  );
});
