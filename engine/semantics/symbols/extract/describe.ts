import ts from 'typescript';
import { isMarkup } from '../../../project/dialect';
import { className, functionName, identify, type FunctionName } from '../../../syntax/function-names';
import { literalText } from '../../../syntax/imports/specifiers';
import { enclosingFunction, isFunction, withWrappers } from '../../../syntax/nodes';
import type { Source } from '../../../syntax/parse';
import { writtenSignature } from '../../../syntax/signature';
import { keyOf } from './declarations';
import type { Declared, SymbolKind } from './facts';

const MAX_SIGNATURE = 160;

const KINDS: Partial<Record<ts.SyntaxKind, SymbolKind>> = {
  [ts.SyntaxKind.MethodSignature]: 'method',
  [ts.SyntaxKind.InterfaceDeclaration]: 'interface',
  [ts.SyntaxKind.TypeAliasDeclaration]: 'type',
  [ts.SyntaxKind.EnumDeclaration]: 'enum',
  [ts.SyntaxKind.VariableDeclaration]: 'variable',
  [ts.SyntaxKind.BindingElement]: 'variable',
};

function naming(node: ts.Node): (FunctionName & { kind: SymbolKind }) | undefined {
  if (isFunction(node)) {
    const name = functionName(node);
    return name && { ...name, kind: !name.callback && name.name.includes('.') ? 'method' : 'function' };
  }
  if (ts.isClassLike(node)) {
    const name = className(node);
    return name && { ...name, kind: 'class' };
  }
  const at = (node as ts.NamedDeclaration).name;
  const name = keyOf(at as ts.PropertyName | undefined);
  if (!at || name === undefined) return undefined;
  const kind = KINDS[node.kind];
  if (kind !== 'method') return kind && { name, kind, at };
  const owner = ts.findAncestor(node, (outer) =>
    outer !== node && ts.isTypeElement(outer)
      ? 'quit'
      : ts.isInterfaceDeclaration(outer) || ts.isTypeAliasDeclaration(outer),
  );
  return { name: owner ? `${(owner as ts.InterfaceDeclaration).name.text}.${name}` : name, kind, at };
}

/** The whole declaration: for a function that is put in a variable or property, that holder. */
export function extentOf(node: ts.Node, at: ts.Node): ts.Node {
  let whole = node;
  while (whole.parent && (at.pos < whole.pos || at.end > whole.end)) whole = whole.parent;
  const list = whole.parent;
  return list && ts.isVariableDeclarationList(list) && list.declarations.length === 1 ? list.parent : whole;
}

function headEnd(node: ts.Node): number {
  if (isFunction(node)) return node.body?.pos ?? node.end;
  if (ts.isClassLike(node) || ts.isInterfaceDeclaration(node) || ts.isEnumDeclaration(node))
    return node.members.pos - 1;
  const value = ts.isVariableDeclaration(node) || ts.isBindingElement(node) ? node.initializer : undefined;
  // What a constant holds may be a secret, and is not part of its signature.
  return value ? value.pos - 1 : node.end;
}

const decoratorsOf = (node: ts.Node): readonly ts.Decorator[] =>
  (ts.canHaveDecorators(node) && ts.getDecorators(node)) || [];

export const usesServer = ({ statements: [first] }: ts.Block | ts.SourceFile): boolean =>
  first !== undefined && ts.isExpressionStatement(first) && literalText(first.expression) === 'use server';

/** How reports show a declaration. Undefined for an anonymous one. */
export function describe(node: ts.Node, source: Source): Declared | undefined {
  const named = naming(node);
  if (!named) return undefined;
  const whole = extentOf(node, named.at);
  const start = whole.getStart(source.tree);
  const decorators = decoratorsOf(node);
  const from = decorators.at(-1)?.end ?? start;
  const head = source.tree.text.slice(from, Math.min(headEnd(node), from + MAX_SIGNATURE * 4));
  const text = head
    .replace(/\s+/g, ' ')
    .replace(/\( | \)/g, (match) => match.trim())
    .trim()
    .replace(/ ?(?:=>|;)$/, '');
  const isDecorated =
    decorators.length > 0 ||
    (decoratorsOf(withWrappers(node).parent).length > 0 && !ts.isMethodDeclaration(node) && !ts.isAccessor(node));
  const binding =
    ts.isVariableDeclaration(named.at.parent) ||
    ts.isBindingElement(node) ||
    ts.isFunctionDeclaration(node) ||
    ts.isClassDeclaration(node);
  // The top-level names of a classic script are global.
  const isBound = binding && (ts.isExternalModule(source.tree) || isMarkup(source.dialect) || enclosingFunction(whole));
  return {
    ...identify(source, named),
    kind: named.kind,
    startLine: source.lineOf(start),
    endLine: source.lineOf(whole.end),
    signature: text.length > MAX_SIGNATURE ? `${text.slice(0, MAX_SIGNATURE)}…` : text,
    async: ts.isFunctionLike(node) ? writtenSignature(source, node).async : undefined,
    callback: named.callback,
    bodiless: ts.isMethodSignature(node) || undefined,
    scoped: isBound ? true : undefined,
    serverAction: isFunction(node) && node.body && ts.isBlock(node.body) && usesServer(node.body) ? true : undefined,
    hiddenCallers: isDecorated ? 'decorator' : undefined,
  };
}
