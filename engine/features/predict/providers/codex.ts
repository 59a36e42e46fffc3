import os from 'node:os';
import path from 'node:path';
import { parse } from 'smol-toml';
import { z } from 'zod';
import { readText } from '../../../base/read-text';
import { failureFrom } from '../failure';
import { events, exitFailure } from './cli-output';
import type { Cli } from './provider';

// `--ignore-user-config` is missing on purpose: it drops a gateway's address too, and the code would go elsewhere.
const FLAGS = ['exec', '--json', '--skip-git-repo-check', '--ephemeral', '--ignore-rules', '-s', 'read-only'];

/** Without one of these a model could read the machine or run a program, so a release that refuses it is not used. */
const REQUIRED = ['approval_policy=never', 'notify=[]', 'web_search=disabled', 'features.shell_tool=false'];

const FEATURES_OFF = [
  ...['unified_exec', 'view_image', 'apps', 'plugins', 'hooks', 'multi_agent', 'goals', 'image_generation'],
  ...['sleep_tool', 'tool_suggest', 'shell_snapshot', 'memories', 'browser_use', 'computer_use'],
  ...['unbounded_connection_retries', 'code_mode_host'],
];

/** Each switches off something that another release may not have. */
const OPTIONAL = [
  ...['project_doc_max_bytes=0', "developer_instructions=''", 'agents.enabled=false'],
  ...['skills.include_instructions=false', 'include_permissions_instructions=false'],
  ...['include_environment_context=false', 'tools.experimental_request_user_input.enabled=false'],
  ...FEATURES_OFF.map((name) => `features.${name}=false`),
];

const configShape = z.object({
  model: z.string().optional(),
  model_provider: z.string().optional(),
  model_providers: z.record(z.string(), z.object({ base_url: z.string().optional() })).optional(),
  openai_base_url: z.string().optional(),
  mcp_servers: z.record(z.string(), z.unknown()).optional(),
});

const eventShape = z.object({
  type: z.string(),
  item: z.object({ type: z.string(), text: z.string().optional() }).optional(),
  error: z.object({ message: z.string() }).optional(),
  usage: z.object({ input_tokens: z.number(), output_tokens: z.number() }).optional(),
});

/** Events and items of type `error` also report retries and notices, so only the turn's end counts. */
const endsTurn = ({ type }: { type: string }): boolean => type === 'turn.completed' || type === 'turn.failed';
const isLast = (line: string): boolean => events(line, eventShape).some(endsTurn);

/** Undefined when there is a file that we cannot read. */
function userConfig(): z.infer<typeof configShape> | undefined {
  const home = process.env.CODEX_HOME || path.join(os.homedir(), '.codex');
  const { text, problem } = readText(path.join(home, 'config.toml'));
  if (text === undefined) return problem === 'does not exist' ? {} : undefined;
  try {
    return configShape.parse(parse(text));
  } catch {
    return undefined;
  }
}

/** One of the user's servers may be Faultline itself. Codex has no switch for all, and fails on a name it lacks. */
function serversOff(): string[] {
  const config = userConfig();
  if (!config) throw failureFrom('Its config.toml cannot be read, so its MCP servers cannot be switched off.');
  const entries = Object.keys(config.mcp_servers ?? {}).map((name) => `${JSON.stringify(name)}={enabled=false}`);
  return entries.length > 0 ? [`mcp_servers={${entries.join(',')}}`] : [];
}

export const codex: Cli<'codex'> = {
  id: 'codex',
  label: 'Codex',
  description: 'The Codex command line, with its sign-in.',
  vendor: 'OpenAI',
  npmPackage: '@openai/codex',
  signIn: 'Run `codex login` in a terminal, or check CODEX_API_KEY.',

  // `$name` pulls in the user's skill of that name.
  escape: (text) => text.replace(/\$(?=[\p{L}\p{N}_:-])/gu, '\\u0024'),

  configured() {
    const {
      model,
      model_provider: provider = '',
      model_providers: providers,
      openai_base_url: url,
    } = userConfig() ?? {};
    return { model, url: providers?.[provider]?.base_url ?? url };
  },

  async ask({ system, prompt, model, jsonSchema }, sandbox) {
    const settings = [...REQUIRED, ...serversOff(), `model_instructions_file=${sandbox.write('system.md', system)}`];
    const schema = jsonSchema ? ['--output-schema', sandbox.write('schema.json', JSON.stringify(jsonSchema))] : [];
    let optional = OPTIONAL;
    for (;;) {
      const overrides = [...settings, ...optional];
      const args = [...FLAGS, ...schema, ...overrides.flatMap((setting) => ['-c', setting])];
      const run = await sandbox.run([...args, ...(model ? ['-m', model] : []), '-'], { input: prompt, isLast });
      const all = events(run.stdout, eventShape);
      // A release that lacks a setting refuses to start, and names it. Nothing has been sent by then.
      const refused = all.length === 0 ? /unknown configuration field `([\w.]+)`/.exec(run.stderr)?.[1] : undefined;
      const known = optional.filter(
        (setting) => setting.split(/[.=]/, refused?.split('.').length).join('.') !== refused,
      );
      if (known.length < optional.length) {
        optional = known;
        continue;
      }
      const end = all.findLast(endsTurn);
      const failure = end?.error ? failureFrom(end.error.message) : exitFailure(run);
      return {
        text: all.findLast(({ item }) => item?.type === 'agent_message')?.item?.text ?? '',
        usage: { inputTokens: end?.usage?.input_tokens, outputTokens: end?.usage?.output_tokens },
        failure: end?.type === 'turn.completed' ? undefined : failure,
      };
    }
  },

  async signInState(sandbox) {
    // The status command knows of neither a key in the environment nor a gateway's own.
    if (process.env.CODEX_API_KEY) return { signedIn: true, provisional: true };
    if ((userConfig()?.model_provider ?? 'openai') !== 'openai') return { signedIn: null };
    const { exitCode, stdout, stderr } = await sandbox.run(['login', 'status']);
    if (exitCode === 0) return { signedIn: true, provisional: true };
    return { signedIn: /not logged in/i.test(stdout + stderr) ? false : null };
  },
};
