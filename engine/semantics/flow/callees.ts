import ts from 'typescript';
import { enclosingFunction, hasModifier, isFunction, thisHolder, unwrap, type FunctionNode } from '../../syntax/nodes';
import { perSource, type Source } from '../../syntax/parse';
import { scopesOf } from '../../syntax/scopes';
import { behaviourOf } from '../symbols/api';
import { isCall, soleValue } from './expressions';

function asFunction(source: Source, value: ts.Expression | undefined): FunctionNode | undefined {
  const node = value && unwrap(value);
  if (node && isCall(node) && behaviourOf(source, node).wraps) return asFunction(source, node.arguments[0]);
  return node && isFunction(node) ? node : undefined;
}

const memberTables = perSource(() => new Map<ts.Node, Map<string, ts.Node>>());

const memberKey = (member: ts.Node, name: string): string =>
  `${hasModifier(member, ts.SyntaxKind.StaticKeyword)} ${name}`;

/** The function that `this.name` is inside `holder`. */
function memberNamed(source: Source, holder: ts.Node, name: string): FunctionNode | undefined {
  const owner = holder.parent;
  if (!ts.isClassLike(owner) && !ts.isObjectLiteralExpression(owner)) return undefined;
  let table = memberTables(source).get(owner);
  if (!table) {
    const members: readonly ts.NamedDeclaration[] = ts.isClassLike(owner) ? owner.members : owner.properties;
    table = new Map(
      members.map((member) => [memberKey(member, (member.name as ts.Identifier | undefined)?.text ?? ''), member]),
    );
    memberTables(source).set(owner, table);
  }
  const member = table.get(memberKey(holder, name));
  if (!member) return undefined;
  if (ts.isMethodDeclaration(member)) return member.body && member;
  return ts.isPropertyDeclaration(member) || ts.isPropertyAssignment(member)
    ? asFunction(source, member.initializer)
    : undefined;
}

/** The function of this file that an expression names, where the file alone settles it. */
export function localFunction(source: Source, expression: ts.Expression): FunctionNode | undefined {
  const node = unwrap(expression);
  if (isFunction(node)) return node;
  if (node.kind === ts.SyntaxKind.Identifier) {
    const binding = scopesOf(source).bindingOf(node);
    if (binding?.kind !== 'function') return asFunction(source, soleValue(binding));
    const declared = binding.declarations.at(-1);
    return binding.writes.length === 0 && declared ? enclosingFunction(declared) : undefined;
  }
  if (node.kind !== ts.SyntaxKind.PropertyAccessExpression) return undefined;
  const { expression: receiver, name } = node as ts.PropertyAccessExpression;
  const holder = receiver.kind === ts.SyntaxKind.ThisKeyword ? thisHolder(node) : undefined;
  return holder && memberNamed(source, holder, name.text);
}
