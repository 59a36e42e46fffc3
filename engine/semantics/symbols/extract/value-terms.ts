import ts from 'typescript';
import { literalText } from '../../../syntax/imports/specifiers';
import { isFunction, unwrap } from '../../../syntax/nodes';
import { perSource, type Source } from '../../../syntax/parse';
import { slotTerm, type Builder } from './builder';
import { callTerm, newTerm } from './call-terms';
import { EXPORTS, FOREIGN, GLOBAL, UNKNOWN, type TermId } from './facts';
import { templateTerm } from './templates';
import { superTerm, thisTerm } from './this-terms';

const MAX_TUPLE = 8;

/** The names that a file tests with `instanceof`. */
const testedNames = perSource((source: Source) => {
  const tests = source.all<ts.BinaryExpression>(ts.SyntaxKind.BinaryExpression);
  const lefts = tests
    .filter((test) => test.operatorToken.kind === ts.SyntaxKind.InstanceOfKeyword)
    .map((test) => test.left);
  return new Set(lefts.filter(ts.isIdentifier).map(({ text }) => text));
});

function testedClass(condition: ts.Expression, name: string): ts.Expression | undefined {
  const test = unwrap(condition);
  if (!ts.isBinaryExpression(test)) return undefined;
  const { left, right, operatorToken } = test;
  if (operatorToken.kind === ts.SyntaxKind.AmpersandAmpersandToken)
    return testedClass(right, name) ?? testedClass(left, name);
  return operatorToken.kind === ts.SyntaxKind.InstanceOfKeyword && ts.isIdentifier(left) && left.text === name
    ? right
    : undefined;
}

/** The class that an `instanceof` test around a use has shown the value to be. */
function narrowedClass(use: ts.Identifier): ts.Expression | undefined {
  for (let node: ts.Node = use; node.parent && !isFunction(node); node = node.parent) {
    const { parent } = node;
    let condition: ts.Expression | undefined;
    if (ts.isIfStatement(parent) && parent.thenStatement === node) condition = parent.expression;
    else if (ts.isConditionalExpression(parent) && parent.whenTrue === node) condition = parent.condition;
    else if (
      ts.isBinaryExpression(parent) &&
      parent.right === node &&
      parent.operatorToken.kind === ts.SyntaxKind.AmpersandAmpersandToken
    )
      condition = parent.left;
    const found = condition && testedClass(condition, use.text);
    if (found) return found;
  }
  return undefined;
}

function identifierTerm(builder: Builder, node: ts.Identifier): TermId {
  const inTemplate = builder.source.templates && templateTerm(builder, node);
  if (inTemplate !== undefined) return inTemplate;
  const binding = builder.scopes.bindingOf(node);
  if (!binding) return node.text === 'exports' ? EXPORTS : builder.terms.member(GLOBAL, node.text);
  const narrowed = testedNames(builder.source).has(node.text) ? narrowedClass(node) : undefined;
  return narrowed ? builder.terms.instance(builder.value(narrowed)) : builder.binding(binding, 'value');
}

export function isModuleExports({ scopes }: Builder, node: ts.Node): boolean {
  if (!ts.isPropertyAccessExpression(node) || node.name.text !== 'exports') return false;
  return ts.isIdentifier(node.expression) && node.expression.text === 'module' && !scopes.bindingOf(node.expression);
}

function binaryTerm(builder: Builder, { left, operatorToken, right }: ts.BinaryExpression): TermId {
  switch (operatorToken.kind) {
    case ts.SyntaxKind.EqualsToken:
    case ts.SyntaxKind.CommaToken:
    case ts.SyntaxKind.AmpersandAmpersandToken:
      return builder.value(right);
    case ts.SyntaxKind.BarBarToken:
    case ts.SyntaxKind.QuestionQuestionToken:
    case ts.SyntaxKind.BarBarEqualsToken:
    case ts.SyntaxKind.QuestionQuestionEqualsToken:
      return builder.terms.either([builder.value(left), builder.value(right)]);
    default:
      return FOREIGN;
  }
}

