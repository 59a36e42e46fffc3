import { scanMarkup, type Attribute, type Snippet } from './markup';
import { UNKNOWN_VALUE, type Statements } from './statements';

const TOKEN = /"[^"]*"|'[^']*'|\|\||\?[.?]|\|\s*[\w$]+|\bthis\.|[?:,()[\]{}]/g;

/** An Angular expression as JavaScript. A pipe and its arguments become alternatives to the value that it takes. */
function plain(out: Statements, { text, offset }: Snippet): string {
  const levels = [{ piped: false, questions: 0 }];
  return text.replace(TOKEN, (token: string, index: number) => {
    const level = levels.at(-1) ?? { piped: false, questions: 0 };
    if (/^\|[^|]/.test(token)) {
      out.names.push({ kind: 'pipe', name: token.slice(1).trim(), offset: offset + index });
      level.piped = true;
      return `|| 0${token.replace(/[^\n]/g, '')}`;
    }
    if ('([{'.includes(token)) levels.push({ piped: false, questions: 0 });
    else if (')]}'.includes(token)) levels.pop();
    else if (token === ',') level.piped = false;
    else if (token === '?') level.questions++;
    else if (token === ':' && level.questions > 0) level.questions--;
    else if (token === ':' && level.piped) return '||';
    return token === 'this.' ? '' : token;
  });
}

/** The clauses of `*ngFor="let a of b; trackBy: c"`, `*ngIf="a as b"` and `@for (a of b; track c)`. */
function clauses(out: Statements, whole: Snippet): void {
  for (const { 0: text, index } of whole.text.matchAll(/(?:"[^"]*"|'[^']*'|[^;])+/g)) {
    const offset = whole.offset + index;
    const code = (from: number, to?: number): string =>
      plain(out, { text: text.slice(from, to), offset: offset + from });
    const loop = /^\s*(?:let\s+)?([\w$]+)\s+of\s/.exec(text);
    const local = /^\s*(?:let|as)\s+([\w$]+)/.exec(text);
    const alias = /\sas\s+([\w$]+)\s*$/.exec(text);
    const start = loop?.[0].length ?? (index > 0 ? (/^\s*\w+[:\s]/.exec(text)?.[0].length ?? 0) : 0);
    if (loop) out.begin(`for (const ${loop[1]} of (${code(start, alias?.index)}))`, offset + start);
    else if (local) out.declare(local[1] ?? '', offset);
    else if (alias) out.begin(`for (const ${alias[1]} of [(${code(0, alias.index)})])`, offset);
    else out.expression(code(start), offset + start);
  }
}

function binding(out: Statements, { name, offset, value }: Attribute): void {
  const directive = /^[[*(]*([a-z]+[A-Z-][\w-]*)[\])]*$/.exec(name)?.[1];
  if (directive) out.names.push({ kind: 'element', name: `[${directive}]`, offset });
  if (name.startsWith('#')) out.add(`var ${name.slice(1)} = ${UNKNOWN_VALUE}`, offset);
  else if (name.startsWith('let-')) out.declare(name.slice(4), offset);
  else if (!value || name.startsWith('*')) return;
  else if (name.startsWith('(')) out.add(plain(out, value), value.offset);
  else if (name.startsWith('[')) out.expression(plain(out, value), value.offset);
  else {
    for (const { 1: text = '', index } of value.text.matchAll(/\{\{([^]{0,2000}?)\}\}/g))
      out.expression(plain(out, { text, offset: value.offset + index }), value.offset + index);
  }
}

/** The template starts at `from`, and lasts to the end of `text`. */
export function compileAngular(text: string, out: Statements, from = 0): void {
  scanMarkup(
    text,
    {
      braces: 'double',
      open({ name, offset, attributes }) {
        out.enter();
        if (name.includes('-')) out.names.push({ kind: 'element', name, offset });
        for (const { name: key, value } of attributes) if (key.startsWith('*') && value) clauses(out, value);
        for (const attribute of attributes) binding(out, attribute);
      },
      close: () => out.leave(),
      code: (code) => out.expression(plain(out, code), code.offset),
      block(name, parameters) {
        if (name === '}') return out.leave();
        if (name === 'let') return out.add(`var ${plain(out, parameters)}`, parameters.offset);
        out.enter();
        if (/^(?:if|else if|for|switch|case)$/.test(name)) clauses(out, parameters);
      },
    },
    from,
  );
}
