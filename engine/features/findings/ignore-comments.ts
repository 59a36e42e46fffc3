import ts from 'typescript';
import type { Source } from '../../syntax/parse';

const IGNORE =
  /(?:\/\/|\/\*|^[ \t]{0,200}\*)[ \t*]{0,20}faultline-ignore[ \t]+([\w-]+(?:[ \t]{0,9},[ \t]{0,9}[\w-]+)*)/gm;

const TEXT_KINDS = [
  ts.SyntaxKind.StringLiteral,
  ts.SyntaxKind.NoSubstitutionTemplateLiteral,
  ts.SyntaxKind.TemplateHead,
  ts.SyntaxKind.TemplateMiddle,
  ts.SyntaxKind.TemplateTail,
  ts.SyntaxKind.JsxText,
];

export interface IgnoreComment {
  line: number;
  /** The line that it silences. */
  target: number;
  names: string[];
}

function isInText(source: Source, offset: number): boolean {
  return TEXT_KINDS.some((kind) =>
    source.all(kind).some((node) => node.pos <= offset && offset < node.end && node.getStart(source.tree) <= offset),
  );
}

/** One may name several detectors, in any kind of comment. Stacked ones all silence the line below the last. */
export function ignoreComments(source: Source): IgnoreComment[] {
  const { text } = source.tree;
  if (!text.includes('faultline-ignore')) return [];
  const comments = [...text.matchAll(IGNORE)]
    .filter((match) => !isInText(source, match.index))
    .map((match): IgnoreComment => {
      const end = match[0].startsWith('//') ? match.index : Math.max(match.index, text.indexOf('*/', match.index));
      const names = (match[1] ?? '').split(',').map((name) => name.trim());
      return { line: source.lineOf(match.index), target: source.lineOf(end) + 1, names };
    });
  const standsAlone = (line: number): boolean => /^\s*\{?\s*\/[/*]/.test(lines[line - 1] ?? '');
  const lines = text.split('\n');
  comments.reduceRight<IgnoreComment | undefined>((below, comment) => {
    if (below?.line === comment.target && standsAlone(below.line)) comment.target = below.target;
    return comment;
  }, undefined);
  return comments;
}
