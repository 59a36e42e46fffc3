import os from 'node:os';
import path from 'node:path';
import { z } from 'zod';
import { failureFrom, ProviderFailure } from '../failure';
import type { Sandbox } from '../process/sandbox';
import { wholePrompt } from '../model/prompt';
import { events, exitFailure, parseJson, readJson } from './cli-output';
import type { Cli } from './provider';

const FLAGS = [
  // An empty list would leave every tool on. `none` is simply the name of no tool.
  ...['--output-format', 'json', '--available-tools=none', '--no-custom-instructions', '--disable-builtin-mcps'],
  ...['--no-ask-user', '--no-auto-update', '--no-remote-export'],
  // The user's hooks stop only for a setting in a trusted working folder.
  '--trust-folder',
];

const OFFERS_INSTALL = /install GitHub Copilot CLI\?/i;

const eventShape = z.object({
  type: z.enum(['assistant.message', 'session.error', 'abort', 'result']),
  exitCode: z.number().optional(),
  data: z
    .object({
      content: z.string().optional(),
      errorType: z.string().optional(),
      message: z.string().optional(),
      statusCode: z.number().optional(),
    })
    .optional(),
});

const tokensShape = z.object({ usage: z.object({ inputTokens: z.number(), outputTokens: z.number() }) });
const usageShape = z.object({ modelMetrics: z.record(z.string(), tokensShape) });
const serversShape = z.object({ mcpServers: z.record(z.string(), z.unknown()) });

const isLast = (line: string): boolean => events(line, eventShape).some(({ type }) => type === 'result');

const userFile = (name: string): string =>
  path.join(process.env.COPILOT_HOME || path.join(os.homedir(), '.copilot'), name);

/** The user's MCP servers start even with every tool off, and one may be Faultline. Only the CLI knows a plugin's. */
async function serverNames(sandbox: Sandbox): Promise<string[]> {
  const { stdout } = await sandbox.run(['mcp', 'list', '--json'], { env: { COPILOT_ALLOW_ALL: undefined } });
  const listed = parseJson(stdout, serversShape) ?? readJson(userFile('mcp-config.json'), serversShape);
  return Object.keys(listed?.mcpServers ?? {});
}

export const copilot: Cli<'copilot'> = {
  id: 'copilot',
  label: 'Copilot CLI',
  description: 'The GitHub Copilot command line, with its sign-in.',
  vendor: 'GitHub',
  npmPackage: '@github/copilot',
  signIn: 'Run `copilot login` in a terminal, or check COPILOT_GITHUB_TOKEN.',

  configured: () => ({
    model: process.env.COPILOT_MODEL ?? readJson(userFile('settings.json'), z.object({ model: z.string() }))?.model,
    url: process.env.COPILOT_PROVIDER_BASE_URL,
  }),

  async ask(request, sandbox) {
    sandbox.write(path.join(path.basename(sandbox.cwd), '.github/copilot/settings.json'), '{"disableAllHooks":true}');
    const usageFile = path.join(sandbox.folder, 'usage.json');
    // Only another home keeps the prompt out of its history. A subscription's sign-in may live in the user's own.
    const home = process.env.COPILOT_PROVIDER_BASE_URL ? { COPILOT_HOME: path.join(sandbox.folder, 'home') } : {};
    const servers = home.COPILOT_HOME ? [] : await serverNames(sandbox);
    const run = await sandbox.run(
      [
        ...FLAGS,
        ...servers.map((name) => `--disable-mcp-server=${name}`),
        ...['--usage-output-file', usageFile],
        ...(request.model ? ['--model', request.model] : []),
      ],
      // A wrapper that offers to install the CLI takes a first line that begins with a Y for a yes.
      { input: `\n${wholePrompt(request)}`, env: { ...home, COPILOT_ALLOW_ALL: undefined }, isLast },
    );
    const all = events(run.stdout, eventShape);
    if (all.length === 0 && OFFERS_INSTALL.test(run.stdout))
      throw new ProviderFailure('not_started', 'What was found only offers to install it.');
    const last = all.findLast(({ type }) => type !== 'result');
    const error = all.findLast(({ type }) => type === 'session.error')?.data;
    // An aborted run can end with status 0, and so does a wrapper whatever the CLI did.
    const status = all.findLast(({ type }) => type === 'result')?.exitCode ?? (run.failure ? undefined : run.exitCode);
    const isDone = status === 0 && (last ? last.type === 'assistant.message' : all.length > 0 || run.stderr === '');
    const failure = error
      ? failureFrom([error.message, error.errorType, error.statusCode].filter(Boolean).join('; '))
      : exitFailure(run);
    const text = all.findLast(({ type }) => type === 'assistant.message')?.data?.content ?? '';
    const [model, metrics] = Object.entries(readJson(usageFile, usageShape)?.modelMetrics ?? {})[0] ?? [];
    return { text, model, usage: metrics?.usage, failure: isDone ? undefined : failure };
  },

  signInState: () => Promise.resolve({ signedIn: null }),
};
