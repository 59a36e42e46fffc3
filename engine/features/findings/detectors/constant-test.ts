import ts from 'typescript';
import { flowOf } from '../../../semantics/flow/build-cfg';
import {
  calledName,
  isAccess,
  isCall,
  isEquality,
  isLogical,
  isTested,
  operatorOf,
  receiverOf,
} from '../../../semantics/flow/expressions';
import { constantOf } from '../../../semantics/flow/predicates';
import { namesWith } from '../../../semantics/libraries/api';
import { ARRAY } from '../../../semantics/libraries/library';
import { behaviourOf } from '../../../semantics/symbols/api';
import { unwrap, withWrappers } from '../../../syntax/nodes';
import type { Source } from '../../../syntax/parse';
import { defineDetector, quote, SCORE, type Report } from '../detector';

/** What `typeof` gives for each kind of value. Internet Explorer also gave "unknown". */
const TYPE_NAMES = new Set<string>(
  [undefined, null, true, 0, 0n, '', Symbol(), Symbol].map((value) => typeof value),
).add('unknown');

function comparisonFault(a: ts.Expression, b: ts.Expression, strict: boolean): string | undefined {
  if (ts.isIdentifier(b) && b.text === 'NaN') return 'nothing equals NaN. Use Number.isNaN';
  if (strict && (ts.isArrayLiteralExpression(b) || ts.isObjectLiteralExpression(b)))
    return 'a new array or object equals nothing else';
  if (ts.isTypeOfExpression(a)) {
    if (ts.isStringLiteral(b) && !TYPE_NAMES.has(b.text)) return `\`typeof\` never gives ${JSON.stringify(b.text)}`;
    if (ts.isIdentifier(b) && b.text === 'undefined') return '`typeof` gives text, so it needs "undefined" in quotes';
  }
  const negated = ts.isPrefixUnaryExpression(a) && a.operator === ts.SyntaxKind.ExclamationToken;
  return negated && strict && ts.isLiteralExpression(b) ? '`!` applies first and gives a boolean' : undefined;
}

function faultOf(source: Source, node: ts.BinaryExpression): string | undefined {
  const operator = node.operatorToken.kind;
  const { left, right } = node;
  if (isEquality(operator)) {
    const strict = operator >= ts.SyntaxKind.EqualsEqualsEqualsToken;
    return comparisonFault(unwrap(left), unwrap(right), strict) ?? comparisonFault(unwrap(right), unwrap(left), strict);
  }
  if (operator === ts.SyntaxKind.InKeyword || operator === ts.SyntaxKind.InstanceOfKeyword) {
    // A formatter puts the parentheses around `!a`, so they do not show that it was meant.
    const operand = unwrap(left);
    const isNegated = ts.isPrefixUnaryExpression(operand) && operand.operator === ts.SyntaxKind.ExclamationToken;
    return isNegated && !ts.isPrefixUnaryExpression(operand.operand) ? '`!` applies to the left side alone' : undefined;
  }
  if (operator !== ts.SyntaxKind.BarBarToken || !ts.isBinaryExpression(left)) return undefined;
  const unequal = (side: ts.Node): boolean =>
    operatorOf(side) === ts.SyntaxKind.ExclamationEqualsEqualsToken &&
    ts.isLiteralExpression((side as ts.BinaryExpression).right);
  const { paths } = flowOf(source);
  const subject = unequal(left) && unequal(right) && ts.isBinaryExpression(right) ? paths.of(left.left) : undefined;
  const isSameSubject = subject && subject.kind !== 'call' && subject === paths.of((right as ts.BinaryExpression).left);
  if (isSameSubject && constantOf(left.right)?.key !== constantOf((right as ts.BinaryExpression).right)?.key)
    return 'every value differs from one of the two. Use &&';
  const compares =
    operatorOf(left) === ts.SyntaxKind.EqualsEqualsEqualsToken || operatorOf(left) === ts.SyntaxKind.EqualsEqualsToken;
  return compares && ts.isStringLiteral(right) && right.text !== '' && isTested(node)
    ? 'the text after || is not compared with anything'
    : undefined;
}

/** A comparison that is always false beside `||`, or always true beside `&&`, leaves the decision to the other guards. */
function isSurplus(node: ts.BinaryExpression): boolean {
  const { kind } = node.operatorToken;
  const isTrue = kind === ts.SyntaxKind.ExclamationEqualsToken || kind === ts.SyntaxKind.ExclamationEqualsEqualsToken;
  const neutral = isTrue ? ts.SyntaxKind.AmpersandAmpersandToken : ts.SyntaxKind.BarBarToken;
  return isEquality(kind) && operatorOf(withWrappers(node).parent) === neutral;
}

