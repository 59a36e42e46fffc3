import { parse, TomlError } from 'smol-toml';
import { SERVER_NAME } from './agents';
import { ConfigProblem, isTable, lineEndOf, type ConfigFormat, type Table } from './config-format';

/** A JSON string or number is also a TOML one. */
function literal(value: unknown): string {
  if (Array.isArray(value)) return `[${value.map(literal).join(', ')}]`;
  return isTable(value) ? `{ ${assignments(value).join(', ')} }` : JSON.stringify(value);
}

const assignments = (table: Table): string[] =>
  Object.entries(table).map(([key, value]) => `${key} = ${literal(value)}`);

const print = (section: string, entry: Table): string =>
  [`[${section}.${SERVER_NAME}]`, ...assignments(entry)].join('\n');

/** A bare or quoted key, with the blanks around it. */
const keyPattern = (key: string): string => `[ \\t]*["']?${key}["']?[ \\t]*`;

function isValue(text: string): boolean {
  try {
    parse(`value = ${text}`);
    return true;
  } catch {
    return false;
  }
}

/** Where the value that begins at `start` ends. It may span lines, and a comment may follow it. */
function valueEnd(text: string, start: number): number {
  for (const { index } of text.slice(start).matchAll(/[ \t]*(?:#|\r?\n|$)/g)) {
    if (isValue(text.slice(start, start + index))) return start + index;
  }
  return text.length;
}

function setInOwnTable(text: string, section: string, key: string, value: unknown): string {
  const header = new RegExp(`^[ \\t]*\\[${keyPattern(section)}\\.${keyPattern(SERVER_NAME)}\\].*`, 'm').exec(text);
  if (!header) return text;
  const body = header.index + header[0].length;
  const keyOrNextTable = new RegExp(`^(?:(${keyPattern(key)}=[ \\t]*)|[ \\t]*\\[)`, 'm').exec(text.slice(body));
  if (!keyOrNextTable?.[1])
    return `${text.slice(0, body)}${lineEndOf(text)}${key} = ${literal(value)}${text.slice(body)}`;
  const start = body + keyOrNextTable.index + keyOrNextTable[1].length;
  return text.slice(0, start) + literal(value) + text.slice(valueEnd(text, start));
}

function appendTable(text: string, section: string, entry: Table): string {
  const gap = /(?:^|\n\r?\n)$/.test(text) ? '' : text.endsWith('\n') ? '\n' : '\n\n';
  return text + `${gap}${print(section, entry)}\n`.replaceAll('\n', lineEndOf(text));
}

/** For `mcp_servers = { … }`, which TOML lets no later table extend. */
function addToInlineTable(text: string, section: string, entry: Table): string {
  return text.replace(
    new RegExp(`^${keyPattern(section)}=[ \\t]*\\{(?=\\s*(\\})?)`, 'm'),
    (opening, closing?: string) => `${opening} ${SERVER_NAME} = ${literal(entry)}${closing ? ' ' : ','}`,
  );
}

export const tomlFormat: ConfigFormat = {
  parse(text) {
    try {
      return parse(text, { integersAsBigInt: 'asNeeded' });
    } catch (error) {
      if (!(error instanceof TomlError)) throw error;
      // The rest of the message quotes the file, which may hold keys.
      const cause = error.message.split('\n')[0]?.replace(/^Invalid TOML document: /, '');
      throw new ConfigProblem(`is not valid TOML (${cause} on line ${error.line})`);
    }
  },
  print,
  edits: (text, section, values) => [
    appendTable(text, section, values),
    Object.entries(values).reduce((edited, [key, value]) => setInOwnTable(edited, section, key, value), text),
    addToInlineTable(text, section, values),
  ],
};
