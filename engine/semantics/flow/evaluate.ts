import ts from 'typescript';
import { unwrap } from '../../syntax/nodes';
import type { Source } from '../../syntax/parse';
import { isBooleanCast, narrowedArgument } from './calls';
import { isAccess, isCall, nullishName } from './expressions';
import {
  ANY,
  factAbout,
  FALSY,
  isNullish,
  NULL,
  NULLISH,
  PRESENT,
  TRUTHY,
  UNDEFINED,
  withFact,
  type Facts,
  type Kinds,
} from './facts';
import { constantOf, predicateOf, type Predicate } from './predicates';
import type { AccessPath, AccessPaths } from './access-paths';
import type { CfgNode } from './cfg';

const MAX_DEPTH = 12;

const truthOf = (kinds: Kinds): Kinds => (kinds & TRUTHY) | (kinds & ~TRUTHY ? FALSY : 0);
const negationOf = (kinds: Kinds): Kinds => (kinds & TRUTHY ? FALSY : 0) | (kinds & ~TRUTHY ? TRUTHY : 0);

/** A fact is kept only if a later test can use it, or it says that a value is missing. */
export const isWorthKnowing = (path: AccessPath, kinds: Kinds, at: CfgNode): boolean =>
  kinds !== ANY && (path.lastAsked > at.id || isNullish(kinds));

/** Abstract evaluation: what an expression can be under some facts, and what a condition adds to them. */
export class Evaluator {
  constructor(
    private readonly source: Source,
    private readonly paths: AccessPaths,
  ) {}

  kindsOf(expression: ts.Expression, facts: Facts, depth = 0): Kinds {
    const node = unwrap(expression);
    if (depth > MAX_DEPTH) return ANY;
    const of = (part: ts.Expression): Kinds => this.kindsOf(part, facts, depth + 1);
    const nullish = nullishName(node);
    if (nullish) return nullish === 'null' ? NULL : UNDEFINED;
    switch (node.kind) {
      case ts.SyntaxKind.ObjectLiteralExpression:
      case ts.SyntaxKind.ArrayLiteralExpression:
      case ts.SyntaxKind.NewExpression:
      case ts.SyntaxKind.ArrowFunction:
      case ts.SyntaxKind.FunctionExpression:
      case ts.SyntaxKind.ClassExpression:
      case ts.SyntaxKind.RegularExpressionLiteral:
      case ts.SyntaxKind.JsxElement:
      case ts.SyntaxKind.JsxSelfClosingElement:
      case ts.SyntaxKind.JsxFragment:
      case ts.SyntaxKind.TypeOfExpression:
        return TRUTHY;
      case ts.SyntaxKind.TemplateExpression:
        return (node as ts.TemplateExpression).head.text ? TRUTHY : PRESENT;
      case ts.SyntaxKind.PrefixUnaryExpression: {
        const { operator, operand } = node as ts.PrefixUnaryExpression;
        return operator === ts.SyntaxKind.ExclamationToken ? negationOf(of(operand)) : PRESENT;
      }
      case ts.SyntaxKind.ConditionalExpression: {
        const { condition, whenTrue, whenFalse } = node as ts.ConditionalExpression;
        const truth = of(condition);
        return (truth & TRUTHY ? of(whenTrue) : 0) | (truth & ~TRUTHY ? of(whenFalse) : 0);
      }
      case ts.SyntaxKind.BinaryExpression:
        return this.ofBinary(node as ts.BinaryExpression, facts, depth + 1);
    }
    const known = constantOf(node) ?? factAbout(facts, this.paths.of(node));
    if (known) return known.kinds;
    if (isCall(node)) {
      if (isBooleanCast(this.source, node) && node.arguments[0]) return truthOf(of(node.arguments[0]));
      const narrowed = narrowedArgument(this.source, node);
      if (narrowed) return isNullish(of(narrowed)) ? FALSY : PRESENT;
    }
    // Where a member of a missing value does not throw, it is part of an optional chain.
    return (isAccess(node) || isCall(node)) && isNullish(of(node.expression)) ? UNDEFINED : ANY;
  }