/** An array or an index where its truth is asked. */
function* testedResults(source: Source): Generator<Report> {
  for (const call of source.all<ts.CallExpression>(ts.SyntaxKind.CallExpression)) {
    const { returns, nullable, promise, callback, ...known } = behaviourOf(source, call);
    // Without a callback an index makes a lead at most, for which the name is enough.
    const index = known.index ?? (!callback && namesWith('index').has(calledName(call)));
    if (
      (!index && (returns !== ARRAY || nullable || promise)) ||
      !isTested(call) ||
      call.flags & ts.NodeFlags.OptionalChain
    )
      continue;
    const { parent } = withWrappers(call);
    // `a && a.filter(…) && …` is a chain of guards, and `!a.indexOf(b)` an old way to ask whether `a` starts with `b`.
    if ((isLogical(parent) && !isTested(parent)) || (index && !callback && ts.isPrefixUnaryExpression(parent)))
      continue;
    const reason = index
      ? `${quote(call)} is -1 when nothing is found, which is truthy, and 0 for the first place, which is not. Compare it with -1.`
      : `${quote(call)} is an array, which is truthy even when empty, so this test always has the same outcome. Test its length.`;
    // A redundant test of an array is harmless, unless the array is a selection that was meant to be tested for items.
    const isSelection = callback?.result === 'tested' || known.dereferences;
    yield {
      at: call,
      score: index && !callback ? SCORE.strongLead : SCORE.firm,
      tier: index || isSelection ? undefined : 'contradiction',
      reason,
    };
  }
}

/** `a.map(f) || []` and `Number(a) ?? 0`: the fallback comes after the step that a missing value has already spoilt. */
function lateFallback(source: Source, node: ts.BinaryExpression): Report | undefined {
  const operator = node.operatorToken.kind;
  const value = unwrap(node.left);
  const isNullish = operator === ts.SyntaxKind.QuestionQuestionToken;
  if ((!isNullish && operator !== ts.SyntaxKind.BarBarToken) || !isCall(value) || ts.isOptionalChain(value))
    return undefined;
  const { returns, nullable, promise, converts } = behaviourOf(source, value);
  const subject = converts ? value.arguments[0] : (receiverOf(value) ?? value);
  if (!subject || nullable || promise || flowOf(source).paths.of(subject)?.tests) return undefined;
  const isList = returns === ARRAY && isAccess(subject) && !ts.isIdentifier(unwrap(node.right));
  if (!isList && !(isNullish && converts)) return undefined;
  const effect = isList ? 'throws' : converts === 'number' ? 'gives NaN' : 'gives the text "undefined"';
  const reason = `The fallback after ${quote(value)} is never used. Either it is redundant, or ${quote(subject)} can be missing, and the call then ${effect}.`;
  return { at: value, score: SCORE.strongLead, tier: 'contradiction', reason };
}

/** `{count && <List />}` gives 0 for no items, which is shown. */
function shownZero(source: Source, { expression, parent }: ts.JsxExpression): Report | undefined {
  const { paths } = flowOf(source);
  const later: ts.Expression[] = [];
  for (let chain = expression && unwrap(expression); chain && ts.isBinaryExpression(chain); chain = chain.left) {
    if (operatorOf(chain) !== ts.SyntaxKind.AmpersandAmpersandToken || ts.isJsxAttribute(parent)) return undefined;
    later.push(chain.right);
    const { left } = chain;
    const guard = ts.isBinaryExpression(left) ? left.right : left;
    const path = operatorOf(left) === undefined || isLogical(left) ? paths.of(guard) : undefined;
    const isCompared = (test: ts.Expression): boolean =>
      ts.isBinaryExpression(test) && ts.isNumericLiteral(test.right) && paths.of(test.left) === path;
    if (!path || !((path.kind === 'member' && path.name === 'length') || later.some(isCompared))) continue;
    const reason = `${quote(guard)} is a number, so when it is 0 this shows "0" and not nothing. Compare it with 0.`;
    return { at: guard, score: SCORE.lead, reason };
  }
  return undefined;
}

export const constantTest = defineDetector({
  name: 'constant-test',
  tier: 'firm',
  pattern: 'logic_error',
  typescriptCodes: [2367, 2839, 2845],
  summary: 'A test can have only one outcome, or does not ask what it seems to.',
  details:
    'Examples are `!a === b`, `a !== 1 || a !== 2` and `=== NaN`. A comparison that leaves the decision to other guards, and a fallback that is never used, as in `Number(a) ?? 0`, are contradictions, and a count before `&&` in JSX is a lead.',
  leavesAlone: '`x !== x`',
  *check(source) {
    for (const node of source.all<ts.BinaryExpression>(ts.SyntaxKind.BinaryExpression)) {
      const fault = faultOf(source, node);
      if (fault)
        yield {
          at: node,
          score: SCORE.certain,
          tier: isSurplus(node) ? 'contradiction' : undefined,
          reason: `${quote(node)} always has the same outcome: ${fault}.`,
        };
      const report = lateFallback(source, node);
      if (report) yield report;
    }
    yield* testedResults(source);
    for (const node of source.all<ts.JsxExpression>(ts.SyntaxKind.JsxExpression)) {
      const report = shownZero(source, node);
      if (report) yield report;
    }
  },
});
