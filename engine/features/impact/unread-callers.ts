import path from 'node:path';
import { readText } from '../../base/read-text';
import type { Definition, Place } from '../../semantics/symbols/model';
import { usedName } from '../../semantics/symbols/possible-callers';
import type { Searched } from './symbol-search';

/** A text search, for the places where the graph cannot see a use. */

const MAX_NAMES = 50;

export const textOf = ({ snapshot }: Searched, file: string): string | undefined =>
  snapshot.files.get(file)?.overlay ?? readText(path.join(snapshot.root, file)).text;

/** The names of some definitions as alternatives of a regular expression. Undefined if none is an identifier. */
export function namesPattern(definitions: readonly Definition[]): string | undefined {
  const names = new Set(definitions.map(usedName).filter((name) => /^[\w$]+$/.test(name) && name !== 'default'));
  return names.size > 0 ? `(?:${[...names].slice(0, MAX_NAMES).join('|').replaceAll('$', '\\$')})` : undefined;
}

function search(project: Searched, files: Iterable<string>, pattern: RegExp): Place[] {
  return [...files].flatMap((file) => {
    const text = textOf(project, file) ?? '';
    return pattern.test(text)
      ? text.split('\n').flatMap((line, index) => (pattern.test(line) ? { file, line: index + 1 } : []))
      : [];
  });
}

/** Where a page or a template of a kind that is not parsed has the name as code would: called, as a tag, or alone in braces or quotes. */
export function inMarkup(project: Searched, definitions: readonly Definition[]): Place[] {
  const names = namesPattern(definitions.filter(({ scoped, exported }) => exported || !scoped));
  const unread = project.snapshot.listing.markup.filter((file) => project.graph.definitionsIn(file).length === 0);
  return names
    ? search(project, unread, new RegExp(`(?<![\\w$-])${names}\\(|(?:<|\\{\\s?|=["'])${names}(?![\\w$-])`))
    : [];
}

/** Where source has the name as a string, as a table of handlers or a framework's config may. */
export function inStrings(project: Searched, definitions: readonly Definition[]): Place[] {
  const names = namesPattern(definitions);
  const pattern = new RegExp(`^(?!.*\\b(?:from|require|import)\\b).*["'\`](?:[\\w/]{1,80}[.#@:])?${names}["'\`]`, 'm');
  return names ? search(project, project.snapshot.files.keys(), pattern) : [];
}
