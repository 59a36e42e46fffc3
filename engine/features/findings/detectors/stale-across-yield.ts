import ts from 'typescript';
import { flowOf } from '../../../semantics/flow/build-cfg';
import { contains, isCall, nullishName, receiverOf } from '../../../semantics/flow/expressions';
import type { AccessPath } from '../../../semantics/flow/access-paths';
import { admitsMissing, dominates, nodesBetween, showsPresence, type CfgNode } from '../../../semantics/flow/cfg';
import { behaviourOf, calledApi } from '../../../semantics/symbols/api';
import { callTaking } from '../../../syntax/nodes';
import type { Source } from '../../../syntax/parse';
import { defineDetector, quote, SCORE, type Report } from '../detector';
import { callsWith } from '../library-calls';

/** Where other code can run between a test and a node that relies on it. A callback runs after its creator has returned. */
function pauseBetween(source: Source, test: CfgNode, later: CfgNode): ts.Node | undefined {
  const isPause = ({ kind, ast }: CfgNode): boolean =>
    kind === 'await' || (kind === 'call' && isCall(ast) && calledApi(source, ast)?.id === 'node:EventEmitter#emit');
  if (test.cfg === later.cfg) return nodesBetween(test, later).find(isPause)?.ast;
  const call = callTaking(later.cfg.ast);
  return call && behaviourOf(source, call).callback?.runs === 'later' ? call.expression : undefined;
}

/** Where the file takes a field or an entry away. */
function removalOf(source: Source, path: AccessPath): ts.Node | undefined {
  const table = path.kind === 'call' ? path.parent?.parent : undefined;
  if (table)
    return callsWith(source, 'mutates').find(
      ({ call, api }) =>
        api.behaviour.mutates === 'removes' && flowOf(source).paths.of(receiverOf(call) ?? call) === table,
    )?.call;
  const siblings = path.kind === 'element' ? [...(path.parent?.children?.values() ?? [])] : [path];
  const removes = ({ ast: node, value, cfg }: CfgNode): boolean =>
    ts.isDeleteExpression(node.parent) ||
    (!!value &&
      !!nullishName(value) &&
      !ts.isConstructorDeclaration(cfg.ast) &&
      !ts.isVariableDeclaration(node.parent));
  return siblings.flatMap(({ writes }) => writes ?? []).find(removes)?.ast;
}

function* vanishing(source: Source, path: AccessPath): Generator<Report> {
  // `has(key)` is the test for `get(key)`.
  const asked =
    path.kind === 'call' && path.parent?.name === 'get'
      ? path.parent.parent?.children?.get('has')?.children?.get(path.name)
      : path;
  const proofs = asked?.tests?.filter(showsPresence);
  const removal = proofs && removalOf(source, path);
  for (const use of removal ? (path.dereferences ?? []) : []) {
    const test = proofs?.findLast((cfgNode) => dominates(cfgNode, use, true));
    const pause = test && pauseBetween(source, test, use);
    if (!test || !pause || !removal || (path.kind !== 'call' && contains(use.cfg.ast, removal))) continue;
    const reason = `${quote(use.ast)} was tested before other code got to run, and that code can remove it, so this may throw a TypeError.`;
    yield {
      at: use.ast,
      score: SCORE.lead,
      reason,
      evidence: [
        [test.ast, 'it is tested here'],
        [pause, 'other code runs here'],
        [removal, 'it is removed here'],
      ],
    };
    return;
  }
}

/** `if (!cache) cache = await make()`: two callers both find it empty. */
function* doubleCreation(path: AccessPath): Generator<Report> {
  for (const write of path.writes ?? []) {
    if (!write.value || !ts.isAwaitExpression(write.value)) continue;
    const test = path.tests?.find(
      (cfgNode) => admitsMissing(cfgNode) && cfgNode.cfg === write.cfg && dominates(cfgNode, write),
    );
    if (!test) continue;
    const reason = `${quote(write.ast)} stays empty during the await, so a second caller passes the same test and the work is done twice. Store the promise.`;
    yield { at: write.ast, score: SCORE.weakLead, reason, evidence: [[test.ast, 'it is tested here']] };
  }
}

export const staleAcrossYield = defineDetector({
  name: 'stale-across-yield',
  tier: 'lead',
  pattern: 'race_condition',
  summary: 'Something is tested or read, other code gets to run, and the old answer is relied on.',
  details: 'Other code runs at an `await` or an `emit`.',
  leavesAlone: 'A repeated test; a copy in a local',
  *check(source) {
    for (const path of flowOf(source).paths.all) {
      const { root } = path;
      if (root.kind !== 'this' && root.binding?.scope !== source.tree) continue;
      if (path.dereferences) yield* vanishing(source, path);
      if (path.tests) yield* doubleCreation(path);
    }
  },
});
