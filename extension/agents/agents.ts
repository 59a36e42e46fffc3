import os from 'node:os';
import path from 'node:path';
import type { Table } from './config-format';
import { codexVariables } from './variables';

/** The name of our entry in every agent's config. */
export const SERVER_NAME = 'faultline';

/** How to start the MCP server. */
export interface ServerCommand {
  command: string;
  args: string[];
  env?: Record<string, string>;
}

export interface Agent {
  id: 'claude' | 'codex' | 'copilot' | 'cursor';
  label: string;
  format: 'json' | 'toml';
  /** The key under which its config lists servers. */
  section: string;
  /** The user's own config. A project's would be committed, and the entry holds a path of this machine. */
  configFile(env: NodeJS.ProcessEnv): string;
  /** What starts the server. It replaces the same keys of an older entry. */
  start(server: ServerCommand): Table;
  /** Written only where an older entry has no value of its own. */
  defaults: Table;
  /** The key that switches an entry off, and the value with which it does. */
  disabledBy?: [key: string, value: boolean];
  /** For an agent that hides the user's environment from a server: the names that its entry asks for in `env_vars`. */
  variables?(config: Table): string[];
  /** What the user does next. */
  next: string;
}

/** A model's review of a batch of files takes longer than Codex and Copilot CLI allow a tool by default. */
const TOOL_SECONDS = 600;

export const AGENTS: readonly Agent[] = [
  {
    id: 'claude',
    label: 'Claude Code',
    format: 'json',
    section: 'mcpServers',
    configFile: (env) => path.resolve(env.CLAUDE_CONFIG_DIR || os.homedir(), '.claude.json'),
    start: (server) => ({ type: 'stdio', ...server }),
    defaults: {},
    next: 'Start a new Claude Code session in your project to use the tools.',
  },
  {
    id: 'codex',
    label: 'Codex',
    format: 'toml',
    section: 'mcp_servers',
    configFile: (env) => path.resolve(env.CODEX_HOME || path.join(os.homedir(), '.codex'), 'config.toml'),
    start: (server) => ({ ...server }),
    defaults: { tool_timeout_sec: TOOL_SECONDS },
    disabledBy: ['enabled', false],
    variables: codexVariables,
    next: 'Start a new Codex session in your project to use the tools.',
  },
  {
    id: 'copilot',
    label: 'Copilot CLI',
    format: 'json',
    section: 'mcpServers',
    configFile: (env) => path.resolve(env.COPILOT_HOME || path.join(os.homedir(), '.copilot'), 'mcp-config.json'),
    start: (server) => ({ type: 'local', ...server }),
    defaults: { tools: ['*'], timeout: TOOL_SECONDS * 1000 },
    next: 'Start a new Copilot CLI session in your project to use the tools.',
  },
  {
    id: 'cursor',
    label: 'Cursor',
    format: 'json',
    section: 'mcpServers',
    configFile: () => path.join(os.homedir(), '.cursor', 'mcp.json'),
    // The command-line agents start a server in the project's folder. Cursor does not, and fills in this variable.
    start: (server) => ({ ...server, args: [...server.args, '--root', '${workspaceFolder}'] }),
    defaults: {},
    disabledBy: ['disabled', true],
    next: "Restart Cursor, and check that Faultline is switched on in Cursor's MCP settings.",
  },
];
