import ts from 'typescript';
import { arityOf } from '../../../syntax/function-facts';
import { functionName } from '../../../syntax/function-names';
import { hasModifier, isFunction, withWrappers, type FunctionNode } from '../../../syntax/nodes';
import { valueParameters, writtenSignature } from '../../../syntax/signature';
import { elementTerm, parameterTerm, parameterType, variableTerm } from './binding-terms';
import { emptyMembers, slotTerm, type Builder } from './builder';
import { plainCallTerm } from './call-terms';
import { heldDeclaration, keyOf, returnedExpressions } from './declarations';
import { expectedType, writtenReturnType, writtenType } from './expected-types';
import { fillExports } from './exports';
import { FOREIGN, UNKNOWN, type Members, type Slot, type TermId } from './facts';
import { baseOf } from './this-terms';

/** A larger literal is a table of data: only the functions in it are kept. */
const MAX_PROPERTIES = 400;

function resultOf(builder: Builder, node: ts.SignatureDeclaration): TermId {
  const { terms } = builder;
  const written = writtenReturnType(builder, node);
  const isAsync = hasModifier(node, ts.SyntaxKind.AsyncKeyword);
  if (written !== UNKNOWN || node.type || !isFunction(node) || node.asteriskToken) return written;
  const inferred = terms.either(returnedExpressions(node).map((expression) => builder.value(expression)));
  return isAsync ? terms.container('promise', inferred) : inferred;
}

/** The written type of the variable that holds a function, or the result of the wrapper around it. */
function outerValue(builder: Builder, node: FunctionNode): TermId {
  const name = functionName(node);
  let outer = withWrappers(node);
  let call: ts.CallExpression | undefined;
  while (name?.wrapped && ts.isCallExpression(outer.parent)) outer = withWrappers((call = outer.parent));
  const isHeld = ts.isVariableDeclaration(outer.parent) || ts.isPropertyDeclaration(outer.parent);
  const written = isHeld ? writtenType(builder, outer.parent) : UNKNOWN;
  return written === UNKNOWN && call ? plainCallTerm(builder, call) : written;
}

function fillFunction(builder: Builder, slot: Slot, node: ts.SignatureDeclaration): void {
  const types = valueParameters(node).map((parameter) => parameterType(builder, parameter));
  if (types.some((type) => type > FOREIGN)) slot.parameters = types;
  slot.returns = resultOf(builder, node) || undefined;
  if (isFunction(node)) slot.value = outerValue(builder, node) || undefined;
  if (!slot.declared) return;
  const { least, most } = arityOf(writtenSignature(builder.source, node).parameters);
  slot.arity = [least, most === Infinity ? -1 : most];
}

function put(builder: Builder, members: Members, name: string, term: TermId): void {
  const known = members[name];
  members[name] = known === undefined ? term : builder.terms.either([known, term]);
}

function memberTerm(builder: Builder, member: ts.Node): TermId {
  switch (member.kind) {
    case ts.SyntaxKind.PropertyAssignment:
      return builder.value((member as ts.PropertyAssignment).initializer);
    case ts.SyntaxKind.ShorthandPropertyAssignment:
      return builder.value((member as ts.ShorthandPropertyAssignment).name);
    case ts.SyntaxKind.PropertySignature:
      return builder.type((member as ts.PropertySignature).type);
    case ts.SyntaxKind.PropertyDeclaration: {
      const { initializer } = member as ts.PropertyDeclaration;
      const value = initializer ? builder.value(initializer) : UNKNOWN;
      return heldDeclaration(initializer) ? value : builder.terms.typed(value, writtenType(builder, member));
    }
    default:
      return slotTerm(builder, member);
  }
}

