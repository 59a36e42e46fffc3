import fs from 'node:fs';
import path from 'node:path';
import { describe, expect, test, vi } from 'vitest';
import { listProviders } from '../../../engine/features/predict/list-providers';
import { predictQueries } from '../../../engine/features/predict/queries';
import { callTool } from '../../../engine/toolkit/tool';
import { commitAll, makeProject } from '../../support/project';
import { claudeSays, codexSays, fakeClis, isRunning, setEnv } from './fake-cli';
import { answer, claim, CLEAN, MISSPELLED, PRICE, reviewProject } from './scripted-model';

const NOTE_CALL = 'note({ args, input, cwd: process.cwd(), files: fs.readdirSync("."), env: process.env });';

const ask = (provider, input = {}, task = {}) =>
  reviewProject({ 'a.js': PRICE }).predict({ file: 'a.js', provider, ...input }, task);

describe.skipIf(process.platform === 'win32')('a model CLI', () => {
  test('is the first installed of claude, codex and copilot, and each has its own saved verdicts', async () => {
    const { bin } = fakeClis({ copilot: 'process.exit(1)', codex: codexSays(CLEAN), claude: claudeSays(CLEAN) });
    const { predict } = reviewProject({ 'a.js': PRICE });
    for (const expected of ['claude', 'codex', 'copilot']) {
      const { viaProvider, cached } = await predict({ file: 'a.js', provider: undefined });
      expect([viaProvider, cached]).toEqual([expected, undefined]);
      fs.rmSync(path.join(bin, expected));
    }
  });

  test('runs in an empty folder that is then removed, with the prompt on stdin and nothing of the project', async () => {
    const { notes } = fakeClis({ claude: NOTE_CALL + claudeSays(CLEAN) });
    const { root, predict } = reviewProject({ 'a.js': PRICE, 'node_modules/.bin/node': '' });
    setEnv({ PATH: `${root}/node_modules/.bin:.::${root}:/usr/bin`, PWD: root, INIT_CWD: root, CLAUDECODE: '1' });
    await predict({ file: 'a.js', provider: 'claude', model: 'opus[1m]' });
    const [{ args, input, cwd, files, env }] = notes();
    expect([files, fs.existsSync(cwd), env.CLAUDECODE]).toEqual([[], false, undefined]);
    expect(input).toMatch(/^# File under review[^]*item\.tax/);
    expect(args.join(' ')).toContain('--model opus[1m]');
    expect(JSON.stringify([args, env])).not.toContain(root);
    expect(env.PATH.split(':').slice(1)).toEqual(['/usr/bin']);
  });

  test("is asked again when the user's settings choose another model, and names a gateway by its host", async () => {
    const { notes } = fakeClis({ claude: NOTE_CALL + claudeSays(CLEAN) });
    const { predict, workspace } = reviewProject({ 'a.js': PRICE });
    for (const model of ['sonnet', 'opus', 'sonnet']) {
      const settings = {
        model,
        env: { ANTHROPIC_BASE_URL: 'https://me:secret@gateway.example.invalid/v1?key=secret' },
      };
      setEnv({ CLAUDE_CONFIG_DIR: makeProject({ 'settings.json': JSON.stringify(settings) }) });
      await predict({ file: 'a.js', provider: 'claude' });
    }
    expect(notes()).toHaveLength(2);
    expect(predictQueries.chosenProvider({}, workspace)).toEqual({
      provider: 'claude',
      sendsCode: true,
      model: 'sonnet',
      gateway: 'gateway.example.invalid',
    });
  });

  test('is sent no text that it would read as a file or a skill, and other code as it is', async () => {
    const { notes } = fakeClis({ claude: NOTE_CALL + claudeSays(CLEAN), codex: NOTE_CALL + codexSays(CLEAN) });
    const source =
      'import x from \'@/x\';\n// @/etc/a @~/b @../c @d/../../e @"f g" @C:\\h $deploy\n@Get() class A { a = `${x}`; }\n';
    const { predict } = reviewProject({ 'a.ts': source });
    for (const provider of ['claude', 'codex']) await predict({ file: 'a.ts', provider });
    const [claude, codex] = notes().map(({ input }) => input);
    expect(claude.match(/@\S*/g)).toEqual(["@/x';", '@Get()']);
    expect(codex.match(/\$\S*/g)).toEqual(['${x}`;']);
  });

  test('never runs in an untrusted workspace, nor does git or the editor', async () => {
    const { notes } = fakeClis({ claude: NOTE_CALL });
    const { root, predict, workspace, model } = reviewProject({ 'a.js': MISSPELLED });
    commitAll(root);
    workspace.trusted = false;
    for (const provider of ['claude', 'editor'])
      expect((await predict({ file: 'a.js', provider })).error).toMatch(/not trusted/);
    expect(await predict({ file: 'a.js', provider: undefined })).toMatchObject({ viaProvider: 'local', line: 2 });
    await expect(predict({ file: 'a.js', provider: 'local', base: 'HEAD' })).rejects.toThrow(/trust/);
    expect((await callTool(listProviders, {}, workspace)).providers[0]).toMatchObject({
      installed: true,
      signedIn: null,
    });
    expect(await predictQueries.tryProvider({}, workspace, {})).toMatchObject({ ok: false });
    expect([notes(), model.requests]).toEqual([[], []]);
  });

  test('has no key of the user quoted from its errors', async () => {
    fakeClis({
      claude:
        'console.error("401: bad key", process.env.HOUSE_TOKEN, "sk-ant-0123456789abc at https://me:pw@x.invalid/?key=abc"); process.exit(1)',
    });
    setEnv({ HOUSE_TOKEN: 'correct-horse' });
    expect((await ask('claude')).error).toMatch(
      /signed out.*\(401: bad key \[hidden\] \[hidden\] at https:\/\/\[hidden\]@x\.invalid\/\?key=\[hidden\]\)$/,
    );
  });

  test.each([
    ['claude', 'process.exit(126)', /could not be started\. Reinstall/],
    ['claude', 'process.kill(process.pid, "SIGKILL")', /claude failed.*SIGKILL/],
    ['copilot', 'console.error("No authentication information found")', /signed out/],
    ['claude', 'console.log("Update available")', /malformed/],
    [
      'claude',
      'process.stdout.on("error", () => {}).write("x".repeat(2e7)); setInterval(() => {}, 1000)',
      /malformed.*did not end/,
    ],
    [
      'claude',
      `say({ type: 'result', subtype: 'success', is_error: true, result: ${JSON.stringify(CLEAN)} })`,
      /claude failed/,
    ],
    [
      'codex',
      `say({ type: 'item.completed', item: { type: 'agent_message', text: ${JSON.stringify(CLEAN)} } })`,
      /codex failed/,
    ],
    [
      'codex',
      'console.error("Error: unknown configuration field `features.shell_tool`"); process.exit(1)',
      /shell_tool/,
    ],
    [
      'copilot',
      `say({ type: 'assistant.message', data: { content: ${JSON.stringify(CLEAN)} } }); say({ type: 'abort' })`,
      /copilot failed/,
    ],
    [
      'copilot',
      `say({ type: 'user.message', data: { content: '401 rate limit' } }); process.exit(1)`,
      /copilot failed/,
    ],
  ])('%s is unavailable after: %s', async (provider, script, error) => {
    fakeClis({ [provider]: script });
    setEnv({ FAULTLINE_PROVIDER_TIMEOUT: '60' });
    expect(await ask(provider)).toMatchObject({ status: 'unavailable', error: expect.stringMatching(error) });
  });

  const copilotSays = (text: string) =>
    `say({ type: 'assistant.message', data: { content: ${JSON.stringify(text)} } });`;
  const FOUND = answer(claim());

  test.each([
    ['claude', 'fails', `${claudeSays(CLEAN)} process.exit(1)`, 'none'],
    ['claude', 'hangs', `${claudeSays(FOUND)} setInterval(() => {}, 1000)`, 'actionable'],
    ['codex', 'fails', `${codexSays(CLEAN)} process.exit(127)`, 'none'],
    ['codex', 'fails its turn', codexSays(FOUND).replace("'turn.completed'", "'turn.failed'"), 'actionable'],
    [
      'copilot',
      'hangs',
      `${copilotSays(CLEAN)} say({ type: 'result', exitCode: 0 }); setInterval(() => {}, 1000)`,
      'none',
    ],
    ['copilot', 'is killed', `${copilotSays(FOUND)} process.kill(process.pid, 'SIGKILL')`, 'actionable'],
  ])('%s has its complete answer kept when it then %s', async (provider, _, script, status) => {
    fakeClis({ [provider]: `if (args[0] === 'mcp') process.exit(); ${script}` });
    const { predict } = reviewProject({ 'a.js': PRICE });
    expect(await predict({ file: 'a.js', provider })).toMatchObject({ status });
    expect(await predict({ file: 'a.js', provider })).toMatchObject({ status, cached: true });
  });

  test('a wrapper that offers to install copilot never reads a yes, and does not count as installed', async () => {
    const { notes } = fakeClis({
      copilot: `console.log("Install GitHub Copilot CLI? ['y/N']"); note(/^y/i.test(input));`,
    });
    expect((await ask('copilot')).error).toMatch(/could not be started.*only offers to install/);
    const { providers } = await callTool(listProviders, {}, reviewProject({}).workspace);
    expect(providers[2]).toMatchObject({ installed: false, hint: expect.stringMatching(/gave no version/) });
    expect(new Set(notes())).toEqual(new Set([false]));
  });

  test('of another release is run again without a switch that it lacks', async () => {
    const refuse = (arg, message) =>
      `if (args.includes('${arg}')) { console.error(${JSON.stringify(message)}); process.exit(1); }`;
    const { notes } = fakeClis({
      claude: refuse('--safe-mode', "error: unknown option '--safe-mode'") + claudeSays(CLEAN),
      codex:
        refuse('features.goals=false', 'Error: unknown configuration field `features.goals` for -c/--config.') +
        refuse('agents.enabled=false', 'Error: unknown configuration field `agents` for -c/--config.') +
        NOTE_CALL +
        codexSays(CLEAN),
    });
    for (const provider of ['claude', 'codex']) expect(await ask(provider)).toMatchObject({ status: 'none' });
    expect(notes()[0].args).toEqual(expect.arrayContaining(['features.hooks=false', 'features.shell_tool=false']));
  });

  test('codex is not started when its servers cannot be told from its config', async () => {
    const { notes } = fakeClis({ codex: NOTE_CALL });
    setEnv({ CODEX_HOME: makeProject({ 'config.toml': '[mcp_servers.' }) });
    expect([(await ask('codex')).error, notes()]).toEqual([expect.stringMatching(/config\.toml cannot be read/), []]);
  });

  test('is listed with its version, and with nothing else that it prints', async () => {
    fakeClis({
      claude:
        'console.log(args[0] === "auth" ? JSON.stringify({ loggedIn: true, key: "sk-secret" }) : "2.1.0 (Claude Code)")',
      copilot: 'process.exit(126)',
    });
    expect(
      JSON.parse(JSON.stringify(await callTool(listProviders, {}, reviewProject({}).workspace))).providers,
    ).toEqual([
      { id: 'claude', installed: true, version: '2.1.0', signedIn: true, provisional: true },
      { id: 'codex', installed: false, signedIn: false, hint: 'Install it with `npm install -g @openai/codex`.' },
      { id: 'copilot', installed: true, signedIn: null, hint: expect.stringMatching(/could not be started/) },
    ]);
  });

  describe('that starts stubborn children', () => {
    const family = (detached: boolean[], then: string) => `
      const stubborn = 'process.on("SIGTERM", () => {}); setInterval(() => {}, 1000); process.send(1)';
      const start = (detached) => require('child_process').spawn(process.execPath, ['-e', stubborn], { detached, stdio: [0, 1, 2, 'ipc'] });
      const children = ${JSON.stringify(detached)}.map(start);
      process.on('SIGTERM', () => {});
      Promise.all(children.map((child) => require('events').once(child, 'message'))).then(() => {
        note([process.pid, ...children.map(({ pid }) => pid)]);
        ${then}
      });`;
    const allEnd = (pids) => vi.waitFor(() => expect(pids.filter(isRunning)).toEqual([]), 20_000);

    test('has them all ended by a cancel, even one in a group of its own', async () => {
      const { notes } = fakeClis({ claude: family([false, true], '') });
      const controller = new AbortController();
      const call = ask('claude', {}, { signal: controller.signal });
      await vi.waitFor(() => expect(notes()[0].filter(isRunning)).toHaveLength(3), 60_000);
      controller.abort();
      await expect(call).rejects.toThrow(/abort/i);
      await allEnd(notes()[0]);
    });

    test('gives its answer although they hold its pipes, and leaves none behind', async () => {
      const { notes } = fakeClis({ claude: family([false], `${claudeSays(CLEAN)} process.exit(0);`) });
      expect(await ask('claude')).toMatchObject({ status: 'none' });
      await allEnd(notes()[0]);
    });
  });
});
