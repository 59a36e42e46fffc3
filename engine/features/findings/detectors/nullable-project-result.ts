import ts from 'typescript';
import { flowOf } from '../../../semantics/flow/build-cfg';
import { calledName, calleeKey, isAccess, isCall, lastName, receiverOf } from '../../../semantics/flow/expressions';
import { findSinks } from '../../../semantics/flow/nullness';
import { sinksOfResult, isAsserted, mayHaveBeenTested } from '../../../semantics/flow/results';
import { admitsMissing, type CfgNode } from '../../../semantics/flow/cfg';
import { callTaking, isFunction, withWrappers } from '../../../syntax/nodes';
import { perSource, type Source } from '../../../syntax/parse';
import { ifCallee } from '../callee-claims';
import { crashReport, subjectOf } from '../crash-reports';
import { isEnumerated } from '../enumerated-keys';
import { defineDetector, POSSIBLY_NULL, quote, SCORE, type Report } from '../detector';

const LOOKUP_NAME = /^_?(?:get|find|load|read|fetch|lookup|resolve|query|select)/;

/** For each callee, a place where this file tests its result for being there. */
const checkedCallees = perSource((source) => {
  const checked = new Map<string, ts.Node>();
  for (const [call, consumer] of flowOf(source).consumers) {
    if (
      !isCall(call) ||
      consumer.kind !== 'write' ||
      calledName(call) in String.prototype ||
      calledName(call) in Array.prototype
    )
      continue;
    const follows = (test: CfgNode): boolean =>
      admitsMissing(test) && !test.weak && test.cfg === consumer.cfg && test.id > consumer.id;
    const test = consumer.path?.writes?.length === 1 ? consumer.path.tests?.find(follows) : undefined;
    if (test) checked.set(calleeKey(call), test.ast);
  }
  return checked;
});

function* results(source: Source): Generator<Report> {
  for (const call of flowOf(source).consumers.keys()) {
    if (!isCall(call)) continue;
    let condition = ifCallee(source, call, { kind: 'nullable', awaited: true });
    const checked = checkedCallees(source).get(calleeKey(call));
    if (!condition && !checked) continue;
    // Without `await`, what is used is the promise.
    const awaited = ts.isAwaitExpression(withWrappers(call).parent);
    let sinks = sinksOfResult(source, call);
    for (const only of ['null', 'undefined'] as const) {
      const consumer = flowOf(source).consumers.get(call);
      if (
        sinks.dereference ||
        !consumer?.path?.tests?.some(({ predicate: question }) => question === (only === 'null' ? 'undefined' : 'null'))
      )
        continue;
      sinks = sinksOfResult(source, call, only);
      condition = ifCallee(source, call, { kind: 'nullable', awaited: true, only });
    }
    const { parent } = withWrappers(sinks.dereference?.at.ast ?? call);
    if (!sinks.dereference || (!awaited && isAccess(parent) && /^(?:then|catch|finally)$/.test(lastName(parent))))
      continue;
    const subject = subjectOf(sinks, call);
    const evidence: Report['evidence'] =
      sinks.dereference.at.ast.end > call.end + 1 ? [[call, 'the value comes from here']] : undefined;
    // With a fixed key, the author knows what the function will find.
    const fixedKey = call.arguments.some(
      (key) => ts.isStringLiteralLike(key) || (ts.isTemplateExpression(key) && key.head.text !== ''),
    );
    const listedKey = call.arguments.some((key) => ts.isIdentifier(key) && isEnumerated(flowOf(source).paths.of(key)));
    const excused =
      isAsserted(call) ||
      fixedKey ||
      listedKey ||
      isAsserted(sinks.dereference.at.ast) ||
      mayHaveBeenTested(source, call);
    if (condition) {
      const because = `${subject} can be null or undefined`;
      const report = crashReport(source, sinks, {
        score: excused ? SCORE.weakLead : SCORE.firm,
        because,
        evidence,
        when: [condition],
      });
      if (report) yield report;
    }
    if (checked && !excused && !source.typed && !sinks.dereference.at.path?.tests) {
      const because = `${subject} may be missing, as another caller in this file checks for`;
      const report = crashReport(source, sinks, {
        score: SCORE.lead,
        because,
        evidence: [[checked, 'the same result is tested here']],
      });
      if (report) yield report;
    }
  }
}

/** `load(id, (error, record) => …)` and `load(id).then((record) => …)`: no error does not mean that there is a record. */
function* deliveries(source: Source): Generator<Report> {
  const { cfgs, paths } = flowOf(source);
  for (const { ast: fn, nodes: cfgNodes } of cfgs.values()) {
    const call = isFunction(fn) ? callTaking(fn) : undefined;
    if (!call || !isFunction(fn) || !cfgNodes[0]) continue;
    const chained = calledName(call) === 'then' && call.arguments[0] === fn ? receiverOf(call) : undefined;
    const producer = chained && isCall(chained) ? chained : call;
    const name = fn.parameters[chained ? 0 : 1]?.name;
    if (
      !name ||
      !ts.isIdentifier(name) ||
      (!chained && !/^(?:e|err\w*)$/.test(fn.parameters[0]?.name.getText(source.tree) ?? ''))
    )
      continue;
    const condition =
      chained && isCall(chained) ? ifCallee(source, chained, { kind: 'nullable', awaited: true }) : undefined;
    const single =
      LOOKUP_NAME.test(calledName(producer)) &&
      !/s$|All|List|Range|File|dir|^(?:find|fetch|query|resolve)$/.test(calledName(producer));
    if (!condition && !single) continue;
    const sinks = findSinks(source, cfgNodes[0], paths.ofName(name));
    if (!sinks.dereference) continue;
    const because = `${quote(name)} is missing if ${quote(producer.expression)} finds nothing`;
    const evidence: Report['evidence'] = [[name, 'the result arrives here']];
    const proved = condition && crashReport(source, sinks, { score: SCORE.firm, because, evidence, when: [condition] });
    const guessed = single && !source.typed && crashReport(source, sinks, { score: SCORE.weakLead, because, evidence });
    if (proved) yield proved;
    if (guessed) yield guessed;
  }
}

export const nullableProjectResult = defineDetector({
  name: 'nullable-project-result',
  tier: 'firm',
  pattern: 'null_reference',
  typescriptCodes: POSSIBLY_NULL,
  summary: 'A project function can return nothing, and its caller does not check.',
  leavesAlone: 'A branch that the arguments rule out; a method to override',
  *check(source) {
    yield* results(source);
    yield* deliveries(source);
  },
});