function fillClass(builder: Builder, slot: Slot, node: ts.ClassLikeDeclaration): void {
  const { terms } = builder;
  const instance = (slot.instance = emptyMembers());
  for (const member of node.members) {
    if (ts.isConstructorDeclaration(member)) {
      slot.callable = builder.slotOf(member);
      for (const parameter of member.parameters) {
        if (ts.isParameterPropertyDeclaration(parameter, member) && ts.isIdentifier(parameter.name))
          instance[parameter.name.text] = parameterTerm(builder, parameter);
      }
    }
    const key = keyOf(member.name);
    if (key === undefined) continue;
    const term = memberTerm(builder, member);
    // A field that starts as null is whatever the methods assign to it.
    if (term <= FOREIGN && ts.isPropertyDeclaration(member) && !member.type) continue;
    put(
      builder,
      hasModifier(member, ts.SyntaxKind.StaticKeyword) ? (slot.members ??= emptyMembers()) : instance,
      key,
      term,
    );
  }
  const base = baseOf(node);
  const args = base?.typeArguments?.map((argument) => builder.type(argument));
  if (base) slot.bases = [terms.instance(builder.value(base.expression), args)];
  const clause = node.heritageClauses?.find(({ token }) => token === ts.SyntaxKind.ImplementsKeyword);
  const implemented = clause?.types.map((type) => builder.type(type)) ?? [builder.documented(node, 'implements')];
  if (implemented.some((type) => type > FOREIGN)) slot.implemented = implemented;
}

function fillShape(builder: Builder, slot: Slot, node: ts.InterfaceDeclaration | ts.TypeLiteralNode): void {
  slot.instance = emptyMembers();
  for (const member of node.members) {
    if (ts.isCallSignatureDeclaration(member) || ts.isConstructSignatureDeclaration(member))
      slot.callable = builder.slotOf(member);
    const key = keyOf(member.name);
    if (key !== undefined) put(builder, slot.instance, key, memberTerm(builder, member));
  }
  if (ts.isInterfaceDeclaration(node))
    slot.bases = node.heritageClauses?.flatMap(({ types }) => types.map((type) => builder.type(type)));
}

function fillObject(builder: Builder, slot: Slot, node: ts.ObjectLiteralExpression): void {
  let hasFunctions = false;
  for (const [index, property] of node.properties.entries()) {
    const key = keyOf(property.name);
    const isCode = isFunction(property) || (ts.isPropertyAssignment(property) && heldDeclaration(property.initializer));
    if (ts.isSpreadAssignment(property)) (slot.bases ??= []).unshift(builder.value(property.expression));
    else if (key === undefined || (index >= MAX_PROPERTIES && !isCode && ts.isPropertyAssignment(property)))
      slot.open = true;
    else put(builder, (slot.members ??= emptyMembers()), key, memberTerm(builder, property));
    if (isCode || ts.isShorthandPropertyAssignment(property)) hasFunctions = true;
  }
  const expected = hasFunctions ? expectedType(builder, node) : UNKNOWN;
  if (expected > FOREIGN) slot.implemented = [expected];
}

export function kindOfSlot(node: ts.Node): Slot['is'] {
  // Reading an accessor gives its result, as reading a variable gives its value.
  if (ts.isAccessor(node) || ts.isVariableDeclaration(node) || ts.isBindingElement(node)) return 'variable';
  if (isFunction(node) || ts.isMethodSignature(node)) return 'function';
  if (ts.isFunctionLike(node)) return 'signature';
  if (ts.isClassLike(node)) return 'class';
  if (ts.isInterfaceDeclaration(node) || ts.isTypeLiteralNode(node)) return 'shape';
  return ts.isTypeAliasDeclaration(node) ? 'alias' : 'object';
}

export function fillSlot(builder: Builder, slot: Slot, node: ts.Node): void {
  if (ts.isAccessor(node)) slot.value = ts.isGetAccessor(node) ? resultOf(builder, node) : UNKNOWN;
  else if (ts.isFunctionLike(node)) fillFunction(builder, slot, node);
  else if (ts.isObjectLiteralExpression(node)) fillObject(builder, slot, node);
  else if (ts.isVariableDeclaration(node)) slot.value = variableTerm(builder, node);
  else if (ts.isBindingElement(node)) slot.value = elementTerm(builder, node);
  else if (ts.isClassLike(node)) fillClass(builder, slot, node);
  else if (ts.isInterfaceDeclaration(node) || ts.isTypeLiteralNode(node)) fillShape(builder, slot, node);
  else if (ts.isTypeAliasDeclaration(node)) slot.value = builder.type(node.type);
  else if (ts.isEnumDeclaration(node)) slot.bases = [FOREIGN];
  else if (ts.isModuleDeclaration(node) && node.body) {
    if (ts.isModuleBlock(node.body))
      fillExports(builder, slot, node.body.statements, hasModifier(node, ts.SyntaxKind.DeclareKeyword));
    else if (ts.isModuleDeclaration(node.body))
      (slot.members = emptyMembers())[node.body.name.text] = slotTerm(builder, node.body);
  }
}
