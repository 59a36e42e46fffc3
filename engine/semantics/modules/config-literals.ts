/** Reads the literals of a config that is a program, from its tokens. The compiler is not loaded on this thread. */

const TOKEN =
  /\/\/.*|\/\*[^]*?(?:\*\/|$)|"(?:[^"\\\n]|\\.)*"|'(?:[^'\\\n]|\\.)*'|`[^`]*`|(?<=[:(,=]\s?)\/(?:[^/\\\n]|\\.)+\/|[\w$]+|\S/g;
const MAX_DEPTH = 4;

/** The tokens of one expression. */
export type Tokens = readonly string[];

export const tokensOf = (text: string): Tokens => text.match(TOKEN)?.filter((token) => !/^\/[/*]/.test(token)) ?? [];

export const stringOf = (token = ''): string | undefined =>
  /^["'`]./.test(token) ? token.slice(1, -1).replace(/\\(.)/g, '$1') : undefined;

function expressionAt(tokens: Tokens, start: number): Tokens {
  let end = start;
  for (let depth = 0; end < tokens.length; end++) {
    const token = tokens[end] ?? '';
    if (/^[([{]$/.test(token)) depth++;
    else if (/^[)\]}]$/.test(token) ? --depth < 0 : depth === 0 && /^(?:[,;]|const|let|var|export)$/.test(token)) break;
  }
  return tokens.slice(start, end);
}

/** The items of an array or an object literal. */
export function itemsOf(literal: Tokens): Tokens[] {
  const items: Tokens[] = [];
  for (let at = 1; at < literal.length; at += (items.at(-1)?.length ?? 0) + 1) items.push(expressionAt(literal, at));
  return items.filter((item) => item.length > 0);
}

export const entriesOf = (literal: Tokens): Map<string, Tokens> =>
  new Map(
    itemsOf(literal).flatMap(([key = '', colon, ...value]) => (colon === ':' ? [[stringOf(key) ?? key, value]] : [])),
  );

/** Each expression that a property or a variable of this name is given. */
export function valuesNamed(tokens: Tokens, name: string): Tokens[] {
  return tokens.flatMap((token, at) =>
    (stringOf(token) ?? token) === name && /^[:=]$/.test(tokens[at + 1] ?? '') ? [expressionAt(tokens, at + 2)] : [],
  );
}

/** The parts of the path that an expression builds: its strings, and those of the variables that it reads. */
export function pathParts(expression: Tokens, file: Tokens, depth = 0): string[] {
  return expression.flatMap((token, at) => {
    const text = stringOf(token);
    if (text !== undefined)
      return expression[at - 2] === 'require' ? [] : text.replace(/^(?:\$\{[^}]*\}|<rootDir>)/, '.');
    const isVariable = /^[\w$]+$/.test(token) && expression[at - 1] !== '.' && !/^[.(]$/.test(expression[at + 1] ?? '');
    const declared =
      isVariable && depth < MAX_DEPTH ? file.findIndex((each, i) => each === token && file[i + 1] === '=') : -1;
    return declared < 0 ? [] : pathParts(expressionAt(file, declared + 2), file, depth + 1);
  });
}
