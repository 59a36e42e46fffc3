import ts from 'typescript';
import { loaderOf } from '../../../syntax/imports/specifiers';
import { enclosingFunction, isFunction, isPlainAssignment, unwrap, withWrappers } from '../../../syntax/nodes';
import { isVariableSymbol, positionOf } from './binding-terms';
import { slotTerm, type Builder } from './builder';
import { keyOf } from './declarations';
import { MODULE_SLOT, UNKNOWN } from './facts';
import type { Holder } from './site-facts';

/** Terms say what a value is. Two routers are the same kind of value, so holders say which one it is. */

/** Methods that hand back their receiver, or what stands for it. */
const CHAINING =
  /^(?:get|post|put|patch|delete|del|head|options|all|use|route|register|on|once|onError|notFound|withTypeProvider|routes)$/;

const local = ({ end }: ts.Node): Holder => [UNKNOWN, '', end];

function chainedReceiver(node: ts.Node): ts.Expression | undefined {
  const callee = ts.isCallExpression(node) ? node.expression : undefined;
  return callee && ts.isPropertyAccessExpression(callee) && CHAINING.test(callee.name.text)
    ? callee.expression
    : undefined;
}

export function declaredHolder(builder: Builder, declaration: ts.Node): Holder {
  const { parent, end } = declaration;
  if (ts.isVariableDeclaration(declaration) && isVariableSymbol(declaration))
    return [slotTerm(builder, declaration), '', end];
  const isField = ts.isPropertyDeclaration(declaration) || ts.isParameterPropertyDeclaration(declaration, parent);
  if (isField) {
    const owner = ts.findAncestor(declaration, ts.isClassLike) ?? parent;
    return [slotTerm(builder, owner), `.${keyOf(declaration.name)}`, end];
  }
  if (ts.isParameter(declaration) && isFunction(parent))
    return [slotTerm(builder, parent), `:${positionOf(declaration)}`, end];
  return local((declaration as ts.NamedDeclaration).name ?? declaration);
}

/** What is given the value of an expression, if anything is. */
export function storedIn(builder: Builder, expression: ts.Node): Holder | undefined {
  let node = withWrappers(expression);
  while (ts.isAwaitExpression(node.parent) || chainedReceiver(node.parent.parent ?? node) === node)
    node = withWrappers(ts.isAwaitExpression(node.parent) ? node.parent : node.parent.parent);
  const { parent } = node;
  if (ts.isVariableDeclaration(parent) || ts.isPropertyDeclaration(parent)) return declaredHolder(builder, parent);
  if (ts.isExportAssignment(parent)) return [builder.terms.add('slot', MODULE_SLOT), '', parent.end];
  if (isPlainAssignment(parent) && parent.right === node) return holderOf(builder, parent.left);
  const returning = ts.isReturnStatement(parent) || ts.isArrowFunction(parent) ? enclosingFunction(node) : undefined;
  return returning && [slotTerm(builder, returning), '()', returning.end];
}

export function holderOf(builder: Builder, expression: ts.Expression): Holder {
  let node = unwrap(expression);
  for (let inner = chainedReceiver(node); inner; inner = chainedReceiver(node)) node = unwrap(inner);
  if (ts.isAwaitExpression(node)) return holderOf(builder, node.expression);
  if (ts.isCallExpression(node) || ts.isNewExpression(node)) {
    const made = builder.value(node);
    const row = builder.terms.row(made);
    if (ts.isCallExpression(node) && loaderOf(node)) return [row[0] === 'promise' ? row[1] : made, '', node.end];
    return (
      storedIn(builder, node) ??
      (ts.isCallExpression(node) ? [builder.value(node.expression), '()', node.end] : local(node))
    );
  }
  if (ts.isPropertyAccessExpression(node)) return [builder.value(node), `.${node.name.text}`, node.end];
  const declaration = builder.scopes.bindingOf(node)?.declarations[0]?.parent;
  const isOwn = declaration && (ts.isParameter(declaration) || ts.isVariableDeclaration(declaration));
  // A variable that only names a module or a function has no slot of its own.
  const isAlias =
    /^(?:require|member|slot)$/.test(builder.terms.row(builder.value(node))[0]) &&
    declaration &&
    !ts.isParameter(declaration);
  return isOwn && !isAlias
    ? declaredHolder(builder, declaration)
    : [builder.value(node), '', declaration?.end ?? node.end];
}
