import ts from 'typescript';
import { flowOf } from '../../../semantics/flow/build-cfg';
import { constructOf } from '../../../semantics/flow/correlation';
import { contains, isAccess, isCall, isCaught, isLogical, lastName, within } from '../../../semantics/flow/expressions';
import type { AccessPath } from '../../../semantics/flow/access-paths';
import { mayChange } from '../../../semantics/flow/nullness';
import { admitsMissing, dominates, reachingWrites, nodesBetween, type CfgNode } from '../../../semantics/flow/cfg';
import { withWrappers } from '../../../syntax/nodes';
import type { Source } from '../../../syntax/parse';
import { actionOn, suitsPrimitive } from '../crash-reports';
import { defineDetector, POSSIBLY_NULL, quote, SCORE } from '../detector';

function isUnchanged(source: Source, path: AccessPath, use: CfgNode, test: CfgNode): boolean {
  const loop = ts.findAncestor(test.ast, (node) =>
    contains(node, use.ast) ? 'quit' : ts.isIterationStatement(node, false),
  );
  const later = loop ? use.cfg.nodes.filter((cfgNode) => cfgNode.id > test.id && contains(loop, cfgNode.ast)) : [];
  return ![...nodesBetween(use, test), ...later].some((cfgNode) => {
    if (cfgNode.kind === 'write') return cfgNode.path && path.dependsOn(cfgNode.path);
    if (cfgNode.kind !== 'call' && cfgNode.kind !== 'await') return false;
    return (
      (cfgNode.kind === 'await' && path.parent) ||
      (path.root.kind === 'this' && cfgNode.path === path) ||
      mayChange(source, cfgNode, path)
    );
  });
}

/** The author has written down what to do when the value is missing. */
function isHandled(source: Source, test: CfgNode): boolean {
  const construct = constructOf(test.ast);
  if (
    !ts.isIfStatement(construct) ||
    (isLogical(test.ast.parent) && !ts.isPrefixUnaryExpression(test.ast.parent) && test.predicate === 'truthy')
  )
    return false;
  const negated = test.next && contains(construct.thenStatement, test.next.ast);
  const exits = [ts.SyntaxKind.ReturnStatement, ts.SyntaxKind.ThrowStatement, ts.SyntaxKind.ContinueStatement];
  const asksMissing = /^!|[^!=]===? ?(?:null|['"]?undefined)/.test(withNegation(test.ast).getText(source.tree));
  if (!asksMissing) return construct.elseStatement !== undefined;
  return !!negated || exits.some((kind) => within(source, construct.thenStatement, kind).length > 0);
}

const withNegation = (node: ts.Node): ts.Node => (ts.isPrefixUnaryExpression(node.parent) ? node.parent : node);

/** The value plainly exists, so the test is the mistake, and a harmless one. */
function isMadeHere(path: AccessPath, use: CfgNode): boolean {
  const made = ({ value }: CfgNode): boolean =>
    !!value &&
    (ts.isNewExpression(value) ||
      ts.isObjectLiteralExpression(value) ||
      ts.isArrayLiteralExpression(value) ||
      isLogical(value));
  return !!reachingWrites(path, use)?.every(made);
}

export const useThenCheck = defineDetector({
  name: 'use-then-check',
  tier: 'firm',
  pattern: 'null_reference',
  typescriptCodes: POSSIBLY_NULL,
  summary: 'A value is dereferenced, and only later tested for being there.',
  leavesAlone: 'A write or `await` between them; a lone `?.`',
  *check(source) {
    for (const path of flowOf(source).paths.all) {
      const { dereferences: uses, tests } = path;
      if (!uses || !tests || path.kind === 'call' || path.kind === 'global') continue;
      const reported = new Set<CfgNode>();
      for (const test of tests) {
        if (!admitsMissing(test) || test.weak || !test.reachable) continue;
        const use = uses.find((cfgNode) => cfgNode.cfg === test.cfg && dominates(cfgNode, test));
        if (!use || reported.has(use) || isCaught(use.ast) || !isUnchanged(source, path, use, test)) continue;
        const earlier = [...tests, ...(path.optionalAccesses ?? [])].some(
          (other) => other.id < use.id && (other.cfg === use.cfg || dominates(other, use, true)),
        );
        if (earlier || isMadeHere(path, use)) continue;
        const allUses = uses.filter((cfgNode) => cfgNode.cfg === test.cfg && cfgNode.id < test.id);
        const mayBeEmptyText = test.nullness === 'falsy' && allUses.every(({ ast: node }) => suitsPrimitive(node));
        const user = withWrappers(use.ast).parent;
        // `list && list.length` after `list.length` shows that the test is not about empty text.
        const guardsMember =
          isLogical(test.ast.parent) &&
          isAccess(user) &&
          lastName(user) !== '' &&
          test.ast.parent.right.getText().startsWith(`${test.ast.getText()}.`);
        if (mayBeEmptyText && !guardsMember && !isHandled(source, test)) continue;
        reported.add(use);
        const lookedUp = path.writes?.some(({ value }) => value && (isCall(value) || ts.isAwaitExpression(value)));
        const inOneCondition = contains(constructOf(test.ast), use.ast);
        const firm =
          isHandled(source, test) ||
          inOneCondition ||
          (!source.typed && (lookedUp || ts.isIfStatement(test.ast.parent)));
        yield {
          at: use.ast,
          score: firm && !mayBeEmptyText ? SCORE.firm : SCORE.lead,
          reason: `${quote(use.ast)} is tested for being there only after this. If it can be missing, ${actionOn(use.ast)} throws a TypeError first; if not, the test is dead.`,
          evidence: [[test.ast, 'the test comes here']],
        };
      }
    }
  },
});
