import { frontmatterOf } from '../component-scripts';
import { scanMarkup, type Snippet, type Tag } from './markup';
import type { Statements } from './statements';

/** Svelte and Astro both put code in single braces, and name a component with a capital or a dot. */

const expression = (out: Statements, { text, offset }: Snippet): void =>
  out.expression(text.replace(/^(\s*)(?:\.{3}|@\w+)/, '$1').replace(/^\s*\/\*[^]*\*\/\s*$/, ''), offset);

function element(out: Statements, { name, offset, attributes }: Tag): void {
  if (/^[A-Z]|\./.test(name)) out.render(name, offset);
  for (const attribute of attributes) {
    const [, kind = '', target] = /^(\w+):([\w$.]+)(?:\||$)/.exec(attribute.name) ?? [];
    if (/^(?:use|transition|in|out|animate)$/.test(kind)) out.add(`${target}()`, attribute.offset);
    else if (target && !attribute.value && /^(?:bind|class|style)$/.test(kind))
      out.expression(target, attribute.offset);
    for (const code of kind === 'let' ? [] : attribute.code) expression(out, code);
  }
}

function eachBlock(out: Statements, text: string, offset: number): void {
  const at = [...text.matchAll(/\sas\s(?!const\b)/g)].at(-1)?.index;
  if (at === undefined) return out.expression(text, offset);
  const names = text.slice(at + 3);
  const key = /(?<=[\w$}\]])\s*\(/.exec(names)?.index;
  out.begin(`for (const item$ of (${text.slice(0, at)}\n))`, offset);
  out.begin(`for (const [${names.slice(0, key)}] of [[item$]])`, offset + at + 3);
  if (key !== undefined) out.expression(names.slice(key), offset + at + 3 + key);
}

function svelteCode(out: Statements, code: Snippet): void {
  const [head = '', keyword] = /^\s*([#:/]\w+|@const\b)(?:(?<=:else)\s+if\b)?/.exec(code.text) ?? [];
  if (!keyword) return expression(out, code);
  const [text, offset] = [code.text.slice(head.length), code.offset + head.length];
  if (keyword === '@const') return out.add(`const ${text}`, offset);
  if (!keyword.startsWith('#')) out.leave();
  if (keyword.startsWith('/')) return;
  out.enter();
  if (keyword === '#each') eachBlock(out, text, offset);
  else if (keyword === '#snippet') out.begin(`function ${text}`, offset);
  else if (keyword === ':then' || keyword === ':catch') out.declare(text, offset);
  else {
    const [value = '', names = ''] = keyword === '#await' ? text.split(/\s(?:then|catch)(?:\s|$)/) : [text];
    out.begin(`if (${value.trim() ? value : 'true'}\n)`, offset);
    out.declare(names, offset);
  }
}

export function compileSvelte(text: string, out: Statements): void {
  scanMarkup(text, { braces: 'single', open: (tag) => element(out, tag), code: (code) => svelteCode(out, code) });
}

export function compileAstro(text: string, out: Statements): void {
  const open = (tag: Tag): void => {
    element(out, tag);
    const isScript = tag.name === 'script' && !tag.attributes.some(({ value }) => value?.text.includes('json'));
    if (isScript && tag.raw) out.all.push({ code: tag.raw.text, offset: tag.raw.offset, topLevel: true });
  };
  scanMarkup(text, { braces: 'single', open, code: (code) => expression(out, code) }, frontmatterOf(text)?.[1]);
}
