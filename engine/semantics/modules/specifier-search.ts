import { withPlainNames } from '../../base/escapes';

/** The first string after a word that can lead to a specifier. Half-typed code may lack its `from` or its closing quote. */
const SPECIFIER =
  /(?:\b(?:import|require|from)\b|\bexport\s*(?:type\s*)?[{*])[^'"`;]*(?:(?<quote>['"`])(?=(?<text>[^\n]*?)(?:\k<quote>|\n|$)))?/g;

/** Comments may hold quotes, and are passed over up to a bound. `rest` is a type, or the comment at that bound. */
const AFTER_COMMENTS =
  /\b(?:import|require|from)[\s(?.]*(?=\/[*/])(?=(?:(?:\/\/.{0,500}$|\/\*[^]{0,500}?\*\/)[\s(?.]*){0,40}(?:(?<quote>['"`])(?<text>[^\n]*?)(?:\k<quote>|$)|(?<rest><|\/[*/]))?)/gm;

/** A type before a specifier, or a glob. */
const NEEDS_PARSER = /\b(?:import|require)\s*(?:\?\.\s*)?(?:<[^(;]{0,200}\(|\([\s(]*<)|\bmeta\b[\s?.]*(?:glob|\/[*/])/;

/** Any other string with a backslash is a pattern or a message that only happens to come after one of the words. */
const BEFORE_SPECIFIER = /(?:\b(?:import|require|from)[\s(?.]*|\}\s*)['"`]?$/;

/** Every specifier in a text, among other strings. Undefined if only the parser can find them all. */
export function searchSpecifiers(source: string): string[] | undefined {
  const code = withPlainNames(source);
  if (NEEDS_PARSER.test(code)) return undefined;
  const found = new Set<string>();
  for (const pattern of [SPECIFIER, AFTER_COMMENTS]) {
    for (const match of code.matchAll(pattern)) {
      const { text = '', rest } = match.groups ?? {};
      if (rest !== undefined || (/^\S*\\/.test(text) && BEFORE_SPECIFIER.test(match[0].slice(-200)))) return undefined;
      if (text !== '') found.add(text);
    }
  }
  return [...found];
}
