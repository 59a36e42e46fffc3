import ts from 'typescript';
import { localFunction } from '../../flow/callees';
import {
  calledName,
  isAccess,
  isAsync,
  isLogical,
  isTested,
  lastName,
  operatorOf,
  soleValue,
} from '../../flow/expressions';
import { isWritten, withWrappers } from '../../syntax/nodes';
import type { Source } from '../../syntax/parse';
import { scopesOf } from '../../syntax/scopes';
import { quote, SCORE, type Report } from '../report';

const PROMISE_MEMBER =
  /^(?:then|catch|finally|constructor|toString|cancel|abort|done|fail|always|spread|tap|nodeify|asCallback|timeout|)$/;

/** What goes wrong if a promise stands where this node does. */
function misuseAt(value: ts.Node): string | undefined {
  const node = withWrappers(value);
  const { parent } = node;
  const operator = operatorOf(parent);
  if (isTested(node)) return 'a promise is always truthy, so this test never sees the real answer';
  if (isAccess(parent) && parent.expression === node) {
    const member = lastName(parent);
    if (isWritten(parent)) return undefined;
    if (ts.isElementAccessExpression(parent) && ts.isNumericLiteral(parent.argumentExpression))
      return 'a promise has no elements, so this reads undefined';
    return PROMISE_MEMBER.test(member) ? undefined : `a promise has no \`${member}\`, so this reads undefined`;
  }
  if (isLogical(parent))
    return parent.left === node ? 'a promise is always there, so the fallback is never used' : undefined;
  if (operator !== undefined) {
    const { left, right } = parent as ts.BinaryExpression;
    if (operator >= ts.SyntaxKind.EqualsEqualsToken && operator <= ts.SyntaxKind.ExclamationEqualsEqualsToken) {
      const other = left === node ? right : left;
      const literal = ts.isLiteralExpression(other) || /^(?:true|false|null|undefined)$/.test(other.getText());
      return literal ? 'the promise is compared, not its value, so the outcome never changes' : undefined;
    }
    const computes = operator >= ts.SyntaxKind.LessThanToken && operator <= ts.SyntaxKind.PercentToken;
    const adds = operator === ts.SyntaxKind.PlusEqualsToken || operator === ts.SyntaxKind.MinusEqualsToken;
    return (computes || adds) && operator !== ts.SyntaxKind.EqualsGreaterThanToken
      ? 'the operator gets the promise, which gives NaN, false or "[object Promise]"'
      : undefined;
  }
  if (ts.isTemplateSpan(parent) && !ts.isTaggedTemplateExpression(parent.parent.parent))
    return 'the text gets "[object Promise]"';
  if (ts.isSpreadAssignment(parent)) return 'spreading a promise copies nothing';
  if (ts.isSwitchStatement(parent)) return 'no case matches a promise';
  const destructured = ts.isVariableDeclaration(parent) ? parent.name : undefined;
  if (
    ts.isSpreadElement(parent) ||
    ts.isForOfStatement(parent) ||
    (destructured && ts.isArrayBindingPattern(destructured))
  )
    return 'a promise is not iterable, so this throws a TypeError';
  if (destructured && ts.isObjectBindingPattern(destructured))
    return 'what is destructured from a promise is undefined';
  const serialised = ts.isCallExpression(parent) && parent.arguments[0] === node;
  return serialised &&
    /^(?:stringify|json|parse|parseInt|parseFloat|Number|String|keys|entries|values)$/.test(calledName(parent))
    ? `\`${calledName(parent)}\` gets the promise and not its value`
    : undefined;
}

export function* promiseUsedAsValue(source: Source): Generator<Report> {
  for (const call of source.all<ts.CallExpression>(ts.SyntaxKind.CallExpression)) {
    const { parent } = withWrappers(call);
    const binding = ts.isVariableDeclaration(parent) ? scopesOf(source).bindingOf(parent.name) : undefined;
    const callee = localFunction(source, call.expression);
    if (!callee || !isAsync(callee) || callee.asteriskToken) continue;
    for (const use of soleValue(binding) ? (binding?.references ?? []) : [call]) {
      const misuse = misuseAt(use);
      if (!misuse) continue;
      yield {
        at: call,
        score: SCORE.certain,
        reason: `${quote(call)} is not awaited: ${misuse}.`,
        evidence: [[callee, 'the function is async']],
      };
      break;
    }
  }
}
