import ts from 'typescript';
import { isPlainAssignment, unwrap } from '../../syntax/nodes';
import { nullishName, operatorOf } from './expressions';
import { ANY, FALSY, NULL, NULLISH, PRESENT, TRUTHY, UNDEFINED, type Kinds } from './facts';
import type { AccessPath, AccessPaths } from './access-paths';

/** A condition without `!`, `&&` or `||`, as a predicate on one value. */
export interface Predicate {
  subject: ts.Expression;
  /** The access path of the subject. */
  path: AccessPath | undefined;
  /** What the subject can be if the predicate holds, and if it does not. */
  ifHolds: Kinds;
  ifFails: Kinds;
  /** The condition is true when the predicate does not hold. */
  negated: boolean;
  /** Comparisons with one subject and key have one outcome. Keys that start with `=` exclude each other. */
  key?: string;
  /** The access path of what the subject is compared with, on which the outcome depends too. */
  other?: AccessPath;
}

/** `(a = f())` asks about `a`, and `(a && a.b) === 1` about `a.b`. */
function subjectOf(expression: ts.Expression): ts.Expression {
  const node = unwrap(expression);
  if (operatorOf(node) === ts.SyntaxKind.AmpersandAmpersandToken) return subjectOf((node as ts.BinaryExpression).right);
  return isPlainAssignment(node) ? unwrap(node.left) : node;
}

/** Of a string, a number or a boolean that is written out: a key that only equal constants share, and its truth. */
export function constantOf(node: ts.Node): { key: string; kinds: Kinds } | undefined {
  if (ts.isStringLiteralLike(node)) return { key: `="${node.text}`, kinds: node.text ? TRUTHY : FALSY };
  if (ts.isNumericLiteral(node)) return { key: `=${node.text}`, kinds: Number(node.text) ? TRUTHY : FALSY };
  if (node.kind === ts.SyntaxKind.TrueKeyword) return { key: '=true', kinds: TRUTHY };
  return node.kind === ts.SyntaxKind.FalseKeyword ? { key: '=false', kinds: FALSY } : undefined;
}

export function presence(
  paths: AccessPaths,
  subject: ts.Expression,
  ifHolds: Kinds,
  ifFails = ANY & ~ifHolds,
): Predicate {
  return { subject, path: paths.of(subject), ifHolds, ifFails, negated: false };
}

function comparison(
  paths: AccessPaths,
  subject: ts.Expression,
  operator: string,
  comparedWith: ts.Expression,
): Predicate {
  const other = paths.of(comparedWith);
  const operand = constantOf(comparedWith)?.key ?? other?.id;
  const key = operand === undefined ? undefined : `~${operator} ${operand}`;
  // A comparison with a missing value rarely holds, and code that makes one counts on that.
  return { ...presence(paths, subject, PRESENT, ANY), key, other };
}

function typeTest(paths: AccessPaths, subject: ts.Expression, type: string): Predicate {
  if (type === 'undefined') return presence(paths, subject, UNDEFINED);
  const [ifHolds, ifFails] = type === 'object' ? [NULL | TRUTHY, ANY & ~NULL] : [PRESENT, ANY];
  return { ...presence(paths, subject, ifHolds, ifFails), key: `typeof ${type}` };
}

export function equality(paths: AccessPaths, left: ts.Expression, right: ts.Expression, strict: boolean): Predicate {
  const flipped = constantOf(left) !== undefined || nullishName(left) !== undefined;
  const subject = subjectOf(flipped ? right : left);
  const other = unwrap(flipped ? left : right);
  if (ts.isTypeOfExpression(subject) && ts.isStringLiteralLike(other))
    return typeTest(paths, subjectOf(subject.expression), other.text);
  const nullish = nullishName(other);
  if (nullish) return presence(paths, subject, !strict ? NULLISH : nullish === 'null' ? NULL : UNDEFINED);
  const constant = constantOf(other);
  if (!constant) return comparison(paths, subject, 'equals', other);
  return { ...presence(paths, subject, strict ? constant.kinds : PRESENT, ANY), key: constant.key };
}

export function predicateOf(paths: AccessPaths, condition: ts.Expression): Predicate {
  if (ts.isBinaryExpression(condition)) {
    const { left, right, operatorToken } = condition;
    switch (operatorToken.kind) {
      case ts.SyntaxKind.EqualsEqualsToken:
        return equality(paths, left, right, false);
      case ts.SyntaxKind.ExclamationEqualsToken:
        return { ...equality(paths, left, right, false), negated: true };
      case ts.SyntaxKind.EqualsEqualsEqualsToken:
        return equality(paths, left, right, true);
      case ts.SyntaxKind.ExclamationEqualsEqualsToken:
        return { ...equality(paths, left, right, true), negated: true };
      case ts.SyntaxKind.InstanceOfKeyword:
      case ts.SyntaxKind.GreaterThanToken:
      case ts.SyntaxKind.GreaterThanEqualsToken:
      case ts.SyntaxKind.LessThanToken:
      case ts.SyntaxKind.LessThanEqualsToken:
        return comparison(paths, subjectOf(left), String(operatorToken.kind), unwrap(right));
    }
  }
  return presence(paths, subjectOf(condition), TRUTHY);
}
