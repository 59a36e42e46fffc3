import { isDeepStrictEqual } from 'node:util';
import { SERVER_NAME, type Agent, type ServerCommand, type Table } from './agents';
import { readConfig, writeConfig } from './config-file';
import { ConfigProblem, isTable, type ConfigFormat } from './config-format';
import { jsonFormat } from './json-format';
import { tomlFormat } from './toml-format';

const FORMATS: Record<Agent['format'], ConfigFormat> = { json: jsonFormat, toml: tomlFormat };
const BYTE_ORDER_MARK = '\uFEFF';

export type Plan =
  | { change: 'none' }
  | { change: 'add'; text: string }
  /** An entry of our name starts something else. Its other settings stay. */
  | { change: 'update'; text: string; oldCommand: string };

/** The entry as the user would write it by hand. */
export function printEntry(agent: Agent, server: ServerCommand): string {
  return FORMATS[agent.format].print(agent.section, { ...agent.start(server), ...agent.defaults });
}

function tableAt(parent: Table, key: string): Table | undefined {
  const value = parent[key];
  if (value === undefined || isTable(value)) return value;
  throw new ConfigProblem(`has a "${key}" that is not a set of keys and values`);
}

/** Arguments after ours, such as `--root`, are the user's. */
function startsServer(entry: Table, { command, args }: ServerCommand): boolean {
  return entry.command === command && args.every((arg, at) => Array.isArray(entry.args) && entry.args[at] === arg);
}

function parsesTo(format: ConfigFormat, text: string, expected: Table): boolean {
  try {
    // Cloning gives both sides the same prototypes.
    return isDeepStrictEqual(structuredClone(format.parse(text)), structuredClone(expected));
  } catch {
    return false;
  }
}

/** What connecting would do to this config. Throws a `ConfigProblem` unless the edit provably changes nothing else. */
export function planConnection(agent: Agent, server: ServerCommand, content = ''): Plan {
  const format = FORMATS[agent.format];
  const mark = content.startsWith(BYTE_ORDER_MARK) ? BYTE_ORDER_MARK : '';
  const text = content.slice(mark.length);
  const config = format.parse(text);
  const servers = tableAt(config, agent.section) ?? {};
  const old = tableAt(servers, SERVER_NAME);
  if (old && startsServer(old, server)) return { change: 'none' };
  if (old?.url !== undefined) throw new ConfigProblem(`already has a remote server named "${SERVER_NAME}"`);

  const missing = Object.entries(agent.defaults).filter(([key]) => old?.[key] === undefined);
  const values: Table = { ...agent.start(server), ...Object.fromEntries(missing) };
  if (old && server.env) values.env = { ...tableAt(old, 'env'), ...server.env };
  const expected = { ...config, [agent.section]: { ...servers, [SERVER_NAME]: { ...old, ...values } } };
  const edited = format.edits(text, agent.section, values).find((candidate) => parsesTo(format, candidate, expected));
  if (edited === undefined) {
    throw new ConfigProblem(
      `writes "${agent.section}" in a form that cannot be edited without changing other settings`,
    );
  }
  if (!old) return { change: 'add', text: mark + edited };
  return { change: 'update', text: mark + edited, oldCommand: [old.command, old.args].flat().join(' ').trim() };
}

/** Reads the file afresh, because a running agent rewrites its config while the user decides. */
export function connect(agent: Agent, server: ServerCommand, file: string): Plan['change'] {
  const plan = planConnection(agent, server, readConfig(file));
  if (plan.change !== 'none') writeConfig(file, plan.text);
  return plan.change;
}
