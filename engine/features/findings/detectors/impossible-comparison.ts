import ts from 'typescript';
import { isCall, isEquality, nullishName, seenThrough, within } from '../../../semantics/flow/expressions';
import { behaviourOf } from '../../../semantics/symbols/api';
import { callTaking, enclosingFunction, unwrap } from '../../../syntax/nodes';
import type { Source } from '../../../syntax/parse';
import { scopesOf } from '../../../syntax/scopes';
import { defineDetector, quote, SCORE, type Report } from '../detector';
import { isSameExpression } from '../same-expression';

const { SyntaxKind } = ts;

/** Evaluated twice, it gives the same value. */
const isStable = (source: Source, node: ts.Node): boolean =>
  within(source, node, SyntaxKind.PostfixUnaryExpression).length === 0 &&
  within(source, node, SyntaxKind.NewExpression).length === 0 &&
  within<ts.CallExpression>(source, node, SyntaxKind.CallExpression).every((call) => behaviourOf(source, call).pure);

/** The outer variable that a name in the expression hides. One side was probably meant to be that. */
function hiddenBy(source: Source, node: ts.Node): ts.Node | undefined {
  const { bindingOf, lookUp } = scopesOf(source);
  for (const name of within<ts.Identifier>(source, node, SyntaxKind.Identifier)) {
    const outer = bindingOf(name)?.scope.parent;
    const hidden = outer && lookUp(name.text, outer)?.declarations[0];
    if (hidden) return hidden;
  }
  return undefined;
}

function withItself(source: Source, node: ts.BinaryExpression): Report | undefined {
  const { left, right } = node;
  if (left.kind !== right.kind || ts.isLiteralExpression(left) || nullishName(left)) return undefined;
  if (!isSameExpression(source, left, right) || !isStable(source, left)) return undefined;
  const hidden = hiddenBy(source, left);
  // `x !== x` is the old test for NaN, except in a search whose parameter hides a variable.
  const search = callTaking(enclosingFunction(node) ?? node);
  const isSearch = search && behaviourOf(source, search).callback?.result === 'tested';
  if (ts.isIdentifier(unwrap(left)) && !(hidden && isSearch)) return undefined;
  return {
    at: node,
    score: hidden ? SCORE.certain : SCORE.strongLead,
    reason: `${quote(left)} is compared with itself, so the outcome never changes.`,
    evidence: hidden && [[hidden, 'this variable is hidden by one of the same name']],
  };
}

/** `list?.indexOf(x) !== -1` holds when there is no list. */
function withMissingIndex(source: Source, node: ts.BinaryExpression): Report | undefined {
  const [search, other] = [seenThrough(source, node.left), unwrap(node.right)];
  const isMinusOne = ts.isPrefixUnaryExpression(other) && other.operator === SyntaxKind.MinusToken;
  if (!isMinusOne || !isCall(search) || !ts.isOptionalChain(search) || !behaviourOf(source, search).index)
    return undefined;
  const reason = `${quote(search)} is undefined and not -1 when there is nothing to search, so that counts as found.`;
  return { at: node, score: SCORE.strongLead, reason };
}

/** The parts of `a || b`, each of which is enough. */
function alternativesOf(test: ts.Expression): ts.Expression[] {
  const node = unwrap(test);
  const isEither = ts.isBinaryExpression(node) && node.operatorToken.kind === SyntaxKind.BarBarToken;
  return isEither ? [node.left, node.right].flatMap(alternativesOf) : [node];
}

function* repeated(source: Source, tests: readonly ts.Expression[]): Generator<Report> {
  const taken: ts.Expression[] = [];
  for (const test of tests) {
    const parts = alternativesOf(test);
    const twins = parts.map((part) => taken.find((other) => isSameExpression(source, other, part)));
    const earlier = twins.includes(undefined) ? undefined : twins[0];
    taken.push(...parts);
    if (!earlier || !isStable(source, test)) continue;
    yield {
      at: test,
      score: SCORE.strongLead,
      tier: 'contradiction',
      reason: `An earlier branch already takes ${quote(test)}, so this one never runs.`,
      evidence: [[earlier, 'the earlier branch']],
    };
  }
}

const MAX_BRANCHES = 60;

export const impossibleComparison = defineDetector({
  name: 'impossible-comparison',
  tier: 'firm',
  pattern: 'logic_error',
  summary:
    'A value is compared with itself, a branch repeats an earlier test, or a search that was skipped counts as found.',
  details: 'Firm where an inner variable hides the outer one that was meant.',
  leavesAlone: '`x !== x`; tests that call a function',
  *check(source) {
    for (const node of source.all<ts.BinaryExpression>(SyntaxKind.BinaryExpression)) {
      const { kind } = node.operatorToken;
      const report = isEquality(kind) && (withItself(source, node) ?? withMissingIndex(source, node));
      if (report) yield report;
    }
    for (const first of source.all<ts.IfStatement>(SyntaxKind.IfStatement)) {
      if (!first.elseStatement || (ts.isIfStatement(first.parent) && first.parent.elseStatement === first)) continue;
      const tests: ts.Expression[] = [];
      for (let next: ts.Statement | undefined = first; next && ts.isIfStatement(next); next = next.elseStatement)
        tests.push(next.expression);
      yield* repeated(source, tests.slice(0, MAX_BRANCHES));
    }
    for (const { clauses } of source.all<ts.CaseBlock>(SyntaxKind.CaseBlock)) {
      const tests = clauses.flatMap((clause) => (ts.isCaseClause(clause) ? clause.expression : []));
      yield* repeated(source, tests.slice(0, MAX_BRANCHES));
    }
  },
});
