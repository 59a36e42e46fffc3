/** The first string after a word that can lead to a specifier. Half-typed code may lack its `from` or its closing quote. */
const SPECIFIER =
  /(?:\b(?:import|require|from)\b|\bexport\s*(?:type\s*)?[{*])[^'"`;]*(?:(['"`])(?=([^\n]*?)(?:\1|\n|$)))?/g;

/** A comment or a type before a specifier, a glob, or a letter that is written as an escape. */
const NEEDS_PARSER = /\b(?:import|require|from)[\s(?.]*(?:\/[*/]|<)|\bmeta\b[\s?.]*(?:glob|\/[*/])|\\u(?:00|\{0*)[67]/;

/** Every specifier in a text, among other strings. Undefined if only the parser can find them all. */
export function searchSpecifiers(text: string): string[] | undefined {
  if (NEEDS_PARSER.test(text)) return undefined;
  const found = new Set(Array.from(text.matchAll(SPECIFIER), (match) => match[2] ?? ''));
  found.delete('');
  return [...found].some((specifier) => specifier.includes('\\')) ? undefined : [...found];
}
