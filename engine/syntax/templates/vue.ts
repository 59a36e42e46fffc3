import { scanMarkup, type Attribute } from './markup';
import { pascalCase, type Statements } from './statements';

/** The elements of HTML, SVG and Vue itself. Any other tag names a component, however it is spelled. */
const ELEMENTS = new Set(
  `a abbr address animate area article aside audio b base bdi bdo blockquote body br button canvas caption circle cite
  clipPath code col colgroup component data datalist dd defs del desc details dfn dialog div dl dt ellipse em embed
  fieldset figcaption figure filter footer foreignObject form g h1 h2 h3 h4 h5 h6 head header hgroup hr html i iframe
  image img input ins kbd label legend li line linearGradient link main map mark marker mask math menu meta meter nav
  noscript object ol optgroup option output p path pattern picture polygon polyline pre progress q radialGradient rect
  rp rt ruby s samp script search section select slot small source span stop strong style sub summary sup svg switch
  symbol table tbody td template text textarea tfoot th thead time title tr track tspan u ul use var video view wbr`.split(
    /\s+/,
  ),
);

const BUILT_IN_DIRECTIVE = /^v-(?:if|else|else-if|show|for|on|bind|model|slot|html|text|pre|once|memo|cloak)(?:$|[:.])/;

function loop(out: Statements, text: string, offset: number): void {
  const at = /\s(?:in|of)\s/.exec(text)?.index;
  if (at === undefined) return out.words(text, offset);
  const names = text.slice(0, at).replace(/^\s*\(|\)\s*$/g, '');
  out.begin(`for (const item$ of (${text.slice(at + 3)}\n))`, offset + at + 3);
  out.begin(`for (const [${names}] of [[item$]])`, offset);
}

function directive(out: Statements, { name, offset, value }: Attribute): void {
  if (name.startsWith('v-') && !BUILT_IN_DIRECTIVE.test(name))
    out.expression(`v${pascalCase(name.slice(2).replace(/[:.].*/, ''))}`, offset);
  if (!value) {
    // `:user-id` alone binds `userId`.
    if (/^:[\w-]+$/.test(name)) out.expression(pascalCase(name.slice(1)).replace(/^./, name.charAt(1)), offset);
  } else if (/^(?:@|v-on:)/.test(name)) {
    const isHandler = /^\s*[\w$.]+\s*$/.test(value.text);
    out.add(isHandler ? `${value.text}()` : value.text, value.offset);
  } else if (/^(?:[:.]|v-(?!for$|slot))/.test(name)) out.expression(value.text, value.offset);
}

export function compileVue(text: string, out: Statements): void {
  // Only the outermost `<template>` is markup. A custom block, such as `<docs>`, is not.
  const open: string[] = [];
  const inTemplate = (): boolean => open[0] === 'template';
  scanMarkup(text, {
    braces: 'double',
    open({ name, offset, attributes, raw }) {
      open.push(name);
      out.enter();
      if (!inTemplate()) return;
      if (raw && name === 'template') out.words(raw.text, raw.offset);
      for (const { name: key, value } of attributes) if (key === 'v-for' && value) loop(out, value.text, value.offset);
      if (!ELEMENTS.has(name)) out.render(name.includes('.') ? name : pascalCase(name), offset);
      for (const attribute of attributes) directive(out, attribute);
      for (const { name: key, value } of attributes)
        if (value && /^(?:#|v-slot|slot-scope$)/.test(key)) out.declare(value.text, value.offset);
    },
    close() {
      open.pop();
      out.leave();
    },
    code({ text: code, offset }) {
      if (inTemplate()) out.expression(code, offset);
    },
  });
}
