import ts from 'typescript';
import {
  hasModifier,
  isFunction,
  isPlainAssignment,
  memberPath,
  thisHolder,
  withWrappers,
} from '../../../syntax/nodes';
import { scopesOf } from '../../../syntax/scopes';
import { slotTerm, type Builder } from './builder';
import { keyOf } from './declarations';
import { UNKNOWN, type TermId } from './facts';

/** As `thisHolder`, but `function () {}.bind(this)` keeps the `this` around it. */
function boundThisHolder(node: ts.Node): ts.Node | undefined {
  const holder = thisHolder(node);
  const parent = holder && withWrappers(holder).parent;
  const call = parent && ts.isPropertyAccessExpression(parent) && parent.name.text === 'bind' && parent.parent;
  const isBound = call && ts.isCallExpression(call) && call.arguments[0]?.kind === ts.SyntaxKind.ThisKeyword;
  return isBound ? boundThisHolder(call) : holder;
}

const isStatic = (member: ts.Node): boolean =>
  ts.isClassStaticBlockDeclaration(member) || hasModifier(member, ts.SyntaxKind.StaticKeyword);

/** Vue merges a component's `methods` and `computed` into one `this`, for all of its options. */
function vueSections(literal: ts.ObjectLiteralExpression): ts.Expression[] {
  const { parent } = literal;
  const isSection = ts.isPropertyAssignment(parent) && /^(?:methods|computed|watch)$/.test(keyOf(parent.name) ?? '');
  return (isSection ? parent.parent : literal).properties.flatMap((property) =>
    ts.isPropertyAssignment(property) && /^(?:methods|computed)$/.test(keyOf(property.name) ?? '')
      ? property.initializer
      : [],
  );
}

function thisOfLiteral(builder: Builder, literal: ts.ObjectLiteralExpression): TermId {
  const node = withWrappers(literal);
  const { parent } = node;
  const others = vueSections(literal).map((section) => builder.value(section));
  if (isPlainAssignment(parent) && memberPath(parent.left)?.at(-1) === 'prototype') return builder.value(parent.left);
  if (
    ts.isCallExpression(parent) &&
    memberPath(parent.expression)?.join('.') === 'Object.assign' &&
    parent.arguments[0]
  )
    others.push(builder.value(parent.arguments[0]));
  return builder.terms.either([slotTerm(builder, literal), ...others]);
}

/** Outside all functions but arrows, a CommonJS module's `this` is its `exports`. A wrapper may take it for the window. */
const isExports = ({ source }: Builder, { parent }: ts.Node): boolean =>
  ts.isPropertyAccessExpression(parent) && !ts.isExternalModule(source.tree) && scopesOf(source).free.has('exports');

export function thisTerm(builder: Builder, node: ts.Node): TermId {
  const { terms } = builder;
  const holder = boundThisHolder(node);
  if (!holder) return isExports(builder, node) ? terms.add('exports') : UNKNOWN;
  const first = isFunction(holder) ? holder.parameters[0] : undefined;
  const written = first && keyOf(first.name) === 'this' ? builder.type(first.type) : builder.documented(holder, 'this');
  if (written !== UNKNOWN) return written;

  const { parent } = withWrappers(holder);
  if (ts.isClassLike(parent))
    return isStatic(holder) ? slotTerm(builder, parent) : terms.add('this', builder.slotOf(parent));
  if (ts.isObjectLiteralExpression(parent)) return thisOfLiteral(builder, parent);
  if (ts.isPropertyAssignment(parent)) return thisOfLiteral(builder, parent.parent);
  const own = terms.add('this', builder.slotOf(holder));
  if (!isPlainAssignment(parent) || !ts.isPropertyAccessExpression(parent.left)) return own;
  // `exports.Client = function () {}` is a constructor, and `exports.send = function () {}` a method.
  const isConstructor = /^[A-Z]/.test(parent.left.name.text) || parent.left.name.text === 'exports';
  return isConstructor ? own : builder.value(parent.left.expression);
}

export function baseOf(declaration: ts.ClassLikeDeclaration): ts.ExpressionWithTypeArguments | undefined {
  return declaration.heritageClauses?.find((clause) => clause.token === ts.SyntaxKind.ExtendsKeyword)?.types[0];
}

export function superTerm(builder: Builder, node: ts.Node): TermId {
  const { terms } = builder;
  const holder = boundThisHolder(node);
  const base = holder && ts.isClassLike(holder.parent) ? baseOf(holder.parent) : undefined;
  if (!holder || !base) return UNKNOWN;
  const value = builder.value(base.expression);
  if (isStatic(holder) || ts.isCallExpression(node.parent)) return value;
  return terms.add(
    'super',
    terms.instance(
      value,
      base.typeArguments?.map((argument) => builder.type(argument)),
    ),
  );
}
