import { spawn } from 'node:child_process';
import { once } from 'node:events';
import fs from 'node:fs';
import os from 'node:os';
import { describe, expect, test, vi } from 'vitest';
import { bundledFile } from '../../engine/base/build';
import { ANSWER_FORMAT } from '../../engine/features/predict/answer';
import { SYSTEM_PROMPT } from '../../engine/features/predict/system-prompt';
import { TOKENS } from '../support/mock-model-apis';
import { makeProject, writeFiles } from '../support/project';
import { CLI_NAMES, describeWithRealClis, startRealClis } from '../support/real-clis';
import manifest from './package.json';
import { ANSWER, faultline, review, SOURCE } from './review';

const PATIENTLY = { timeout: 120_000, interval: 100 };

const reviewFolders = () => fs.readdirSync(os.tmpdir()).filter((name) => name.startsWith('faultline-review-'));

/** codex puts the tools of newer models in its input. */
function toolsOffered({ tools = [], input = [] }) {
  const all = [...tools, ...input.flatMap((item) => item.tools ?? [])].flatMap((tool) => tool.tools ?? tool);
  return all.map((tool) => tool.name ?? tool.function?.name ?? tool.type).sort();
}

describeWithRealClis('the real CLIs', () => {
  describe.each(CLI_NAMES)('%s', (provider) => {
    test('is sent the printed prompt in one request, and its answer becomes the verdict', async () => {
      const { mock, env, processes } = await startRealClis({ text: ANSWER });
      const root = makeProject({ 'a.js': SOURCE });
      expect(await review(root, env, provider, '--verbose', '--model', 'chosen-model')).toMatchObject({
        exit: 0,
        status: 'actionable',
        line: 2,
        viaProvider: provider,
        model: 'chosen-model',
        usage: { inputTokens: TOKENS.input, outputTokens: TOKENS.output },
      });
      expect(mock.requests).toHaveLength(1);
      const [{ text, body }] = mock.requests;
      const printed = await faultline(root, env, 'predict', 'a.js', '--provider', provider, '--print-prompt');
      expect(printed.stdout).toContain('ünïcödé 漢字');
      expect(text).toContain(SYSTEM_PROMPT);
      expect(text).toContain(printed.stdout.replace(SYSTEM_PROMPT, '').trim());
      expect(text).not.toContain(root);
      expect(body.model).toBe('chosen-model');
      expect(toolsOffered(body)).toEqual([]);
      expect([processes(), reviewFolders()]).toEqual([[], []]);
    });

    test.each([
      ['401', { fail: 401 }, /is signed out, or its key was refused\. Run `\w+ (auth )?login`/],
      ['429', { fail: 429 }, /is rate-limited or out of quota\. Wait/],
      ['an unknown model', { fail: 404 }, /does not know that model/],
      ['a prompt that is too long', { fail: 400 }, /The prompt is too long/],
      ['an empty reply', { text: '' }, /gave an empty reply/],
      ['prose', { text: 'Looks good to me.' }, /gave a malformed reply.*Looks good to me/],
    ] as const)('is unavailable on %s', async (_, behaviour, error) => {
      const { mock, env, processes } = await startRealClis(behaviour);
      const reply = await review(makeProject({ 'a.js': SOURCE }), env, provider);
      expect(reply).toMatchObject({ exit: 2, status: 'unavailable', error: expect.stringMatching(error) });
      expect(mock.requests.length).toBeGreaterThan(0);
      expect(processes()).toEqual([]);
    });

    test('is stopped by our time-out when the service hangs', async () => {
      const { mock, env, processes } = await startRealClis({ fail: 'hang' });
      const root = makeProject({ 'a.js': SOURCE });
      // On a slow machine the first limit may pass before the CLI has sent anything.
      for (let seconds = 4; mock.requests.length === 0 && seconds < 200; seconds *= 3) {
        const reply = await review(root, { ...env, FAULTLINE_PROVIDER_TIMEOUT: String(seconds) }, provider);
        expect(reply).toMatchObject({ exit: 2, status: 'unavailable', error: expect.stringMatching(/timed out/) });
        await vi.waitFor(() => expect(processes()).toEqual([]), 2000);
      }
      expect(mock.requests).toHaveLength(1);
    });

    test.each(['SIGINT', 'SIGKILL'] as const)('leaves nothing behind when Faultline gets %s', async (signal) => {
      const { mock, env, processes } = await startRealClis({ fail: 'hang' });
      const args = [bundledFile('cli.js'), 'predict', 'a.js', '--provider', provider];
      const child = spawn(process.execPath, args, { cwd: makeProject({ 'a.js': SOURCE }), env, stdio: 'ignore' });
      await vi.waitFor(() => expect(mock.requests).toHaveLength(1), PATIENTLY);
      expect(processes()).not.toEqual([]);
      child.kill(signal);
      await once(child, 'exit');
      await vi.waitFor(() => expect([processes(), reviewFolders()]).toEqual([[], []]), PATIENTLY);
    });
  });

  test('are listed with their versions and sign-in, without a model call', async () => {
    const { mock, env } = await startRealClis();
    const list = async (env) =>
      JSON.parse((await faultline(makeProject(), env, 'providers', '--json')).stdout).providers;
    const pinned = manifest.dependencies;
    expect(await list(env)).toMatchObject([
      { id: 'claude', version: pinned['@anthropic-ai/claude-code'], signedIn: true, provisional: true },
      { id: 'codex', version: pinned['@openai/codex'], signedIn: true, provisional: true },
      { id: 'copilot', version: pinned['@github/copilot'], signedIn: null },
    ]);
    const { ANTHROPIC_API_KEY, CODEX_API_KEY, ...signedOut } = env;
    expect(await list(signedOut)).toMatchObject([
      { installed: true, signedIn: false, hint: expect.stringContaining('claude auth login') },
      { installed: true, signedIn: false, hint: expect.stringContaining('codex login') },
      { installed: true, signedIn: null },
    ]);
    expect(mock.requests).toEqual([]);
  });

  test('claude and copilot say that they are signed out before they send anything', async () => {
    const { mock, env } = await startRealClis({ text: ANSWER });
    const { ANTHROPIC_API_KEY, COPILOT_OFFLINE, COPILOT_PROVIDER_BASE_URL, ...signedOut } = env;
    for (const provider of ['claude', 'copilot'])
      expect((await review(makeProject({ 'a.js': SOURCE }), signedOut, provider)).error).toMatch(/is signed out/);
    expect(mock.requests).toEqual([]);
  });

  test("claude uses a subscription's sign-in, and a gateway from the user's settings", async () => {
    const { mock, env, home } = await startRealClis({ text: ANSWER });
    const { ANTHROPIC_API_KEY, ANTHROPIC_BASE_URL, ...rest } = env;
    const claudeAiOauth = { accessToken: 'dummy-oauth', expiresAt: Date.now() + 1e10, scopes: ['user:inference'] };
    writeFiles(home, {
      '.claude/.credentials.json': JSON.stringify({ claudeAiOauth }),
      '.claude/settings.json': JSON.stringify({ verbose: true, env: { ANTHROPIC_BASE_URL: `${mock.url}/gateway` } }),
    });
    expect(await review(makeProject({ 'a.js': SOURCE }), rest, 'claude')).toMatchObject({ status: 'actionable' });
    expect(mock.requests).toMatchObject([
      { url: expect.stringMatching(/^\/gateway\//), headers: { authorization: 'Bearer dummy-oauth' } },
    ]);
  });

  test("codex's default model keeps only the tools that the manual names, and is held to the schema", async () => {
    const { mock, env } = await startRealClis({ text: ANSWER });
    await review(makeProject({ 'a.js': SOURCE }), env, 'codex');
    const [{ body }] = mock.requests;
    expect(toolsOffered(body)).toEqual(['exec', 'send_message_to_user_async', 'wait']);
    expect(body.text.format).toMatchObject({ strict: true, schema: ANSWER_FORMAT.jsonSchema });
  });

  test("codex sends the code to the user's own gateway and nowhere else", async () => {
    const { mock, env, home } = await startRealClis({ text: ANSWER });
    writeFiles(home, {
      '.codex/config.toml': `model = "house-model"\nmodel_provider = "house"\nanalytics.enabled = false
[model_providers.house]\nname = "House"\nbase_url = "${mock.url}/house"\nenv_key = "HOUSE_KEY"\n`,
    });
    const reply = await review(makeProject({ 'a.js': SOURCE }), { ...env, HOUSE_KEY: 'dummy-house' }, 'codex');
    expect(reply).toMatchObject({ status: 'actionable', model: 'house-model' });
    expect(mock.requests).toMatchObject([
      { url: '/house/responses', headers: { authorization: 'Bearer dummy-house' } },
    ]);
    expect(mock.others.filter((other) => other.startsWith('CONNECT'))).toEqual([]);
  });
});
