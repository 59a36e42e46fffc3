import ts from 'typescript';
import { flowOf } from '../../../semantics/flow/build-cfg';
import { calledName, callsNamed, contains, receiverOf, within } from '../../../semantics/flow/expressions';
import { dominates, nodesBetween } from '../../../semantics/flow/cfg';
import { enclosingFunction } from '../../../syntax/nodes';
import { defineDetector, quote, SCORE } from '../detector';

const RELEASES = [
  'destroy',
  'dispose',
  'close',
  'disconnect',
  'unsubscribe',
  'abort',
  'terminate',
  'stop',
  'cancel',
  'release',
];

export const releaseAfterReplace = defineDetector({
  name: 'release-after-replace',
  tier: 'firm',
  pattern: 'resource_leak',
  summary: 'A field is given a fresh object and then released, so the old object never is.',
  leavesAlone: 'Create, use and close',
  *check(source) {
    const { paths, cfgs } = flowOf(source);
    for (const call of callsNamed(source, ...RELEASES)) {
      const receiver = receiverOf(call);
      const path = receiver && paths.of(receiver);
      const fn = path?.writes ? enclosingFunction(call) : undefined;
      if (
        !receiver ||
        !path ||
        !fn ||
        ts.isConstructorDeclaration(fn) ||
        (path.root.binding && contains(fn, path.root.binding.scope))
      )
        continue;
      const release = cfgs.get(fn)?.nodes.find(({ kind, ast: node }) => kind === 'call' && node === call);
      const write =
        release && path.writes?.findLast((cfgNode) => cfgNode.cfg === release.cfg && cfgNode.id < release.id);
      if (!write?.value || !release || !ts.isNewExpression(write.value) || !dominates(write, release)) continue;
      // An earlier mention saves or releases the old object. A use in between is the new one's whole life.
      const mentions = within<ts.Expression>(source, fn, receiver.kind).filter((node) => paths.of(node) === path);
      const between = nodesBetween(write, release);
      if (
        mentions.some((node) => node.pos < write.ast.pos) ||
        between.some((cfgNode) => cfgNode.kind === 'await' || (cfgNode.kind === 'call' && cfgNode.path === path))
      )
        continue;
      yield {
        at: call,
        score: SCORE.firm,
        reason: `${quote(receiver)} was just replaced, so \`${calledName(call)}\` releases the new object and the old one is never released.`,
        evidence: [[write.ast, 'it is replaced here']],
      };
    }
  },
});
