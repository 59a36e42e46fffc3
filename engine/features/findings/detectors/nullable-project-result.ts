import ts from 'typescript';
import type { AccessPath } from '../../../semantics/flow/access-paths';
import { flowOf } from '../../../semantics/flow/build-cfg';
import { admitsMissing, type CfgNode } from '../../../semantics/flow/cfg';
import { calledName, isAccess, isCall, lastName, receiverOf, seenThrough } from '../../../semantics/flow/expressions';
import { findSinks, type Missing, type Sinks } from '../../../semantics/flow/nullness';
import { constantOf } from '../../../semantics/flow/predicates';
import { followsReference, sinksOfResult } from '../../../semantics/flow/results';
import { calledApi } from '../../../semantics/symbols/api';
import { callTaking, isFunction, withWrappers } from '../../../syntax/nodes';
import { perSource, type Source } from '../../../syntax/parse';
import { ifCallee } from '../callee-claims';
import { crashReports, subjectOf, usedIn } from '../crash-reports';
import { defineDetector, POSSIBLY_NULL, quote, SCORE, type Report } from '../detector';
import { isEnumerated } from '../enumerated-keys';
import { handlerOf } from '../guards';
import { isVouchedFor } from '../library-values';

/** For each callee, a place where this file has a branch for the case that it gives nothing. */
const checkedCallees = perSource((source) => {
  const { consumers, paths } = flowOf(source);
  const checked = new Map<AccessPath | undefined, CfgNode>();
  for (const [call, { kind, path }] of consumers) {
    if (!isCall(call) || kind !== 'write' || path?.writes?.length !== 1 || calledName(call) in String.prototype)
      continue;
    const test = path.tests?.find((each) => admitsMissing(each) && handlerOf(each));
    if (test && !calledApi(source, call)?.described) checked.set(paths.of(call.expression), test);
  }
  checked.delete(undefined);
  return checked;
});

/** With a fixed key, or one from a list of keys, the author knows what the function will find. */
function hasKnownKey(source: Source, call: ts.CallExpression): boolean {
  return call.arguments.some((argument) => {
    const key = seenThrough(source, argument);
    if (ts.isTemplateExpression(key)) return key.head.text !== '';
    if (constantOf(key)) return ts.isStringLiteralLike(key) || call.arguments.length === 1;
    return ts.isIdentifier(argument) && isEnumerated(source, flowOf(source).paths.of(argument));
  });
}

/** A test for null alone, or for undefined alone, leaves the other. */
function sinksOf(source: Source, call: ts.CallExpression): [Sinks, only: Missing] {
  const sinks = sinksOfResult(source, call);
  if (usedIn(sinks) || !flowOf(source).consumers.get(call)?.path?.tests) return [sinks, undefined];
  const ifNull = sinksOfResult(source, call, 'null');
  return usedIn(ifNull) ? [ifNull, 'null'] : [sinksOfResult(source, call, 'undefined'), 'undefined'];
}

function* results(source: Source, call: ts.CallExpression): Generator<Report> {
  const awaited = ts.isAwaitExpression(withWrappers(call).parent) || undefined;
  const checked = source.typed ? undefined : checkedCallees(source).get(flowOf(source).paths.of(call.expression));
  if (!checked && !ifCallee(source, call, { kind: 'nullable', awaited })) return;
  const [sinks, only] = sinksOf(source, call);
  const used = usedIn(sinks);
  const member = used && withWrappers(used).parent;
  // A promise that is chained is there, whatever it gives.
  if (!member || (!awaited && isAccess(member) && lastName(member) in Promise.prototype)) return;
  const excused = hasKnownKey(source, call) || isVouchedFor(source, call, sinks);
  // Two guesses in a row are not worth a claim.
  if (!sinks.dereference && (excused || !awaited)) return;
  const subject = subjectOf(sinks, call);
  const condition = ifCallee(source, call, { kind: 'nullable', awaited, only });
  if (condition)
    yield* crashReports(source, sinks, {
      score: excused ? SCORE.weakLead : followsReference(source, call) ? SCORE.strongLead : SCORE.firm,
      because: `${subject} can be ${only ?? 'null or undefined'}`,
      evidence: used.end > call.end + 1 ? [[call, 'the value comes from here']] : undefined,
      when: [{ ...condition, given: call.arguments.length }],
    });
  if (checked && !excused && sinks.dereference && !sinks.dereference.at.path?.tests)
    yield* crashReports(source, sinks, {
      score: SCORE.lead,
      because: `${subject} may be missing, as another caller in this file checks for`,
      evidence: [[checked.ast, 'the same result is tested here']],
    });
}

/** `load(id).then((record) => …)` and `load(id).then(({ name }) => …)`. */
function deliveries(source: Source, fn: ts.Node, start: CfgNode): Report[] {
  const link = callTaking(fn);
  const call = link && link.arguments[0] === fn && calledName(link) === 'then' ? receiverOf(link) : undefined;
  const { name, initializer } = (isFunction(fn) && fn.parameters[0]) || {};
  const condition =
    call && isCall(call) && name && !initializer && ifCallee(source, call, { kind: 'nullable', awaited: true });
  if (!condition) return [];
  const when = [{ ...condition, given: call.arguments.length }];
  const score = hasKnownKey(source, call) ? SCORE.weakLead : SCORE.firm;
  const because = `${quote(call)} can give null or undefined`;
  if (!ts.isIdentifier(name))
    return [{ at: name, score, reason: `${because}, and taking it apart then throws a TypeError.`, when }];
  const sinks = findSinks(source, start, flowOf(source).paths.ofName(name));
  return crashReports(source, sinks, {
    score,
    because,
    evidence: [[name, 'the result arrives here']],
    when,
  });
}

export const nullableProjectResult = defineDetector({
  name: 'nullable-project-result',
  tier: 'firm',
  pattern: 'null_reference',
  typescriptCodes: POSSIBLY_NULL,
  summary: 'A project function can return nothing, and its caller does not check.',
  details: 'A failure where the function is declared so, swallows an error, or ends a search with nothing.',
  leavesAlone: 'A branch that the arguments rule out; a method to override',
  *check(source) {
    const { consumers, cfgs } = flowOf(source);
    for (const call of consumers.keys()) if (isCall(call)) yield* results(source, call);
    for (const [fn, { nodes }] of cfgs) if (isFunction(fn) && nodes[0]) yield* deliveries(source, fn, nodes[0]);
  },
});
