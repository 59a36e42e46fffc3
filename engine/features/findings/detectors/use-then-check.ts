import ts from 'typescript';
import { flowOf } from '../../../semantics/flow/build-flow';
import { constructOf } from '../../../semantics/flow/correlation';
import { contains, isAccess, isCall, isCaught, isLogical, lastName, within } from '../../../semantics/flow/expressions';
import type { Path } from '../../../semantics/flow/paths';
import { mayChange } from '../../../semantics/flow/presence';
import { admitsMissing, dominates, reachingWrites, stepsBetween, type Step } from '../../../semantics/flow/steps';
import { withWrappers } from '../../../syntax/nodes';
import type { Source } from '../../../syntax/parse';
import { actionOn, suitsPrimitive } from '../crash-reports';
import { quote, SCORE, type Report } from '../report';

function isUnchanged(source: Source, path: Path, use: Step, test: Step): boolean {
  const loop = ts.findAncestor(test.node, (node) =>
    contains(node, use.node) ? 'quit' : ts.isIterationStatement(node, false),
  );
  const later = loop ? use.body.steps.filter((step) => step.id > test.id && contains(loop, step.node)) : [];
  return ![...stepsBetween(use, test), ...later].some((step) => {
    if (step.kind === 'write') return step.path && path.dependsOn(step.path);
    if (step.kind !== 'call' && step.kind !== 'await') return false;
    return (
      (step.kind === 'await' && path.parent) ||
      (path.root.kind === 'this' && step.path === path) ||
      mayChange(source, step, path)
    );
  });
}

/** The author has written down what to do when the value is missing. */
function isHandled(source: Source, test: Step): boolean {
  const construct = constructOf(test.node);
  if (
    !ts.isIfStatement(construct) ||
    (isLogical(test.node.parent) && !ts.isPrefixUnaryExpression(test.node.parent) && test.question === 'truthy')
  )
    return false;
  const negated = test.next && contains(construct.thenStatement, test.next.node);
  const exits = [ts.SyntaxKind.ReturnStatement, ts.SyntaxKind.ThrowStatement, ts.SyntaxKind.ContinueStatement];
  const asksMissing = /^!|[^!=]===? ?(?:null|['"]?undefined)/.test(withNegation(test.node).getText(source.tree));
  if (!asksMissing) return construct.elseStatement !== undefined;
  return !!negated || exits.some((kind) => within(source, construct.thenStatement, kind).length > 0);
}

const withNegation = (node: ts.Node): ts.Node => (ts.isPrefixUnaryExpression(node.parent) ? node.parent : node);

/** The value plainly exists, so the test is the mistake, and a harmless one. */
function isMadeHere(path: Path, use: Step): boolean {
  const made = ({ value }: Step): boolean =>
    !!value &&
    (ts.isNewExpression(value) ||
      ts.isObjectLiteralExpression(value) ||
      ts.isArrayLiteralExpression(value) ||
      isLogical(value));
  return !!reachingWrites(path, use)?.every(made);
}

export function* useThenCheck(source: Source): Generator<Report> {
  for (const path of flowOf(source).paths.all) {
    const { uses, tests } = path;
    if (!uses || !tests || path.kind === 'call' || path.kind === 'global') continue;
    const reported = new Set<Step>();
    for (const test of tests) {
      if (!admitsMissing(test) || test.weak || !test.reachable) continue;
      const use = uses.find((step) => step.body === test.body && dominates(step, test));
      if (!use || reported.has(use) || isCaught(use.node) || !isUnchanged(source, path, use, test)) continue;
      const earlier = [...tests, ...(path.probes ?? [])].some(
        (other) => other.id < use.id && (other.body === use.body || dominates(other, use, true)),
      );
      if (earlier || isMadeHere(path, use)) continue;
      const allUses = uses.filter((step) => step.body === test.body && step.id < test.id);
      const mayBeEmptyText = test.presence === 'falsy' && allUses.every(({ node }) => suitsPrimitive(node));
      const user = withWrappers(use.node).parent;
      // `list && list.length` after `list.length` shows that the test is not about empty text.
      const guardsMember =
        isLogical(test.node.parent) &&
        isAccess(user) &&
        lastName(user) !== '' &&
        test.node.parent.right.getText().startsWith(`${test.node.getText()}.`);
      if (mayBeEmptyText && !guardsMember && !isHandled(source, test)) continue;
      reported.add(use);
      const lookedUp = path.writes?.some(({ value }) => value && (isCall(value) || ts.isAwaitExpression(value)));
      const inOneCondition = contains(constructOf(test.node), use.node);
      const firm =
        isHandled(source, test) ||
        inOneCondition ||
        (!source.typed && (lookedUp || ts.isIfStatement(test.node.parent)));
      yield {
        at: use.node,
        score: firm && !mayBeEmptyText ? SCORE.firm : SCORE.lead,
        reason: `${quote(use.node)} is tested for being there only after this. If it can be missing, ${actionOn(use.node)} throws a TypeError first; if not, the test is dead.`,
        evidence: [[test.node, 'the test comes here']],
      };
    }
  }
}
