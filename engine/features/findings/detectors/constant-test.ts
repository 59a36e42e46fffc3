import ts from 'typescript';
import {
  calledName,
  callsNamed,
  isLogical,
  isTested,
  lastName,
  operatorOf,
  receiverOf,
} from '../../../semantics/flow/expressions';
import { unwrap, withWrappers } from '../../../syntax/nodes';
import { defineDetector, quote, SCORE } from '../detector';

const TYPE_NAMES = /^(?:undefined|object|boolean|number|bigint|string|symbol|function|unknown)$/;

function comparisonFault(a: ts.Expression, b: ts.Expression, strict: boolean): string | undefined {
  if (ts.isIdentifier(b) && b.text === 'NaN') return 'nothing equals NaN. Use Number.isNaN';
  if (strict && (ts.isArrayLiteralExpression(b) || ts.isObjectLiteralExpression(b)))
    return 'a new array or object equals nothing else';
  if (ts.isTypeOfExpression(a)) {
    if (ts.isStringLiteral(b) && !TYPE_NAMES.test(b.text)) return `\`typeof\` never gives ${JSON.stringify(b.text)}`;
    if (ts.isIdentifier(b) && b.text === 'undefined') return '`typeof` gives text, so it needs "undefined" in quotes';
  }
  const negated = ts.isPrefixUnaryExpression(a) && a.operator === ts.SyntaxKind.ExclamationToken;
  return negated && strict && ts.isLiteralExpression(b) ? '`!` applies first and gives a boolean' : undefined;
}

function faultOf(node: ts.BinaryExpression): string | undefined {
  const operator = node.operatorToken.kind;
  const { left, right } = node;
  if (operator >= ts.SyntaxKind.EqualsEqualsToken && operator <= ts.SyntaxKind.ExclamationEqualsEqualsToken) {
    const strict = operator >= ts.SyntaxKind.EqualsEqualsEqualsToken;
    return comparisonFault(unwrap(left), unwrap(right), strict) ?? comparisonFault(unwrap(right), unwrap(left), strict);
  }
  if (operator === ts.SyntaxKind.InKeyword || operator === ts.SyntaxKind.InstanceOfKeyword)
    return ts.isPrefixUnaryExpression(left) && left.operator === ts.SyntaxKind.ExclamationToken
      ? '`!` applies to the left side alone'
      : undefined;
  if (operator !== ts.SyntaxKind.BarBarToken || !ts.isBinaryExpression(left)) return undefined;
  const unequal = (side: ts.Node): boolean =>
    operatorOf(side) === ts.SyntaxKind.ExclamationEqualsEqualsToken &&
    ts.isLiteralExpression((side as ts.BinaryExpression).right);
  if (
    unequal(left) &&
    unequal(right) &&
    left.left.getText() === (right as ts.BinaryExpression).left.getText() &&
    left.getText() !== right.getText()
  )
    return 'every value differs from one of the two. Use &&';
  const compares =
    operatorOf(left) === ts.SyntaxKind.EqualsEqualsEqualsToken || operatorOf(left) === ts.SyntaxKind.EqualsEqualsToken;
  return compares && ts.isStringLiteral(right) && right.text !== '' && isTested(node)
    ? 'the text after || is not compared with anything'
    : undefined;
}

export const constantTest = defineDetector({
  name: 'constant-test',
  tier: 'firm',
  pattern: 'logic_error',
  typescriptCodes: [2367, 2839, 2845],
  summary: 'A test can have only one outcome, or does not ask what it seems to.',
  details: 'Examples are `!a === b`, `a !== 1 || a !== 2` and `=== NaN`.',
  leavesAlone: '`x !== x`',
  *check(source) {
    for (const node of source.all<ts.BinaryExpression>(ts.SyntaxKind.BinaryExpression)) {
      const fault = faultOf(node);
      if (fault)
        yield { at: node, score: SCORE.certain, reason: `${quote(node)} always has the same outcome: ${fault}.` };
    }
    for (const call of callsNamed(source, 'keys', 'values', 'entries', 'filter', 'indexOf', 'findIndex')) {
      const receiver = receiverOf(call);
      const { parent } = withWrappers(call);
      // `!a.indexOf(b)` is an old way to ask whether `a` starts with `b`, and `a && a.filter(…) && …` a chain of guards.
      if (
        !receiver ||
        !isTested(call) ||
        (isLogical(parent) && !isTested(parent)) ||
        call.flags & ts.NodeFlags.OptionalChain
      )
        continue;
      const name = calledName(call);
      if (name === 'indexOf' || name === 'findIndex') {
        if (ts.isPrefixUnaryExpression(parent) && name === 'indexOf') continue;
        const reason = `${quote(call)} is -1 when nothing is found, which is truthy, and 0 for the first place, which is not. Compare it with -1.`;
        yield { at: call, score: name === 'indexOf' ? SCORE.strongLead : SCORE.firm, reason };
      } else if (
        name === 'filter' ? call.arguments[0] && ts.isArrowFunction(call.arguments[0]) : lastName(receiver) === 'Object'
      )
        yield {
          at: call,
          score: SCORE.firm,
          reason: `${quote(call)} is an array, which is truthy even when empty, so this test always has the same outcome. Test its length.`,
        };
    }
  },
});
