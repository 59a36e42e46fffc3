import ts from 'typescript';
import { isPlainAssignment, unwrap } from '../../syntax/nodes';
import { nullishName, operatorOf } from './expressions';
import type { Nullness } from './cfg';

/** A condition without `!`, `&&` or `||`, as a predicate on one value. */
export interface Predicate {
  subject: ts.Expression;
  /** Conditions with the same subject and key have the same truth value. Keys that start with `=` exclude each other. */
  key: string;
  /** The condition is true when the predicate does not hold. */
  negated: boolean;
  ifHolds?: Nullness;
  ifFails?: Nullness;
  comparedWith?: ts.Expression;
}

/** `(a = f())` asks about `a`, and `(a && a.b) === 1` about `a.b`. */
function subjectOf(expression: ts.Expression): ts.Expression {
  const node = unwrap(expression);
  if (operatorOf(node) === ts.SyntaxKind.AmpersandAmpersandToken) return subjectOf((node as ts.BinaryExpression).right);
  return isPlainAssignment(node) ? unwrap(node.left) : node;
}

const isConstant = (node: ts.Node): boolean =>
  ts.isLiteralExpression(node) || node.kind === ts.SyntaxKind.TrueKeyword || node.kind === ts.SyntaxKind.FalseKeyword;

export function equality(left: ts.Expression, right: ts.Expression, strict: boolean, negated: boolean): Predicate {
  const flipped = isConstant(left) || nullishName(left) !== undefined;
  const subject = subjectOf(flipped ? right : left);
  const other = unwrap(flipped ? left : right);
  if (ts.isTypeOfExpression(subject) && ts.isStringLiteralLike(other)) {
    const asked = { subject: subjectOf(subject.expression), key: `=typeof ${other.text}`, negated };
    if (other.text === 'undefined') return { ...asked, ifHolds: 'undefined', ifFails: 'not-undefined' };
    return { ...asked, ifHolds: other.text === 'object' ? 'object' : 'present' };
  }
  const nullish = nullishName(other);
  if (nullish && strict) return { subject, key: nullish, negated, ifHolds: nullish, ifFails: `not-${nullish}` };
  if (nullish) return { subject, key: 'nullish', negated, ifHolds: 'nullish', ifFails: 'present' };
  const key = `=${ts.isLiteralExpression(other) ? other.text : other.getText()}`;
  return { subject, key, negated, ifHolds: 'present', comparedWith: other };
}

export function predicateOf(condition: ts.Expression): Predicate {
  if (condition.kind === ts.SyntaxKind.BinaryExpression) {
    const { left, right, operatorToken } = condition as ts.BinaryExpression;
    switch (operatorToken.kind) {
      case ts.SyntaxKind.EqualsEqualsToken:
        return equality(left, right, false, false);
      case ts.SyntaxKind.ExclamationEqualsToken:
        return equality(left, right, false, true);
      case ts.SyntaxKind.EqualsEqualsEqualsToken:
        return equality(left, right, true, false);
      case ts.SyntaxKind.ExclamationEqualsEqualsToken:
        return equality(left, right, true, true);
      case ts.SyntaxKind.InstanceOfKeyword:
      case ts.SyntaxKind.GreaterThanToken:
      case ts.SyntaxKind.GreaterThanEqualsToken:
      case ts.SyntaxKind.LessThanToken:
      case ts.SyntaxKind.LessThanEqualsToken: {
        const key = condition.getSourceFile().text.slice(left.end, right.end);
        return { subject: subjectOf(left), key, negated: false, ifHolds: 'present' };
      }
    }
  }
  return { subject: subjectOf(condition), key: 'truthy', negated: false, ifHolds: 'present', ifFails: 'falsy' };
}
