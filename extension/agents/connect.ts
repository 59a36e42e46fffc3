import { isDeepStrictEqual } from 'node:util';
import { SERVER_NAME, type Agent, type ServerCommand } from './agents';
import { readConfig, writeConfig } from './config-file';
import { ConfigProblem, isTable, type ConfigFormat, type Table } from './config-format';
import { jsonFormat } from './json-format';
import { tomlFormat } from './toml-format';

const FORMATS: Record<Agent['format'], ConfigFormat> = { json: jsonFormat, toml: tomlFormat };
const BYTE_ORDER_MARK = '\uFEFF';

export type Plan =
  | { change: 'none' }
  | { change: 'add'; text: string }
  /** An entry of our name starts something else. Its other settings stay. */
  | { change: 'update'; text: string; oldCommand: string; disabled: boolean }
  /** Our entry is switched off, or lacks settings that an earlier release did not write. `values` are what changes. */
  | { change: 'amend'; text: string; values: Table; disabled: boolean };

const isDisabled = ({ disabledBy }: Agent, entry?: Table): boolean =>
  disabledBy !== undefined && entry?.[disabledBy[0]] === disabledBy[1];

/** What an entry needs beside its command, and does not have. The user's own values stay. */
function missingSettings(agent: Agent, config: Table, old?: Table): Table {
  const values = Object.fromEntries(Object.entries(agent.defaults).filter(([key]) => old?.[key] === undefined));
  const listed: unknown[] = Array.isArray(old?.env_vars) ? old.env_vars : [];
  const unlisted = agent.variables?.(config).filter((name) => !listed.includes(name)) ?? [];
  if (unlisted.length > 0) values.env_vars = [...listed, ...unlisted];
  if (agent.disabledBy && isDisabled(agent, old)) values[agent.disabledBy[0]] = !agent.disabledBy[1];
  return values;
}

/** These keys of our entry as the user would write them by hand. */
export const printValues = (agent: Agent, values: Table): string => FORMATS[agent.format].print(agent.section, values);

export const printEntry = (agent: Agent, server: ServerCommand): string =>
  printValues(agent, { ...agent.start(server), ...missingSettings(agent, {}) });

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
  const isOurs = old !== undefined && startsServer(old, server);
  const missing = missingSettings(agent, config, old);
  if (isOurs && Object.keys(missing).length === 0) return { change: 'none' };
  if (!isOurs && old?.url !== undefined) throw new ConfigProblem(`already has a remote server named "${SERVER_NAME}"`);

  const values = isOurs ? missing : { ...agent.start(server), ...missing };
  if (old && !isOurs && server.env) values.env = { ...tableAt(old, 'env'), ...server.env };
  const expected = { ...config, [agent.section]: { ...servers, [SERVER_NAME]: { ...old, ...values } } };
  const edited = format.edits(text, agent.section, values).find((candidate) => parsesTo(format, candidate, expected));
  const disabled = isDisabled(agent, old);
  if (edited === undefined) {
    // It works as it is.
    if (isOurs && !disabled) return { change: 'none' };
    throw new ConfigProblem(
      `writes "${agent.section}" in a form that cannot be edited without changing other settings`,
    );
  }
  if (!old) return { change: 'add', text: mark + edited };
  if (isOurs) return { change: 'amend', text: mark + edited, values, disabled };
  return {
    change: 'update',
    text: mark + edited,
    disabled,
    oldCommand: [old.command, old.args].flat().join(' ').trim(),
  };
}

/** Reads the file afresh, because a running agent rewrites its config while the user decides. */
export function connect(agent: Agent, server: ServerCommand, file: string): Plan['change'] {
  const plan = planConnection(agent, server, readConfig(file));
  if (plan.change !== 'none') writeConfig(file, plan.text);
  return plan.change;
}
