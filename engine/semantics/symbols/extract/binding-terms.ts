import ts from 'typescript';
import { functionName } from '../../../syntax/function-names';
import { literalText } from '../../../syntax/imports/specifiers';
import { isExported, isFunction, isPlainAssignment, isTypeDeclaration, withWrappers } from '../../../syntax/nodes';
import type { Binding } from '../../../syntax/scopes';
import { slotTerm, type Builder } from './builder';
import { heldDeclaration, isTopLevel, keyOf } from './declarations';
import { expectedType, registeredType, writtenType } from './expected-types';
import { FOREIGN, UNKNOWN, type TermId } from './facts';
import { entityTerm, propsOfComponentType } from './type-terms';

export function moduleTerm(
  { terms }: Builder,
  specifier: ts.Node | undefined,
  op: 'import' | 'require' = 'import',
): TermId {
  const text = literalText(specifier);
  return text === undefined ? UNKNOWN : terms.add(op, text);
}

/** Its position among the arguments. TypeScript's `this` parameter takes none. */
export function positionOf(parameter: ts.ParameterDeclaration): number {
  const { parameters } = parameter.parent;
  return parameters.indexOf(parameter) - (keyOf(parameters[0]?.name) === 'this' ? 1 : 0);
}

export function parameterType(builder: Builder, parameter: ts.ParameterDeclaration): TermId {
  if (parameter.type) return builder.type(parameter.type);
  return builder.documented(parameter.parent, 'param', keyOf(parameter.name));
}

export function parameterTerm(builder: Builder, parameter: ts.ParameterDeclaration): TermId {
  const { terms, source } = builder;
  const written = parameterType(builder, parameter);
  const owner = parameter.parent;
  if (written !== UNKNOWN || parameter.type || parameter.dotDotDotToken || !isFunction(owner)) return written;
  const index = positionOf(parameter);
  const holder = withWrappers(owner).parent;
  const props = index === 0 && ts.isVariableDeclaration(holder) ? propsOfComponentType(builder, holder.type) : UNKNOWN;
  if (props !== UNKNOWN) return props;
  const expected = expectedType(builder, owner);
  const arity = owner.parameters.length;
  const parts = [expected > FOREIGN ? terms.add('received', expected, index, arity) : UNKNOWN];
  const registered = registeredType(builder, owner);
  if (registered > FOREIGN) parts.push(terms.add('handed', registered, index, arity));
  if (parameter.initializer) parts.push(builder.value(parameter.initializer));
  const name = source.typed ? undefined : functionName(owner);
  if (name && !name.callback && !name.wrapped) parts.push(terms.add('passed', builder.slotOf(owner), index));
  // A store's second parameter reads its state.
  if (index === 1 && functionName(owner)?.wrapped) parts.push(terms.add('getter', builder.slotOf(owner)));
  // `(function (exports) { … })(module.exports)`
  const argument =
    ts.isCallExpression(holder) && holder.expression === withWrappers(owner) ? holder.arguments[index] : undefined;
  return argument ? builder.value(argument) : terms.either(parts);
}

function initialValue(builder: Builder, declaration: ts.VariableDeclaration): TermId {
  const loop = declaration.parent.parent;
  if (ts.isForInStatement(loop)) return FOREIGN;
  if (!ts.isForOfStatement(loop)) return declaration.initializer ? builder.value(declaration.initializer) : FOREIGN;
  const item = builder.terms.unpack('item', builder.value(loop.expression));
  return loop.awaitModifier ? builder.terms.unpack('await', item) : item;
}

/** What a variable holds: its written type, or else all that is ever assigned to it. */
export function variableTerm(builder: Builder, declaration: ts.VariableDeclaration): TermId {
  const { terms, scopes } = builder;
  if (ts.isCatchClause(declaration.parent)) return UNKNOWN;
  const values = (scopes.bindingOf(declaration.name)?.writes ?? []).map((write) => {
    const { parent } = withWrappers(write);
    if (!ts.isBinaryExpression(parent)) return UNKNOWN;
    const keepsValue = isPlainAssignment(parent) || parent.operatorToken.kind >= ts.SyntaxKind.BarBarEqualsToken;
    return keepsValue ? builder.value(parent.right) : FOREIGN;
  });
  if (declaration.initializer || values.length === 0) values.unshift(initialValue(builder, declaration));
  return terms.typed(terms.either(values), writtenType(builder, declaration));
}

