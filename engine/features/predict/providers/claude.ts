import os from 'node:os';
import path from 'node:path';
import { z } from 'zod';
import { failureFrom, ProviderFailure } from '../failure';
import { events, exitFailure, readJson } from './cli-output';
import type { Cli } from './provider';

const FLAGS = [
  ...['-p', '--output-format', 'json', '--tools=', '--strict-mcp-config', '--disable-slash-commands'],
  '--no-session-persistence',
  // The user's settings hold their gateway and key helper. `--bare` would also drop a subscription's sign-in.
  ...['--setting-sources', 'user'],
];

const ENV = {
  // Otherwise `@path` anywhere in the prompt sends that file along, even with no tools.
  CLAUDE_CODE_DISABLE_ATTACHMENTS: '1',
  CLAUDE_CODE_DISABLE_CLAUDE_MDS: '1',
  // By default a refused key is retried for three minutes.
  CLAUDE_CODE_MAX_RETRIES: '2',
};

/** These outrank the user's settings, whose `env` would outrank the environment. */
const SETTINGS = JSON.stringify({ verbose: false, disableAllHooks: true, env: ENV });

const resultShape = z.object({
  type: z.literal('result'),
  is_error: z.boolean().optional(),
  result: z.string().nullish(),
  errors: z.array(z.string()).optional().catch(undefined),
  api_error_status: z.number().nullish(),
  terminal_reason: z.string().nullish(),
  total_cost_usd: z.number().optional(),
  usage: z.record(z.string(), z.unknown()).optional(),
  modelUsage: z.record(z.string(), z.unknown()).optional(),
});

const settingsShape = z.object({
  model: z.string().optional(),
  env: z.object({ ANTHROPIC_MODEL: z.string(), ANTHROPIC_BASE_URL: z.string() }).partial().optional(),
});

export const claude: Cli<'claude'> = {
  id: 'claude',
  label: 'Claude Code',
  description: 'The Claude Code command line, with its sign-in.',
  vendor: 'Anthropic',
  npmPackage: '@anthropic-ai/claude-code',
  signIn: 'Run `claude auth login` in a terminal, or check ANTHROPIC_API_KEY.',

  // A second lock on attachments. The working folder is empty, so only a path that leaves it names a file.
  escape: (text) => text.replace(/(?<![\w'"`])@(?=["~./\\]|[a-z]:[\\/]|\S{0,200}\.\.[\\/])/gi, '\\u0040'),

  configured() {
    const home = process.env.CLAUDE_CONFIG_DIR || path.join(os.homedir(), '.claude');
    const settings = readJson(path.join(home, 'settings.json'), settingsShape);
    const env = { ...process.env, ...settings?.env };
    return { model: env.ANTHROPIC_MODEL ?? settings?.model, url: env.ANTHROPIC_BASE_URL };
  },

  async ask({ system, prompt, model }, sandbox) {
    const args = [
      ...FLAGS,
      ...['--system-prompt-file', sandbox.write('system.md', system)],
      ...['--settings', sandbox.write('settings.json', SETTINGS)],
      ...(model ? ['--model', model] : []),
    ];
    const options = { input: prompt, env: ENV, isLast: (line: string) => events(line, resultShape).length > 0 };
    let run = await sandbox.run([...args, '--safe-mode'], options);
    // An older release refuses the flag before it sends anything. The settings above isolate it as well.
    if (/unknown option.*--safe-mode/.test(run.stderr)) run = await sandbox.run(args, options);
    const result = events(run.stdout, resultShape).at(-1);
    if (!result)
      throw run.exitCode === 0 && !run.failure
        ? new ProviderFailure(run.stdout ? 'malformed' : 'empty')
        : exitFailure(run);
    // `subtype` says "success" for a failed call too.
    if (result.is_error ?? run.exitCode !== 0) {
      const { result: text, errors = [], api_error_status: status, terminal_reason: reason } = result;
      throw failureFrom([text, ...errors, status, reason].filter(Boolean).join('; '));
    }
    const tokens = (...names: string[]): number =>
      names.reduce((sum, name) => sum + (Number(result.usage?.[`${name}_tokens`]) || 0), 0);
    return {
      text: result.result ?? '',
      model: Object.keys(result.modelUsage ?? {}).join(', ') || undefined,
      usage: {
        inputTokens: tokens('input', 'cache_read_input', 'cache_creation_input'),
        outputTokens: tokens('output'),
        costUsd: result.total_cost_usd,
      },
    };
  },

  async signInState(sandbox) {
    const { stdout } = await sandbox.run(['auth', 'status']);
    const loggedIn = /"loggedIn":\s*(true|false)/.exec(stdout)?.[1];
    if (loggedIn === undefined) return { signedIn: null };
    return loggedIn === 'true' ? { signedIn: true, provisional: true } : { signedIn: false };
  },
};
