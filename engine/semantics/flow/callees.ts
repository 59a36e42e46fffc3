import ts from 'typescript';
import { enclosingFunction, hasModifier, isFunction, thisHolder, unwrap, type FunctionNode } from '../../syntax/nodes';
import type { Source } from '../../syntax/parse';
import { scopesOf } from '../../syntax/scopes';
import { calledName, isCall, soleValue } from './expressions';

function asFunction(value: ts.Expression | undefined): FunctionNode | undefined {
  const node = value && unwrap(value);
  if (node && isCall(node) && calledName(node) === 'useCallback') return asFunction(node.arguments[0]);
  return node && isFunction(node) ? node : undefined;
}

function memberNamed(owner: ts.Node, name: string, isStatic: boolean): FunctionNode | undefined {
  if (!ts.isClassLike(owner) && !ts.isObjectLiteralExpression(owner)) return undefined;
  for (const member of ts.isClassLike(owner) ? owner.members : owner.properties) {
    if ((member.name as ts.Identifier | undefined)?.text !== name) continue;
    if (hasModifier(member, ts.SyntaxKind.StaticKeyword) !== isStatic) continue;
    if (ts.isMethodDeclaration(member) && member.body) return member;
    if (ts.isPropertyDeclaration(member) || ts.isPropertyAssignment(member)) return asFunction(member.initializer);
  }
  return undefined;
}

/** The function of this file that an expression names, where the file alone settles it. */
export function localFunction(source: Source, expression: ts.Expression): FunctionNode | undefined {
  const node = unwrap(expression);
  if (isFunction(node)) return node;
  if (node.kind === ts.SyntaxKind.Identifier) {
    const binding = scopesOf(source).bindingOf(node);
    if (binding?.kind !== 'function') return asFunction(soleValue(binding));
    const declared = binding.declarations.at(-1);
    return binding.writes.length === 0 && declared ? enclosingFunction(declared) : undefined;
  }
  if (node.kind !== ts.SyntaxKind.PropertyAccessExpression) return undefined;
  const { expression: receiver, name } = node as ts.PropertyAccessExpression;
  const holder = receiver.kind === ts.SyntaxKind.ThisKeyword ? thisHolder(node) : undefined;
  return holder && memberNamed(holder.parent, name.text, hasModifier(holder, ts.SyntaxKind.StaticKeyword));
}
