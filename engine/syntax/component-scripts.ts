import type { Dialect } from '../project/dialect';

export interface ComponentScripts {
  /** The component with everything but its scripts blanked, so that offsets and lines stay true. */
  text: string;
  language: 'js' | 'ts' | 'tsx';
  /** Lines inside script blocks. */
  lines: number;
  /** A script that could not be read. */
  problem?: { offset: number; message: string };
}

const blank = (text: string): string => text.replace(/[^\n]+/g, (run) => ' '.repeat(run.length));

/** The offset after the `>` that ends a tag. A quoted attribute, such as Vue's `generic`, may hold one too. */
function endOfTag(text: string, from: number): number {
  for (let i = from; i < text.length; i++) {
    const char = text[i];
    if (char === '>') return i + 1;
    if (char === '"' || char === "'") i = text.indexOf(char, i + 1);
    if (i < 0) break;
  }
  return -1;
}

function attribute(tag: string, name: 'lang' | 'type'): string | undefined {
  return new RegExp(`\\s${name}\\s{0,9}=\\s{0,9}["']?([\\w/+-]+)`, 'i').exec(tag)?.[1]?.toLowerCase();
}

/** The script blocks of a Vue or Svelte file. */
export function componentScripts(source: string): ComponentScripts {
  const result: ComponentScripts = { text: '', language: 'js', lines: 0 };
  // A script that starts no line is text in the markup, unless it follows another block on a one-line component.
  const opening = /<!--|<svelte:head>|(?:^|(?<=<\/(?:script|template|style)>))[ \t]*<script(?=[\s>])/gim;
  const closing = /<\/script\s{0,9}>/gi;
  for (let match = opening.exec(source); match; match = opening.exec(source)) {
    if (!/<script$/i.test(match[0])) {
      const end = source.indexOf(match[0] === '<!--' ? '-->' : '</svelte:head>', opening.lastIndex);
      if (end < 0) break;
      opening.lastIndex = end;
      continue;
    }
    const start = endOfTag(source, opening.lastIndex);
    if (source[start - 2] === '/') continue;
    closing.lastIndex = start;
    const end = start < 0 ? undefined : closing.exec(source)?.index;
    if (end === undefined) result.problem = { offset: match.index, message: 'The <script> block is never closed.' };
    if (start < 0) break;
    opening.lastIndex = end ?? source.length;

    const tag = source.slice(match.index, start);
    if (!/module|script|babel/.test(attribute(tag, 'type') ?? 'module')) continue;
    const language = attribute(tag, 'lang') ?? 'js';
    if (language === 'tsx') result.language = 'tsx';
    else if (language === 'ts' || language === 'typescript') result.language = result.language === 'tsx' ? 'tsx' : 'ts';
    else if (!/^(?:jsx?|javascript|babel)$/.test(language)) {
      result.problem = { offset: match.index, message: `A script in "${language}" is not JavaScript or TypeScript.` };
      continue;
    }
    const script = source.slice(start, end);
    // The semicolon keeps one block's last statement from running into the next block.
    const gap = blank(source.slice(result.text.length, start));
    result.text += (result.text ? gap.replace(' ', ';') : gap) + script;
    result.lines += script.trim().split('\n').length;
  }
  result.text += blank(source.slice(result.text.length));
  return result;
}

/** Where the code between the fences at the top of an Astro file starts and ends. */
export function frontmatterOf(source: string): [start: number, end: number] | undefined {
  const start = /^\s*---/.exec(source)?.[0].length;
  const end = start === undefined ? -1 : source.indexOf('\n---', start);
  return start === undefined || end < 0 ? undefined : [start, end];
}

/** The code of a markup file that runs outside its template. */
export function scriptsOf(source: string, dialect: Dialect): ComponentScripts {
  if (dialect === 'vue' || dialect === 'svelte') return componentScripts(source);
  const [start, end] = (dialect === 'astro' && frontmatterOf(source)) || [0, 0];
  const script = source.slice(start, end);
  return {
    text: blank(source.slice(0, start)) + script + blank(source.slice(end)),
    language: dialect === 'astro' ? 'tsx' : 'ts',
    lines: script.split('\n').length - 1,
  };
}
