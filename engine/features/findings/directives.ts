import type ts from 'typescript';
import { perSource, type Source } from '../../syntax/parse';

/** What comments tell linters and the compiler about undeclared names. No other comment bears on a finding. */

const GLOBALS = /\/\*\s{0,9}globals?\s([^*]{1,5000})\*\/|\/\/ ?globals? (.{1,500})/g;
const OFF_FOR_FILE = /\/\*\s{0,9}eslint-disable\s[^*]{0,200}no-undef\b/;
const OFF_FOR_LINE = /eslint-disable(-next)?-line\b.{0,200}\bno-undef\b|(@ts-ignore|@ts-expect-error)/g;

const directivesOf = perSource((source) => ({
  everywhere: OFF_FOR_FILE.test(source.text),
  names: new Set([...source.text.matchAll(GLOBALS)].flatMap((it) => (it[1] ?? it[2])?.match(/[\w$]+/g) ?? [])),
  lines: new Set(
    [...source.text.matchAll(OFF_FOR_LINE)].map((it) => source.lineOf(it.index) + (it[1] || it[2] ? 1 : 0)),
  ),
}));

export function isExcusedByComment(source: Source, use: ts.Identifier): boolean {
  const { everywhere, names, lines } = directivesOf(source);
  return everywhere || names.has(use.text) || lines.has(source.lineOf(use));
}
