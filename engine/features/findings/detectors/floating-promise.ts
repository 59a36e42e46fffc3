import ts from 'typescript';
import { isPlainlyPromise } from '../../../semantics/effects/summarize';
import { flowOf } from '../../../semantics/flow/build-cfg';
import {
  calledName,
  calleeKey,
  callsNamed,
  isAsync,
  isCall,
  isCaught,
  ownNodes,
  receiverOf,
} from '../../../semantics/flow/expressions';
import { enclosingFunction, isFunction, unwrap } from '../../../syntax/nodes';
import type { Source } from '../../../syntax/parse';
import { ifCallee } from '../callee-claims';
import { handlesRejection, isStatement } from '../promise-chains';
import { defineDetector, quote, SCORE, type Report } from '../detector';

const FIRE_AND_FORGET = /^(?:log\w*|warn|info|debug|trace|track\w*|report\w*|record\w*|capture\w*|metrics?|main|run)$/;

/** A `try` that holds nothing else that could throw was written for this call. */
function isAloneInTry(statement: ts.Node): boolean {
  const block = statement.parent;
  return (
    ts.isBlock(block) &&
    ts.isTryStatement(block.parent) &&
    block.parent.tryBlock === block &&
    block.statements.length === 1
  );
}

/** A `try` that awaits nothing, and hands back promises, was written for them and cannot see one fail. */
function isFirstReturnPastCatch(source: Source, statement: ts.Node): boolean {
  const block = ts.findAncestor(statement, (node) => ts.isTryStatement(node.parent) && node.parent.tryBlock === node);
  if (!block || ownNodes(source, block, ts.SyntaxKind.AwaitExpression).length > 0) return false;
  const returns = ownNodes<ts.ReturnStatement>(source, block, ts.SyntaxKind.ReturnStatement);
  return returns.find(({ expression }) => expression && isCall(expression)) === statement;
}

/** What had to be awaited to get is most likely also asynchronous to save or close. */
function endsAsyncResource(source: Source, call: ts.CallExpression): boolean {
  const receiver = /^(?:close|save|commit|rollback|flush|disconnect|update|remove)$/.test(calledName(call))
    ? receiverOf(call)
    : undefined;
  return (
    !!receiver &&
    !!flowOf(source)
      .paths.of(receiver)
      ?.writes?.some(({ value }) => value && ts.isAwaitExpression(value))
  );
}

function* statements(source: Source): Generator<Report> {
  const awaited = new Map<string, ts.Node>();
  for (const { expression } of source.all<ts.AwaitExpression>(ts.SyntaxKind.AwaitExpression))
    if (
      isCall(expression) &&
      !/^(?:next|push|set|get|add|delete|then|map|forEach|emit|end|write|send|dispatch)$|Sync$/.test(
        calledName(expression),
      )
    )
      awaited.set(calleeKey(expression), expression);
  const candidates = [
    ...source.all<ts.ExpressionStatement>(ts.SyntaxKind.ExpressionStatement),
    ...source.all<ts.ReturnStatement>(ts.SyntaxKind.ReturnStatement),
  ];
  for (const statement of candidates) {
    const call = statement.expression && unwrap(statement.expression);
    if (!call || !isCall(call)) continue;
    const fn = enclosingFunction(call);
    const inAsync = !!fn && isAsync(fn);
    const caught = isCaught(call);
    const returned = ts.isReturnStatement(statement);
    if (returned ? !caught || !inAsync : !inAsync && !caught) continue;
    const last = call.arguments.at(-1);
    if (
      handlesRejection(call) ||
      FIRE_AND_FORGET.test(calledName(call)) ||
      (last && isFunction(last) && calledName(call) !== 'then')
    )
      continue;
    const plain = isPlainlyPromise(call) && calledName(call) !== 'resolve' && calledName(call) !== 'reject';
    const condition = plain ? undefined : ifCallee(source, call, { kind: 'rejects' });
    const ends = !caught && ts.isBlock(statement.parent) && statement.parent.statements.at(-1) === statement;
    const reason = caught
      ? `${quote(call)} is not awaited, so the \`catch\` around it never sees it fail.`
      : `${quote(call)} is not awaited, so ${ends ? 'the function goes on' : 'the code after it runs'} before it has finished, and a failure is an unhandled rejection.`;
    const bypasses = caught && (isAloneInTry(statement) || (returned && isFirstReturnPastCatch(source, statement)));
    const score = bypasses ? SCORE.firm : ends ? SCORE.weakLead : SCORE.lead;
    if (plain || condition) yield { at: call, score, reason, when: condition && [condition] };
    const other = awaited.get(calleeKey(call));
    if (!other && inAsync && !returned && endsAsyncResource(source, call))
      yield { at: call, score: SCORE.weakLead, reason };
    if (other && !plain && inAsync)
      yield { at: call, score: SCORE.weakLead, reason, evidence: [[other, 'the same function is awaited here']] };
  }
}

export const floatingPromise = defineDetector({
  name: 'floating-promise',
  tier: 'firm',
  pattern: 'async_misuse',
  summary: 'A promise is neither awaited nor given a handler, or escapes the try around it.',
  details: 'Firm where it escapes the `try` written for it.',
  leavesAlone: '`void`; a callee that catches everything; logging',
  *check(source) {
    yield* statements(source);
    for (const call of callsNamed(source, 'then')) {
      if (!isStatement(call) || handlesRejection(call) || !ts.isPropertyAccessExpression(call.expression)) continue;
      let start = call;
      for (let link = receiverOf(start); calledName(start) === 'then' && link && isCall(link); link = receiverOf(start))
        start = link;
      if (start === call || /^(?:resolve|nextTick|sleep|delay)$/.test(calledName(start))) continue;
      const reason = `The chain on ${quote(start)} has no \`catch\`, so a failure is an unhandled rejection and its callbacks never run.`;
      yield { at: start, score: SCORE.weakLead, reason };
    }
  },
});
