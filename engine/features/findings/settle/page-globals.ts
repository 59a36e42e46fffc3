import type { Snapshot } from '../../../store/snapshot';

/** A text search for the globals that a project's pages and templates make. */

const SCRIPT_ADDRESS = /\bscript\b(?![^>\n]{0,500}\bmodule\b)[^>]{0,500}?\bsrc\s{0,9}=\s{0,9}["']([^"']{1,500})/gi;
const INLINE_SCRIPT = /<script\b(?![^>]{0,500}\bmodule\b)[^>]{0,500}>([^]*?)(?:<\/script|$)/gi;
const DECLARED = /\b(?:(?:function|class|var|let|const)[\s{]{1,9}|window\.)([\w$]+)/g;
const ELEMENT_ID = /\sid\s{0,9}=\s{0,9}["']?([\w$-]+)/g;

const groups = (texts: readonly string[], pattern: RegExp): string[] =>
  texts.flatMap((text) => Array.from(text.matchAll(pattern), ([, group = '']) => group));

function pageNames(snapshot: Snapshot): Record<'libraries' | 'declared' | 'ids', Set<string>> {
  const pages = snapshot.listing.markup.map((page) => snapshot.readConfig(page).text ?? '');
  // A library's global is mostly a word of its address, or several run together.
  const parts = groups(pages, SCRIPT_ADDRESS).flatMap((address) => address.toLowerCase().split(/[^\w-]+/));
  return {
    libraries: new Set(parts.flatMap((part) => [...part.split('-'), part.replaceAll('-', '')])),
    declared: new Set(groups(groups(pages, INLINE_SCRIPT), DECLARED)),
    ids: new Set(groups(pages, ELEMENT_ID)),
  };
}

/** With `isScript`, the file that reads the name may be a page's own script, and so count on an element's id. */
export function pagesMayProvide(snapshot: Snapshot, name: string, isScript: boolean): boolean {
  const { libraries, declared, ids } = snapshot.derived.get(pageNames);
  return libraries.has(name.toLowerCase()) || declared.has(name) || (isScript && ids.has(name));
}
