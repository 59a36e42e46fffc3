import { FOREIGN, UNKNOWN, type TermId } from './facts';
import type { TermTable } from './term-table';

const TOKEN = /"[^"]*"|'[^']*'|[\w$]+|=>|\.<|\.{3}|\S/g;
const PRIMITIVE = /^(?:string|number|boolean|bigint|symbol|null|undefined|void|never|true|false|["'\d].*)$/;
const MAX_DEPTH = 12;

/** Reads a JSDoc type as far as it names classes and their containers. What else it meets is unknown. */
export function parseDocType(text: string, terms: TermTable, named: (name: string) => TermId | undefined): TermId {
  const tokens = text.match(TOKEN) ?? [];
  let at = 0;
  const take = (token: string): boolean => tokens[at] === token && ++at > 0;

  const entity = (head: TermId): TermId => {
    let term = head;
    while (take('.')) term = terms.member(term, tokens[at++] ?? '');
    return term;
  };
  const imported = (): TermId => {
    const specifier = tokens[at + 1]?.slice(1, -1) ?? '';
    at += 3;
    return terms.add(tokens[at] === '.' ? 'import' : 'require', specifier);
  };

  const primary = (depth: number): TermId => {
    while (take('?') || take('!') || take('readonly'));
    if (take('...')) return terms.container('list', union(depth + 1));
    if (take('(')) {
      const inner = union(depth + 1);
      return take(')') ? inner : UNKNOWN;
    }
    const isValue = take('typeof');
    const word = tokens[at++] ?? '';
    if (PRIMITIVE.test(word)) return FOREIGN;
    const head = word === 'import' ? imported() : named(word);
    const name = entity(head ?? UNKNOWN);
    const args: TermId[] = [];
    if (take('<') || take('.<')) {
      do args.push(union(depth + 1));
      while (take(','));
      take('>');
    }
    if (head === undefined)
      return terms.builtInType(word === 'Object' && args.length === 2 ? 'Record' : word, args) ?? UNKNOWN;
    return isValue ? name : terms.instance(name, args);
  };

  const union = (depth: number): TermId => {
    if (depth > MAX_DEPTH) return UNKNOWN;
    const parts: TermId[] = [];
    do {
      let part = primary(depth);
      while (take('[') && take(']')) part = terms.container('list', part);
      while (take('=') || take('?'));
      parts.push(part);
    } while (take('|') || take('&'));
    return terms.either(parts);
  };

  const result = union(0);
  return tokens[at] === '=>' ? UNKNOWN : result;
}
