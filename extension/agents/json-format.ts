import { findNodeAtLocation, parse, parseTree, printParseErrorCode, type Node, type ParseError } from 'jsonc-parser';
import { SERVER_NAME } from './agents';
import { ConfigProblem, isTable, lineEndOf, type ConfigFormat } from './config-format';

const LENIENT = { allowTrailingComma: true, allowEmptyContent: true };
const COMMENTS = /\/\/.*|\/\*[^]*?\*\//g;

const endOf = (node: Node): number => node.offset + node.length;

function indentAt(text: string, offset: number): string {
  return /^[ \t]*/.exec(text.slice(text.lastIndexOf('\n', offset) + 1, offset))?.[0] ?? '';
}

/** Only inserts. jsonc-parser's own `modify` would lay out the previous property again and take its comment away. */
function append(text: string, object: Node, key: string, value: unknown): string {
  const last = object.children?.at(-1);
  const from = last ? endOf(last) : object.offset + 1;
  const gap = text.slice(from, endOf(object) - 1);
  const comments = gap.trimEnd();
  const comma = last && !gap.replace(COMMENTS, '').includes(',') ? ',' : '';
  const step = /^[ \t]+(?=")/m.exec(text)?.[0] ?? '  ';
  const outer = indentAt(text, object.offset);
  const inner = (last && indentAt(text, last.offset)) || '';
  const newLine = lineEndOf(text) + (inner.length > outer.length ? inner : outer + step);
  const property = `\n${JSON.stringify(key)}: ${JSON.stringify(value, null, step)}`.replaceAll('\n', newLine);
  const closing = gap.slice(comments.length).includes('\n') ? '' : lineEndOf(text) + outer;
  return text.slice(0, from) + comma + comments + property + closing + text.slice(from + comments.length);
}

function set(text: string, location: string[], value: unknown): string {
  const root = parseTree(text, [], LENIENT);
  if (!root) return set(`${text}${/[^\n]$/.test(text) ? lineEndOf(text) : ''}{}${lineEndOf(text)}`, location, value);
  const node = findNodeAtLocation(root, location);
  if (node) return text.slice(0, node.offset) + JSON.stringify(value) + text.slice(endOf(node));
  const key = location.at(-1) ?? '';
  const parent = findNodeAtLocation(root, location.slice(0, -1));
  return parent ? append(text, parent, key, value) : set(text, location.slice(0, -1), { [key]: value });
}

export const jsonFormat: ConfigFormat = {
  parse(text) {
    const errors: ParseError[] = [];
    const value: unknown = parse(text, errors, LENIENT);
    const [error] = errors;
    if (error) {
      const cause = printParseErrorCode(error.error).replace(/\B[A-Z]/g, ' $&');
      const line = text.slice(0, error.offset).split('\n').length;
      throw new ConfigProblem(`is not valid JSON (${cause.toLowerCase()} on line ${line})`);
    }
    if (value !== undefined && !isTable(value)) throw new ConfigProblem('does not hold a JSON object');
    return value ?? {};
  },
  print: (section, entry) => JSON.stringify({ [section]: { [SERVER_NAME]: entry } }, null, 2),
  edits: (text, section, values) => [
    Object.entries(values).reduce((edited, [key, value]) => set(edited, [section, SERVER_NAME, key], value), text),
  ],
};
