import { forEachComment, forEachToken } from 'ts-api-utils';
import ts from 'typescript';
import type { Source } from '../../syntax/parse';
import type { TextLines } from './ignore';

const { SyntaxKind: Kind } = ts;

/** After one of these, a line break changes nothing. */
const BREAKS_AFTER = new Set([
  Kind.TemplateHead,
  Kind.TemplateMiddle,
  Kind.OpenBraceToken,
  Kind.OpenParenToken,
  Kind.OpenBracketToken,
  Kind.CommaToken,
  Kind.SemicolonToken,
  Kind.PlusToken,
]);

export function extractTextLines(source: Source): TextLines {
  const { tree, text } = source;
  const lines: TextLines = {};
  const eachLineIn = (start: number, end: number, visit: (lineStart: number) => void): void => {
    for (let at = text.indexOf('\n', start); at >= 0 && at < end; at = text.indexOf('\n', at + 1)) visit(at + 1);
  };
  const close = (lineStart: number): void => void (lines[source.lineOf(lineStart)] = []);
  forEachComment(tree, (_, { pos, end }) => eachLineIn(pos, end, close));
  // A component's script can begin on the line of its tag.
  for (const { index } of text === tree.text ? [] : text.matchAll(/<script\b/g)) close(index);
  forEachToken(tree, (token) => {
    if (ts.isJsxText(token)) {
      eachLineIn(token.pos, token.end, (at) => {
        // Between two words, a comment would take the place of the space that joins them.
        if (/\S/.test(text.slice(token.pos, at)) && /\S/.test(text.slice(at, token.end))) close(at);
        else lines[source.lineOf(at)] = 'jsx';
      });
    } else if (token.end > token.pos) eachLineIn(token.getStart(tree), token.end, close);
    const columns = BREAKS_AFTER.has(token.kind) && lines[source.lineOf(token.end - 1)];
    if (Array.isArray(columns)) columns.push(token.end - text.lastIndexOf('\n', token.end - 1));
  });
  return lines;
}