export function elementTerm(builder: Builder, element: ts.BindingElement): TermId {
  const { terms } = builder;
  const pattern = element.parent;
  const holder = pattern.parent;
  const whole = ts.isBindingElement(holder)
    ? elementTerm(builder, holder)
    : ts.isParameter(holder)
      ? parameterTerm(builder, holder)
      : variableTerm(builder, holder);
  if (element.dotDotDotToken) return whole;
  const key = ts.isArrayBindingPattern(pattern)
    ? String(pattern.elements.indexOf(element))
    : keyOf(element.propertyName ?? element.name);
  const part = key === undefined ? UNKNOWN : terms.member(whole, key);
  return element.initializer ? terms.either([part, builder.value(element.initializer)]) : part;
}

/** It only gives a name to a module or to a part of one. */
function isImport({ initializer }: ts.VariableDeclaration): boolean {
  let value = initializer;
  while (value && (ts.isPropertyAccessExpression(value) || ts.isAwaitExpression(value))) value = value.expression;
  if (!value || !ts.isCallExpression(value)) return false;
  const callee = value.expression;
  return callee.kind === ts.SyntaxKind.ImportKeyword || (ts.isIdentifier(callee) && callee.text === 'require');
}

/** A top-level variable is a symbol, unless it only names a module or takes the name of its function or class. */
export function isVariableSymbol(declaration: ts.VariableDeclaration): boolean {
  const { name, initializer } = declaration;
  return isTopLevel(declaration) && ts.isIdentifier(name) && !heldDeclaration(initializer) && !isImport(declaration);
}

/** So is a name that is destructured at the top level. */
export function isElementSymbol(element: ts.BindingElement): boolean {
  const root = ts.walkUpBindingElementsAndPatterns(element);
  if (!ts.isIdentifier(element.name) || !ts.isVariableDeclaration(root) || !isTopLevel(root)) return false;
  return !isImport(root) || isExported(root);
}

function declarationTerm(builder: Builder, node: ts.Node): TermId {
  const { terms } = builder;
  switch (node.kind) {
    case ts.SyntaxKind.VariableDeclaration: {
      const declaration = node as ts.VariableDeclaration;
      if (isVariableSymbol(declaration)) return slotTerm(builder, node);
      const { initializer } = declaration;
      const isFinal =
        initializer && heldDeclaration(initializer) && !builder.scopes.bindingOf(declaration.name)?.writes.length;
      return isFinal ? builder.value(initializer) : variableTerm(builder, declaration);
    }
    case ts.SyntaxKind.BindingElement: {
      const element = node as ts.BindingElement;
      return isElementSymbol(element) ? slotTerm(builder, node) : elementTerm(builder, element);
    }
    case ts.SyntaxKind.Parameter:
      return parameterTerm(builder, node as ts.ParameterDeclaration);
    case ts.SyntaxKind.ImportClause:
      return terms.member(moduleTerm(builder, (node as ts.ImportClause).parent.moduleSpecifier), 'default');
    case ts.SyntaxKind.NamespaceImport:
      return moduleTerm(builder, (node as ts.NamespaceImport).parent.parent.moduleSpecifier);
    case ts.SyntaxKind.ImportSpecifier: {
      const { parent, propertyName, name } = node as ts.ImportSpecifier;
      return terms.member(moduleTerm(builder, parent.parent.parent.moduleSpecifier), (propertyName ?? name).text);
    }
    case ts.SyntaxKind.ImportEqualsDeclaration: {
      const { moduleReference } = node as ts.ImportEqualsDeclaration;
      return ts.isExternalModuleReference(moduleReference)
        ? moduleTerm(builder, moduleReference.expression, 'require')
        : entityTerm(builder, moduleReference, 'value');
    }
    case ts.SyntaxKind.TypeParameter:
    case ts.SyntaxKind.EnumMember:
      return FOREIGN;
    default:
      return slotTerm(builder, node);
  }
}

export function bindingTerm(builder: Builder, { declarations }: Binding, meaning: 'value' | 'type'): TermId {
  let nodes = declarations.map(({ parent }) => parent);
  if (nodes.length > 1) {
    const fitting = nodes.filter((node) =>
      meaning === 'type' ? isTypeDeclaration(node) || ts.isClassLike(node) : !isTypeDeclaration(node),
    );
    if (fitting.length > 0) nodes = fitting;
  }
  return builder.terms.either(nodes.map((node) => declarationTerm(builder, node)));
}
