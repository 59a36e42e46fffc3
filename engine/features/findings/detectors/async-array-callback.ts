import ts from 'typescript';
import { isDiscarded } from '../../../semantics/flow/calls';
import { localFunction } from '../../../semantics/flow/callees';
import {
  calledName,
  contains,
  isAccess,
  isAsync,
  isCall,
  lastName,
  ownNodes,
  receiverOf,
  returnsOf,
} from '../../../semantics/flow/expressions';
import { isPrimitiveMember, recognisedMethod } from '../../../semantics/libraries/api';
import { apiOf, behaviourOf, calledApi } from '../../../semantics/symbols/api';
import { enclosingFunction, isWritten, withWrappers, type FunctionNode } from '../../../syntax/nodes';
import type { Source } from '../../../syntax/parse';
import { scopesOf } from '../../../syntax/scopes';
import type { Condition } from '../claims';
import { defineDetector, quote, SCORE, type Report } from '../detector';
import { callsWith, type LibraryCall } from '../library-calls';
import { compiling, ifNamesAsync, ifPromise, rejectionsIn } from '../promises';
import { catchingTry } from '../statements';

/** The result is used as that of a stream or of a library's collection, whose methods do wait. */
function mayWait(source: Source, call: ts.CallExpression): boolean {
  if (apiOf(source, call.expression)?.described) return false;
  const { parent } = withWrappers(call);
  return ts.isAwaitExpression(parent) || (isAccess(parent) && !isPrimitiveMember(lastName(parent)));
}

/** A call on an unknown receiver is an array's if its argument is a function, which here another file must show. */
function withImportedCallback(source: Source): LibraryCall<ts.CallExpression>[] {
  return source.all<ts.CallExpression>(ts.SyntaxKind.CallExpression).flatMap((call) => {
    const isImport = call.arguments[0] && scopesOf(source).bindingOf(call.arguments[0])?.kind === 'import';
    const api = isImport && !calledApi(source, call) ? recognisedMethod(calledName(call)) : undefined;
    return api ? { call, api } : [];
  });
}

function ifGivesPromise(source: Source, argument: ts.Expression): Condition[] | undefined {
  const callback = localFunction(source, argument);
  if (callback && isAsync(callback)) return [];
  if (!callback) return ifNamesAsync(source, argument);
  const [only, other] = returnsOf(source, callback);
  return only?.value && !other && isCall(only.value) ? ifPromise(source, only.value) : undefined;
}

/** Where the code after the loop reads a variable that the callback fills only after it has waited. */
function earlyRead(
  source: Source,
  call: ts.CallExpression,
  callback: FunctionNode,
  pause: ts.Node,
): ts.Node | undefined {
  const outer = enclosingFunction(call);
  for (const use of ownNodes<ts.Identifier>(source, callback, ts.SyntaxKind.Identifier)) {
    const binding = scopesOf(source).bindingOf(use);
    const { parent } = use;
    if (!binding || contains(callback, binding.scope)) continue;
    const target = isAccess(parent) && parent.expression === use ? parent : use;
    const fills = isWritten(target) || (isCall(target.parent) && behaviourOf(source, target.parent).mutates);
    if (!fills || target.parent.end < pause.end) continue;
    const read = binding.references.find((later) => later.pos >= call.end && enclosingFunction(later) === outer);
    if (read) return read;
  }
  return undefined;
}

function unawaitedLoop(
  source: Source,
  call: ts.CallExpression,
  argument: ts.Expression,
): Omit<Report, 'at'> | undefined {
  const callback = localFunction(source, argument);
  const [pause] = callback ? ownNodes(source, callback, ts.SyntaxKind.AwaitExpression) : [];
  if (!callback || !pause) return undefined;
  const read = earlyRead(source, call, callback, pause);
  const { parent } = withWrappers(call);
  const rejection = rejectionsIn(source, callback)[0];
  const clause = rejection && catchingTry(call)?.catchClause;
  const proof: [ts.Node, string] | undefined =
    (read && [read, 'its result is read here, before it is there']) ??
    (clause && [clause, 'this `catch` never sees it fail']) ??
    (ts.isAwaitExpression(parent) ? [parent, 'this `await` waits for none of it'] : undefined);
  return {
    score: proof ? SCORE.firm : rejection ? SCORE.strongLead : SCORE.lead,
    reason: `Nothing waits for the async callback of \`${calledName(call)}\` on ${quote(receiverOf(call) ?? call)}, so the code after it runs before the work is done and a failure is an unhandled rejection. Use for…of, or Promise.all.`,
    evidence: [proof ?? [callback, 'the callback is async']],
  };
}

export const asyncArrayCallback = defineDetector({
  name: 'async-array-callback',
  tier: 'firm',
  pattern: 'async_misuse',
  summary: 'An async callback is given to forEach, filter or another method that cannot wait for it.',
  details: 'For `forEach` it is firm where later code reads the results, awaits the loop or catches its errors.',
  leavesAlone: '`map` inside `Promise.all`; libraries that wait',
  *check(source) {
    for (const { call, api } of [...callsWith(source, 'callback'), ...withImportedCallback(source)]) {
      const { runs, result } = api.behaviour.callback ?? {};
      const [argument] = call.arguments;
      if (runs !== 'now' || !argument || !ts.isPropertyAccessExpression(call.expression)) continue;
      const at = call.expression.name;
      if (result === 'tested' || result === 'compared') {
        const when = mayWait(source, call) ? undefined : ifGivesPromise(source, argument);
        const effect = result === 'tested' ? 'every element passes' : 'nothing is put in order';
        const reason = `The callback gives \`${at.text}\` on ${quote(call.expression.expression)} a promise and not its answer, so ${effect}. Await the answers first.`;
        if (when)
          yield { at, score: SCORE.certain, reason, evidence: [[argument, 'the callback']], when: compiling(when) };
      } else if (result === 'ignored' || isDiscarded(call) || ts.isAwaitExpression(call.parent)) {
        // An awaited `reduce` gives one promise, and a library's `map` may wait.
        const waits = result !== 'ignored' && (api.behaviour.folds || (!isDiscarded(call) && mayWait(source, call)));
        const report = waits ? undefined : unawaitedLoop(source, call, argument);
        if (report) yield { at, ...report };
      }
    }
  },
});
