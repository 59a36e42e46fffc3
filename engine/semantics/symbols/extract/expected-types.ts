import ts from 'typescript';
import { functionName } from '../../../syntax/function-names';
import {
  callTaking,
  enclosingFunction,
  hasModifier,
  isPlainAssignment,
  type FunctionNode,
} from '../../../syntax/nodes';
import type { Builder } from './builder';
import { keyOf } from './declarations';
import { FOREIGN, UNKNOWN, type TermId } from './facts';

export function writtenType(builder: Builder, declaration: ts.Node & { type?: ts.TypeNode }): TermId {
  return declaration.type ? builder.type(declaration.type) : builder.documented(declaration, 'type');
}

export function writtenReturnType(builder: Builder, node: ts.SignatureDeclaration): TermId {
  return node.type ? builder.type(node.type) : builder.documented(node, 'returns');
}

function expectedResult(builder: Builder, node: FunctionNode | undefined): TermId {
  if (!node) return UNKNOWN;
  const { terms } = builder;
  let result = writtenReturnType(builder, node);
  if (result === UNKNOWN) {
    const own = expectedType(builder, node);
    result = own > FOREIGN ? terms.add('returned', own) : UNKNOWN;
  }
  return hasModifier(node, ts.SyntaxKind.AsyncKeyword) ? terms.unpack('await', result) : result;
}

function expectedArgument(builder: Builder, callee: ts.Expression, index: number): TermId {
  const term = index < 0 ? UNKNOWN : builder.value(callee);
  return term > FOREIGN ? builder.terms.add('expected', term, index) : UNKNOWN;
}

/** The type that a function or an object literal must have where it stands, which gives its parameters theirs. */
export function expectedType(builder: Builder, node: ts.Node): TermId {
  const { terms } = builder;
  const { parent } = node;
  const memberOf = (literal: ts.Node, name: ts.PropertyName | undefined): TermId => {
    const key = keyOf(name);
    return key === undefined ? UNKNOWN : terms.member(expectedType(builder, literal), key);
  };
  switch (parent.kind) {
    case ts.SyntaxKind.CallExpression:
    case ts.SyntaxKind.NewExpression: {
      const call = parent as ts.CallExpression | ts.NewExpression;
      return expectedArgument(builder, call.expression, call.arguments?.indexOf(node as ts.Expression) ?? -1);
    }
    case ts.SyntaxKind.VariableDeclaration:
    case ts.SyntaxKind.PropertyDeclaration:
    case ts.SyntaxKind.Parameter:
      return writtenType(builder, parent);
    case ts.SyntaxKind.AsExpression:
    case ts.SyntaxKind.SatisfiesExpression:
    case ts.SyntaxKind.TypeAssertionExpression:
      return builder.type((parent as ts.AsExpression).type);
    case ts.SyntaxKind.ParenthesizedExpression:
    case ts.SyntaxKind.ConditionalExpression:
      return expectedType(builder, parent);
    case ts.SyntaxKind.ArrayLiteralExpression:
      return terms.unpack('item', expectedType(builder, parent));
    case ts.SyntaxKind.ObjectLiteralExpression:
      return memberOf(parent, (node as ts.MethodDeclaration).name);
    case ts.SyntaxKind.PropertyAssignment:
      return memberOf(parent.parent, (parent as ts.PropertyAssignment).name);
    case ts.SyntaxKind.ReturnStatement:
    case ts.SyntaxKind.ArrowFunction:
      return expectedResult(builder, enclosingFunction(node));
    case ts.SyntaxKind.JsxExpression: {
      const attribute = parent.parent;
      if (!ts.isJsxAttribute(attribute) || !ts.isIdentifier(attribute.name)) return UNKNOWN;
      const props = expectedArgument(builder, attribute.parent.parent.tagName as ts.Expression, 0);
      return terms.member(props, attribute.name.text);
    }
    default:
      return builder.source.typed && isPlainAssignment(parent) && parent.right === node
        ? builder.value(parent.left)
        : UNKNOWN;
  }
}

const MAX_REGISTRATIONS = 3;

/** The type that a function has where it is passed on by its name, or as the only argument of a wrapper. */
export function registeredType(builder: Builder, node: FunctionNode): TermId {
  const wrapper = callTaking(node);
  const name = wrapper ? undefined : functionName(node)?.at;
  const uses = wrapper
    ? [wrapper].filter((call) => call.arguments.length === 1 && node.parameters.length > 1)
    : ((name && builder.scopes.bindingOf(name)?.references) ?? []);
  const passed = (uses as readonly ts.Node[]).filter(callTaking).slice(0, MAX_REGISTRATIONS);
  return builder.terms.either(passed.map((use) => expectedType(builder, use)));
}