  /** The outcomes that a predicate can have: truthy, falsy or both. */
  outcomesOf({ subject, path, key, ifHolds, ifFails }: Predicate, facts: Facts, depth = 0): Kinds {
    const kinds = this.kindsOf(subject, facts, depth);
    const possible = (kinds & ifHolds ? TRUTHY : 0) | (kinds & ifFails ? FALSY : 0);
    if (key === undefined) return possible;
    const excluded =
      key[0] === '=' &&
      facts.some((it) => it.path === path && it.kinds === TRUTHY && it.key?.[0] === '=' && it.key !== key);
    return possible & (factAbout(facts, path, key)?.kinds ?? (excluded ? FALSY : PRESENT));
  }

  /** The facts on the branch where a predicate has this outcome. */
  assume({ path, key, other, ifHolds, ifFails }: Predicate, holds: boolean, facts: Facts, by: CfgNode): Facts {
    if (!path) return facts;
    const kinds = holds ? ifHolds : ifFails;
    let result = this.narrow(facts, path, kinds, by);
    if (key !== undefined && path.lastAsked > by.id)
      result = withFact(result, { path, key, kinds: holds ? TRUTHY : FALSY, other, by });
    // `a?.b` is something only if `a` is.
    for (let holder = kinds & UNDEFINED ? undefined : path.parent; holder; holder = holder.parent)
      result = this.narrow(result, holder, PRESENT, by);
    return result;
  }

  /** As `assume`, for a whole condition. What holds of only one side of it is left out. */
  assumeCondition(condition: ts.Expression, truth: boolean, facts: Facts, by: CfgNode): Facts {
    const node = unwrap(condition);
    if (ts.isPrefixUnaryExpression(node) && node.operator === ts.SyntaxKind.ExclamationToken)
      return this.assumeCondition(node.operand, !truth, facts, by);
    if (ts.isBinaryExpression(node)) {
      const { kind } = node.operatorToken;
      if (kind === (truth ? ts.SyntaxKind.BarBarToken : ts.SyntaxKind.AmpersandAmpersandToken)) return facts;
      if (kind === ts.SyntaxKind.BarBarToken || kind === ts.SyntaxKind.AmpersandAmpersandToken)
        return this.assumeCondition(node.right, truth, this.assumeCondition(node.left, truth, facts, by), by);
    }
    const predicate = predicateOf(this.paths, node);
    return this.assume(predicate, truth !== predicate.negated, facts, by);
  }

  narrow(facts: Facts, path: AccessPath, kinds: Kinds, by: CfgNode): Facts {
    const known = factAbout(facts, path);
    const narrowed = (known?.kinds ?? ANY) & kinds;
    if (known ? narrowed === known.kinds : !isWorthKnowing(path, kinds, by)) return facts;
    // A branch that the facts rule out is still analysed, on the word of its own test.
    return withFact(facts, { path, key: undefined, kinds: narrowed || kinds, other: undefined, by });
  }

  private ofBinary(node: ts.BinaryExpression, facts: Facts, depth: number): Kinds {
    const of = (part: ts.Expression): Kinds => this.kindsOf(part, facts, depth);
    const leftUnless = (passedOver: Kinds): Kinds => {
      const left = of(node.left);
      return (left & ~passedOver) | (left & passedOver ? of(node.right) : 0);
    };
    switch (node.operatorToken.kind) {
      case ts.SyntaxKind.AmpersandAmpersandToken:
      case ts.SyntaxKind.AmpersandAmpersandEqualsToken:
        return leftUnless(TRUTHY);
      case ts.SyntaxKind.BarBarToken:
      case ts.SyntaxKind.BarBarEqualsToken:
        return leftUnless(ANY & ~TRUTHY);
      case ts.SyntaxKind.QuestionQuestionToken:
      case ts.SyntaxKind.QuestionQuestionEqualsToken:
        return leftUnless(NULLISH);
      case ts.SyntaxKind.EqualsToken:
      case ts.SyntaxKind.CommaToken:
        return of(node.right);
    }
    const predicate = predicateOf(this.paths, node);
    if (predicate.subject === node) return PRESENT;
    const outcomes = this.outcomesOf(predicate, facts, depth) || PRESENT;
    return predicate.negated ? negationOf(outcomes) : outcomes;
  }
}
