import ts from 'typescript';
import { flowOf } from '../../../semantics/flow/build-cfg';
import {
  calledName,
  callsNamed,
  contains,
  isCall,
  nullishName,
  receiverOf,
  within,
} from '../../../semantics/flow/expressions';
import type { AccessPath } from '../../../semantics/flow/access-paths';
import { admitsMissing, dominates, nodesBetween, type CfgNode } from '../../../semantics/flow/cfg';
import { isFunction } from '../../../syntax/nodes';
import type { Source } from '../../../syntax/parse';
import { defineDetector, quote, SCORE, type Report } from '../detector';

const isPause = ({ kind, ast: node }: CfgNode): boolean =>
  kind === 'await' || (kind === 'call' && isCall(node) && calledName(node) === 'emit');

/** Where other code can run between a test and a node that relies on it. A callback runs after its creator has returned. */
function pauseBetween(test: CfgNode, later: CfgNode): ts.Node | undefined {
  if (test.cfg === later.cfg) return nodesBetween(test, later).find(isPause)?.ast;
  const call = later.cfg.ast.parent;
  return isCall(call) &&
    /^(?:then|setTimeout|setInterval|nextTick|requestAnimationFrame|finally)$/.test(calledName(call))
    ? call.expression
    : undefined;
}

/** Where the file takes a field or an entry away. */
function removalOf(source: Source, path: AccessPath): ts.Node | undefined {
  const table = path.kind === 'call' ? path.parent?.parent : undefined;
  if (table)
    return callsNamed(source, 'delete', 'clear').find(
      (call) => flowOf(source).paths.of(receiverOf(call) ?? call) === table,
    );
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
  const proofs = asked?.tests?.filter(({ nullness }) => nullness === 'present' || nullness?.startsWith('not-'));
  const removal = proofs && removalOf(source, path);
  for (const use of removal ? (path.dereferences ?? []) : []) {
    const test = proofs?.findLast((cfgNode) => dominates(cfgNode, use, true));
    const pause = test && pauseBetween(test, use);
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

/** In `Promise.all([write(key), …read(key)…])` the read need not see the write. */
function* concurrentReads(source: Source): Generator<Report> {
  for (const all of callsNamed(source, 'all')) {
    const [list] = all.arguments;
    if (!list || !ts.isArrayLiteralExpression(list)) continue;
    const calls = within<ts.CallExpression>(source, list, ts.SyntaxKind.CallExpression).filter(
      (call) => call.arguments[0] && !isFunction(call.arguments[0]),
    );
    const subject = (call: ts.CallExpression): string =>
      `${receiverOf(call)?.getText()} ${call.arguments[0]?.getText()}`;
    for (const write of calls.filter((call) =>
      /^(?:set|add|insert|update|incr|decr|remove|delete|write|save)|(?:Add|Remove|Incr\w*)$/.test(calledName(call)),
    )) {
      const read = calls.find(
        (call) =>
          call !== write &&
          /^(?:get|count|read|find)|(?:Card|Count)$/.test(calledName(call)) &&
          subject(call) === subject(write),
      );
      if (!read) continue;
      const reason = `${quote(read)} runs at the same time as a write to the same key, so it may give the value from before the write.`;
      yield { at: read, score: SCORE.lead, reason, evidence: [[write, 'the write']] };
    }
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
    yield* concurrentReads(source);
  },
});
