import ts from 'typescript';
import { flowOf } from '../../../semantics/flow/build-flow';
import { calledName, callsNamed, contains, receiverOf, within } from '../../../semantics/flow/expressions';
import { dominates, stepsBetween } from '../../../semantics/flow/steps';
import { enclosingFunction } from '../../../syntax/nodes';
import type { Source } from '../../../syntax/parse';
import { quote, SCORE, type Report } from '../report';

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

export function* releaseAfterReplace(source: Source): Generator<Report> {
  const { paths, bodies } = flowOf(source);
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
    const release = bodies.get(fn)?.steps.find(({ kind, node }) => kind === 'call' && node === call);
    const write = release && path.writes?.findLast((step) => step.body === release.body && step.id < release.id);
    if (!write?.value || !release || !ts.isNewExpression(write.value) || !dominates(write, release)) continue;
    // An earlier mention saves or releases the old object. A use in between is the new one's whole life.
    const mentions = within<ts.Expression>(source, fn, receiver.kind).filter((node) => paths.of(node) === path);
    const between = stepsBetween(write, release);
    if (
      mentions.some((node) => node.pos < write.node.pos) ||
      between.some((step) => step.kind === 'await' || (step.kind === 'call' && step.path === path))
    )
      continue;
    yield {
      at: call,
      score: SCORE.firm,
      reason: `${quote(receiver)} was just replaced, so \`${calledName(call)}\` releases the new object and the old one is never released.`,
      evidence: [[write.node, 'it is replaced here']],
    };
  }
}
