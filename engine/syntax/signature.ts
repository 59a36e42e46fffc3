import ts from 'typescript';
import type { Parameter, Signature, WrittenType } from './function-facts';
import { NodeTable } from './node-table';
import { hasModifier } from './nodes';
import { perSource, type Source } from './parse';

/** Undefined for a computed key, a pattern or a spread. */
export const plainKey = (name: ts.Node | undefined): string | undefined =>
  name && (ts.isIdentifier(name) || ts.isStringLiteral(name)) ? name.text : undefined;

/** The parameters that take an argument: all but TypeScript's `this`. */
export const valueParameters = ({ parameters }: ts.SignatureDeclaration): ts.ParameterDeclaration[] =>
  parameters.filter(({ name }) => plainKey(name) !== 'this');

function readType(source: Source, node: ts.TypeNode | undefined): WrittenType | undefined {
  if (!node) return undefined;
  if (ts.isTypePredicateNode(node)) {
    const asserts = node.assertsModifier && true;
    const parameter = plainKey(node.parameterName) ?? 'this';
    return {
      alternatives: [asserts ? 'void' : 'boolean'],
      predicate: { parameter, asserts, type: readType(source, node.type) },
    };
  }
  const parts = ts.isUnionTypeNode(node) ? node.types : [node];
  const isPromise = ts.isTypeReferenceNode(node) && /^Promise(?:Like)?$/.test(plainKey(node.typeName) ?? '');
  return {
    alternatives: parts.map((part) => part.getText(source.tree).replace(/\s+/g, '')),
    awaited: isPromise ? readType(source, node.typeArguments?.[0]) : undefined,
  };
}

function patternKeys({ name, type }: ts.ParameterDeclaration): Parameter['keys'] {
  if (!ts.isObjectBindingPattern(name)) return undefined;
  const keys = name.elements.map((item) =>
    item.dotDotDotToken ? undefined : plainKey(item.propertyName ?? item.name),
  );
  if (!keys.every((key) => key !== undefined)) return undefined;
  const members = type && ts.isTypeLiteralNode(type) ? type.members : [];
  const required = new Set(
    members.filter(({ questionToken }) => !questionToken).map((member) => plainKey(member.name)),
  );
  return keys.map((key) => ({ name: key, required: required.has(key) || undefined }));
}

function readParameter(source: Source, parameter: ts.ParameterDeclaration): Parameter {
  const { name, type, questionToken, initializer, dotDotDotToken } = parameter;
  return {
    name: ts.isIdentifier(name) ? name.text : ts.isObjectBindingPattern(name) ? '{…}' : '[…]',
    type: readType(source, type),
    keys: patternKeys(parameter),
    optional: (questionToken ?? initializer ?? dotDotDotToken) && true,
    rest: dotDotDotToken && true,
  };
}

const signatures = perSource((source) => new NodeTable<Signature>(source));

/** Read once for each function, whichever layers ask. */
export function writtenSignature(source: Source, node: ts.SignatureDeclaration): Signature {
  const known = signatures(source).get(node);
  if (known) return known;
  const signature: Signature = {
    parameters: valueParameters(node).map((parameter) => readParameter(source, parameter)),
    returns: readType(source, node.type),
    async: hasModifier(node, ts.SyntaxKind.AsyncKeyword) || undefined,
    generator: (node as ts.FunctionDeclaration).asteriskToken && true,
  };
  signatures(source).set(node, signature);
  return signature;
}
