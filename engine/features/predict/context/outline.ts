import ts from 'typescript';
import { readsRequire } from '../../../syntax/imports/specifiers';
import type { Source } from '../../../syntax/parse';

/** A declaration, statement or member, as a range of whole lines. */
export interface Block {
  /** With the comments that stand directly above it. */
  start: number;
  end: number;
  /** Of a member. */
  name?: string;
  isImport?: true;
  /** The members of its class or object that this member mentions, or that this constructor declares. */
  uses?: string[];
  /** The members of the class, object or type that it declares. */
  members?: Block[];
  /** The statements of its body, where it is too long to show whole. */
  statements?: Block[];
}

export type Outline = Block[];

const LONG_BODY_CHARACTERS = 3000;
const LICENCE = /SPDX-|Copyright|@license/;
const MAX_DEPTH = 8;
const MAX_BLOCKS = 50_000;

type Inside = { members: readonly ts.Node[] } | { statements: readonly ts.Node[] };

function widestChild(node: ts.Node): ts.Node | undefined {
  let widest: ts.Node | undefined;
  ts.forEachChild(node, (child) => {
    if (!widest || child.end - child.pos > widest.end - widest.pos) widest = child;
  });
  return widest;
}

/** The list that makes up the bulk of a node, through any `export`, assignment or wrapping call. */
function inside(outer: ts.Node): Inside | undefined {
  for (let node: ts.Node | undefined = outer; node; node = widestChild(node)) {
    if (ts.isClassLike(node) || ts.isInterfaceDeclaration(node)) return { members: node.members };
    if (ts.isTypeLiteralNode(node) || ts.isEnumDeclaration(node)) return { members: node.members };
    if (ts.isObjectLiteralExpression(node)) return { members: node.properties };
    if (ts.isBlock(node) || ts.isModuleBlock(node) || ts.isCaseClause(node)) return { statements: node.statements };
    if (ts.isCaseBlock(node)) return { statements: node.clauses };
    if (ts.isArrayLiteralExpression(node)) return { statements: node.elements };
    // The parameters of a short function may be wider than its body, and are not its members.
    if (ts.isFunctionLike(node)) return 'body' in node && node.body ? bodyOf(node.body) : undefined;
  }
  return undefined;
}

function bodyOf(body: ts.Node): Inside | undefined {
  const found = inside(body);
  return found && { statements: 'members' in found ? found.members : found.statements };
}

function memberName(node: ts.Node): string | undefined {
  if (ts.isConstructorDeclaration(node)) return 'constructor';
  const { name } = node as ts.NamedDeclaration;
  return name && 'text' in name ? name.text : undefined;
}

function ownerName(node: ts.Node): string | undefined {
  return memberName(ts.isVariableStatement(node) ? (node.declarationList.declarations[0] ?? node) : node);
}

function isImport(node: ts.Node): boolean {
  if (ts.isImportDeclaration(node) || ts.isImportEqualsDeclaration(node)) return true;
  return ts.isVariableStatement(node) && readsRequire(node.declarationList.declarations[0]?.initializer);
}

function usesOf(member: ts.Node, owner: string | undefined): string[] | undefined {
  const names = new Set<string>();
  const isOwner = (node: ts.Node | undefined): boolean =>
    node !== undefined && (node.kind === ts.SyntaxKind.ThisKeyword || (ts.isIdentifier(node) && node.text === owner));
  const pending = [member];
  for (let node = pending.pop(); node; node = pending.pop()) {
    if (ts.isPropertyAccessExpression(node) && isOwner(node.expression)) names.add(node.name.text);
    else if (ts.isParameter(node) && node.modifiers && ts.isIdentifier(node.name)) names.add(node.name.text);
    else if (ts.isBindingElement(node) && isOwner(node.parent.parent.initializer)) {
      const key = node.propertyName ?? node.name;
      if ('text' in key) names.add(key.text);
    }
    ts.forEachChild(node, (child) => void pending.push(child));
  }
  return names.size > 0 ? [...names] : undefined;
}

/** Where a file can be cut without cutting through a declaration. */
export function extractOutline(source: Source): Outline {
  const { text } = source.tree;
  let count = 0;

  const startOf = (node: ts.Node): number => {
    let start = source.lineOf(node);
    for (const comment of (ts.getLeadingCommentRanges(text, node.pos) ?? []).reverse()) {
      if (source.lineOf(comment.end) < start - 1 || LICENCE.test(text.slice(comment.pos, comment.end))) break;
      start = source.lineOf(comment.pos);
    }
    return start;
  };

  const blocksOf = (nodes: readonly ts.Node[], depth: number, owner?: ts.Node): Block[] | undefined => {
    if (nodes.length === 0 || depth > MAX_DEPTH || count + nodes.length > MAX_BLOCKS) return undefined;
    count += nodes.length;
    return nodes.map((node) => {
      const block: Block = { start: startOf(node), end: source.lineOf(Math.max(node.pos, node.end - 1)) };
      if (owner) Object.assign(block, { name: memberName(node), uses: usesOf(node, ownerName(owner)) });
      if (depth === 0 && isImport(node)) return { ...block, isImport: true };
      const parts = block.end > source.lineOf(node) ? inside(node) : undefined;
      if (parts && 'members' in parts) block.members = blocksOf(parts.members, depth + 1, node);
      else if (parts && node.end - node.pos > LONG_BODY_CHARACTERS)
        block.statements = blocksOf(parts.statements, depth + 1);
      return block;
    });
  };

  return blocksOf(source.tree.statements.slice(0, MAX_BLOCKS), 0) ?? [];
}

declare module '../../../store/layer' {
  interface Layers {
    outline: Outline;
  }
}
