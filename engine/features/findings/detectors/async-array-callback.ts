import ts from 'typescript';
import { localFunction } from '../../../semantics/flow/callees';
import {
  calledName,
  callsNamed,
  isAsync,
  ownNodes,
  receiverOf,
  seenThrough,
} from '../../../semantics/flow/expressions';
import { enclosingFunction, withWrappers, type FunctionNode } from '../../../syntax/nodes';
import type { Source } from '../../../syntax/parse';
import { scopesOf } from '../../../syntax/scopes';
import { defineDetector, quote, SCORE, type Report } from '../detector';

const CONSEQUENCES: Record<string, string> = {
  filter: 'every element is kept',
  find: 'the first element always matches',
  findLast: 'the last element always matches',
  findIndex: 'the first element always matches',
  findLastIndex: 'the last element always matches',
  some: 'it is true for any list that is not empty',
  every: 'it is always true',
  sort: 'nothing is put in order',
  toSorted: 'nothing is put in order',
};

/** Libraries whose methods of these names do wait. */
const WAITING_RECEIVER = /^(?:async|Promise|Bluebird|pIteration)$|(?:[sS]tream|[cC]ursor|[rR]eadable|\$)$/;

function mayWait(source: Source, call: ts.CallExpression, receiver: ts.Expression): boolean {
  const { parent } = withWrappers(call);
  const name = calledName(call);
  // Nobody awaits an array or a boolean. An awaited `forEach` is the classic slip, so it proves nothing.
  if (name !== 'forEach' && name !== 'map' && ts.isAwaitExpression(parent) && !isPlainlyArray(source, receiver))
    return true;
  if (ts.isPropertyAccessExpression(parent) && /^(?:then|catch|toArray|pipe)$/.test(parent.name.text)) return true;
  let root = receiver;
  while (ts.isCallExpression(root) && receiverOf(root)) root = receiverOf(root) ?? root;
  return WAITING_RECEIVER.test(
    ts.isPropertyAccessExpression(root) ? root.name.text : ts.isIdentifier(root) ? root.text : '',
  );
}

function isPlainlyArray(source: Source, receiver: ts.Expression): boolean {
  const value = seenThrough(source, receiver);
  return ts.isArrayLiteralExpression(value) || (ts.isIdentifier(value) && /[a-z]s$|List$/.test(value.text));
}

/** Something after the loop counts on its work, or a failure of the work has nowhere to go. */
function dropMatters(source: Source, call: ts.CallExpression, callback: FunctionNode): boolean {
  const awaits = ownNodes(source, callback, ts.SyntaxKind.AwaitExpression);
  const tries = ownNodes<ts.TryStatement>(source, callback, ts.SyntaxKind.TryStatement).filter(
    (node) => node.catchClause,
  );
  if (awaits.some(({ pos, end }) => !tries.some((node) => node.pos <= pos && end <= node.end))) return true;
  const outer = enclosingFunction(call);
  if (ts.isAwaitExpression(withWrappers(call).parent)) return true;
  const { bindingOf } = scopesOf(source);
  return ownNodes<ts.Identifier>(source, callback, ts.SyntaxKind.Identifier).some((use) => {
    const binding = bindingOf(use);
    const filled =
      binding?.writes.includes(use) || /^\.(?:push|add|set)\(/.test(source.text.slice(use.end, use.end + 6));
    return filled && binding?.references.some((later) => later.pos > call.end && enclosingFunction(later) === outer);
  });
}

export const asyncArrayCallback = defineDetector({
  name: 'async-array-callback',
  tier: 'firm',
  pattern: 'async_misuse',
  summary: 'An async callback is given to forEach, filter or another method that cannot wait for it.',
  leavesAlone: '`map` inside `Promise.all`; libraries that wait',
  *check(source) {
    if (source.all(ts.SyntaxKind.AsyncKeyword).length === 0) return;
    for (const call of callsNamed(source, 'forEach', 'map', ...Object.keys(CONSEQUENCES))) {
      const receiver = receiverOf(call);
      const callback = call.arguments[0] && localFunction(source, call.arguments[0]);
      if (!receiver || !callback || !isAsync(callback) || mayWait(source, call, receiver)) continue;
      const name = calledName(call);
      const at = ts.isPropertyAccessExpression(call.expression) ? call.expression.name : call;
      const evidence: Report['evidence'] = [[callback, 'the callback is async']];
      if (name in CONSEQUENCES) {
        const reason = `The async callback gives \`${name}\` on ${quote(receiver)} a promise and not its answer, so ${CONSEQUENCES[name]}. Await the answers first.`;
        yield { at, score: SCORE.certain, reason, evidence };
        continue;
      }
      const user = withWrappers(call).parent;
      if (name === 'map' && !ts.isExpressionStatement(user) && !ts.isAwaitExpression(user)) continue;
      if (ownNodes(source, callback, ts.SyntaxKind.AwaitExpression).length === 0) continue;
      yield {
        at,
        score: dropMatters(source, call, callback) ? SCORE.firm : SCORE.lead,
        reason: `Nothing waits for the async callback of \`${name}\` on ${quote(receiver)}, so the code after it runs before the work is done and a failure is an unhandled rejection. Use for…of, or Promise.all.`,
        evidence,
      };
    }
  },
});
