import ts from 'typescript';
import { isPlainAssignment } from '../../../syntax/nodes';

export interface DocTag {
  tag: string;
  /** What stands between the braces. */
  type: string;
  /** The word after them. */
  name: string;
  /** The rest of the line. */
  rest: string;
}

const TAG = /@(param|arg|argument|returns?|type|this|typedef|callback|prop|property|import|implements|template)\b\s*/g;
const SPELLINGS: Record<string, string> = { arg: 'param', argument: 'param', return: 'returns', prop: 'property' };
const MAX_TYPE_LENGTH = 2000;

function closingBrace(text: string, open: number): number {
  for (let i = open, depth = 0; i < Math.min(text.length, open + MAX_TYPE_LENGTH); i++) {
    if (text[i] === '{') depth++;
    else if (text[i] === '}' && --depth === 0) return i;
  }
  return -1;
}

/** The tags that say something about types. The compiler's own JSDoc parser would slow every parse by half. */
function tagsIn(comment: string): DocTag[] {
  const tags: DocTag[] = [];
  TAG.lastIndex = 0;
  for (let match = TAG.exec(comment); match; match = TAG.exec(comment)) {
    const start = TAG.lastIndex;
    const close = comment[start] === '{' ? closingBrace(comment, start) : -1;
    const type = close < 0 ? '' : comment.slice(start + 1, close).replace(/\n\s*\*/g, ' ');
    const after = Math.max(start, close + 1);
    const [rest = ''] = comment.slice(after, after + 300).split('\n', 1);
    const word = match[1] ?? '';
    tags.push({ tag: SPELLINGS[word] ?? word, type, name: /^\s*\[?([\w$.]*)/.exec(rest)?.[1] ?? '', rest });
  }
  return tags;
}

function commentBefore(node: ts.Node, { text }: ts.SourceFile): string | undefined {
  const last =
    ts.getLeadingCommentRanges(text, node.pos)?.at(-1) ?? ts.getTrailingCommentRanges(text, node.pos)?.at(-1);
  return last && text.startsWith('/**', last.pos) ? text.slice(last.pos, last.end) : undefined;
}

/** The node whose comment also documents this one: the statement or property that holds it. */
function documentedWith({ parent }: ts.Node): ts.Node | undefined {
  switch (parent.kind) {
    case ts.SyntaxKind.VariableDeclaration:
    case ts.SyntaxKind.VariableDeclarationList:
    case ts.SyntaxKind.VariableStatement:
    case ts.SyntaxKind.PropertyAssignment:
    case ts.SyntaxKind.PropertyDeclaration:
    case ts.SyntaxKind.ExportAssignment:
    case ts.SyntaxKind.ExpressionStatement:
      return parent;
    default:
      return isPlainAssignment(parent) ? parent : undefined;
  }
}

export function tagsOf(node: ts.Node, tree: ts.SourceFile): DocTag[] {
  const isCast = node.kind === ts.SyntaxKind.ParenthesizedExpression;
  for (let host: ts.Node | undefined = node; host; host = isCast ? undefined : documentedWith(host)) {
    const comment = commentBefore(host, tree);
    if (comment) return tagsIn(comment);
  }
  return [];
}

/** The comments that declare or import types for the whole file. */
export function typeComments(text: string): DocTag[][] {
  const comments: DocTag[][] = [];
  const mark = /@(?:typedef|callback|import)\b/g;
  let searched = 0;
  for (let match = mark.exec(text); match; match = mark.exec(text)) {
    const end = text.indexOf('*/', match.index);
    if (end < 0) break;
    const start = text.slice(searched, match.index).lastIndexOf('/**');
    if (start >= 0) comments.push(tagsIn(text.slice(searched + start, end)));
    mark.lastIndex = searched = end;
  }
  return comments;
}