function arrayTerm(builder: Builder, { elements }: ts.ArrayLiteralExpression): TermId {
  const { terms } = builder;
  if (elements.length === 0 || elements.length > MAX_TUPLE * 8) return terms.container('list', UNKNOWN);
  const items = elements.map((each) =>
    ts.isSpreadElement(each) ? terms.unpack('item', builder.value(each.expression)) : builder.value(each),
  );
  const isTuple =
    items.length <= MAX_TUPLE && !elements.some(ts.isSpreadElement) && items.some((item) => item > FOREIGN);
  return isTuple ? terms.add('tuple', ...items) : terms.container('list', terms.either(items));
}

/** What an expression's value is. */
export function valueTerm(builder: Builder, node: ts.Expression): TermId {
  const { terms } = builder;
  switch (node.kind) {
    case ts.SyntaxKind.Identifier:
      return identifierTerm(builder, node as ts.Identifier);
    case ts.SyntaxKind.PropertyAccessExpression: {
      const { expression, name } = node as ts.PropertyAccessExpression;
      return isModuleExports(builder, node) ? EXPORTS : terms.member(builder.value(expression), name.text);
    }
    case ts.SyntaxKind.ElementAccessExpression: {
      const { expression, argumentExpression: index } = node as ts.ElementAccessExpression;
      const key = ts.isNumericLiteral(index) ? index.text : literalText(index);
      return key === undefined
        ? terms.unpack('index', builder.value(expression))
        : terms.member(builder.value(expression), key);
    }
    case ts.SyntaxKind.ThisKeyword:
      return thisTerm(builder, node);
    case ts.SyntaxKind.SuperKeyword:
      return superTerm(builder, node);
    case ts.SyntaxKind.CallExpression:
      return callTerm(builder, node as ts.CallExpression);
    case ts.SyntaxKind.NewExpression:
      return newTerm(builder, node as ts.NewExpression);
    case ts.SyntaxKind.TaggedTemplateExpression:
      return terms.call('call', builder.value((node as ts.TaggedTemplateExpression).tag));
    case ts.SyntaxKind.AwaitExpression:
      return terms.unpack('await', builder.value((node as ts.AwaitExpression).expression));
    case ts.SyntaxKind.ParenthesizedExpression: {
      const cast = builder.documented(node, 'type');
      return cast === UNKNOWN ? builder.value((node as ts.ParenthesizedExpression).expression) : cast;
    }
    case ts.SyntaxKind.NonNullExpression:
    case ts.SyntaxKind.SatisfiesExpression:
    case ts.SyntaxKind.ExpressionWithTypeArguments:
      return builder.value((node as ts.NonNullExpression).expression);
    case ts.SyntaxKind.AsExpression:
    case ts.SyntaxKind.TypeAssertionExpression: {
      const { expression, type } = node as ts.AsExpression;
      return terms.typed(builder.value(expression), ts.isConstTypeReference(type) ? UNKNOWN : builder.type(type));
    }
    case ts.SyntaxKind.ConditionalExpression: {
      const { whenTrue, whenFalse } = node as ts.ConditionalExpression;
      return terms.either([builder.value(whenTrue), builder.value(whenFalse)]);
    }
    case ts.SyntaxKind.BinaryExpression:
      return binaryTerm(builder, node as ts.BinaryExpression);
    case ts.SyntaxKind.ArrayLiteralExpression:
      return arrayTerm(builder, node as ts.ArrayLiteralExpression);
    case ts.SyntaxKind.ObjectLiteralExpression:
    case ts.SyntaxKind.FunctionExpression:
    case ts.SyntaxKind.ArrowFunction:
    case ts.SyntaxKind.ClassExpression:
      return slotTerm(builder, node);
    case ts.SyntaxKind.RegularExpressionLiteral:
      return terms.add('platform', 'RegExp#');
    case ts.SyntaxKind.YieldExpression:
    case ts.SyntaxKind.SpreadElement:
    case ts.SyntaxKind.MetaProperty:
      return UNKNOWN;
    default:
      return FOREIGN;
  }
}
