import ts from 'typescript';
import { flowOf } from '../../../semantics/flow/build-flow';
import {
  calledName,
  calleeKey,
  callTaking,
  isAccess,
  isCall,
  lastName,
  receiverOf,
} from '../../../semantics/flow/expressions';
import { fateOf } from '../../../semantics/flow/presence';
import { fateOfResult, isAsserted, wasAskedAbout } from '../../../semantics/flow/results';
import { admitsMissing, type Step } from '../../../semantics/flow/steps';
import { isFunction, withWrappers } from '../../../syntax/nodes';
import { perSource, type Source } from '../../../syntax/parse';
import { ifCallee } from '../callee-claims';
import { crashReport, subjectOf } from '../crash-reports';
import { isEnumerated } from '../enumerated-keys';
import { quote, SCORE, type Report } from '../report';

const LOOKUP_NAME = /^_?(?:get|find|load|read|fetch|lookup|resolve|query|select)/;

/** For each callee, a place where this file tests its result for being there. */
const checkedCallees = perSource((source) => {
  const checked = new Map<string, ts.Node>();
  for (const [call, taker] of flowOf(source).takers) {
    if (
      !isCall(call) ||
      taker.kind !== 'write' ||
      calledName(call) in String.prototype ||
      calledName(call) in Array.prototype
    )
      continue;
    const follows = (test: Step): boolean =>
      admitsMissing(test) && !test.weak && test.body === taker.body && test.id > taker.id;
    const test = taker.path?.writes?.length === 1 ? taker.path.tests?.find(follows) : undefined;
    if (test) checked.set(calleeKey(call), test.node);
  }
  return checked;
});

function* results(source: Source): Generator<Report> {
  for (const call of flowOf(source).takers.keys()) {
    if (!isCall(call)) continue;
    let condition = ifCallee(source, call, { kind: 'empty' });
    const checked = checkedCallees(source).get(calleeKey(call));
    if (!condition && !checked) continue;
    // Without `await`, what is used is the promise.
    const awaited = ts.isAwaitExpression(withWrappers(call).parent);
    let fate = fateOfResult(source, call);
    for (const only of ['null', 'undefined'] as const) {
      const taker = flowOf(source).takers.get(call);
      if (
        fate.crash ||
        !taker?.path?.tests?.some(({ question }) => question === (only === 'null' ? 'undefined' : 'null'))
      )
        continue;
      fate = fateOfResult(source, call, only);
      condition = ifCallee(source, call, { kind: 'empty', only });
    }
    const { parent } = withWrappers(fate.crash?.use.node ?? call);
    if (!fate.crash || (!awaited && isAccess(parent) && /^(?:then|catch|finally)$/.test(lastName(parent)))) continue;
    const subject = subjectOf(fate, call);
    const evidence: Report['evidence'] =
      fate.crash.use.node.end > call.end + 1 ? [[call, 'the value comes from here']] : undefined;
    // With a fixed key, the author knows what the function will find.
    const fixedKey = call.arguments.some(
      (key) => ts.isStringLiteralLike(key) || (ts.isTemplateExpression(key) && key.head.text !== ''),
    );
    const listedKey = call.arguments.some((key) => ts.isIdentifier(key) && isEnumerated(flowOf(source).paths.of(key)));
    const excused =
      isAsserted(call) || fixedKey || listedKey || isAsserted(fate.crash.use.node) || wasAskedAbout(source, call);
    if (condition) {
      const because = `${subject} can be null or undefined`;
      const report = crashReport(source, fate, {
        score: excused ? SCORE.weakLead : SCORE.firm,
        because,
        evidence,
        when: [condition],
      });
      if (report) yield report;
    }
    if (checked && !excused && !source.typed && !fate.crash.use.path?.tests) {
      const because = `${subject} may be missing, as another caller in this file checks for`;
      const report = crashReport(source, fate, {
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
  const { bodies, paths } = flowOf(source);
  for (const { node: fn, steps } of bodies.values()) {
    const call = isFunction(fn) ? callTaking(fn) : undefined;
    if (!call || !isFunction(fn) || !steps[0]) continue;
    const chained = calledName(call) === 'then' && call.arguments[0] === fn ? receiverOf(call) : undefined;
    const producer = chained && isCall(chained) ? chained : call;
    const name = fn.parameters[chained ? 0 : 1]?.name;
    if (
      !name ||
      !ts.isIdentifier(name) ||
      (!chained && !/^(?:e|err\w*)$/.test(fn.parameters[0]?.name.getText(source.tree) ?? ''))
    )
      continue;
    const condition = chained && isCall(chained) ? ifCallee(source, chained, { kind: 'empty' }) : undefined;
    const single =
      LOOKUP_NAME.test(calledName(producer)) &&
      !/s$|All|List|Range|File|dir|^(?:find|fetch|query|resolve)$/.test(calledName(producer));
    if (!condition && !single) continue;
    const fate = fateOf(source, steps[0], paths.ofName(name));
    if (!fate.crash) continue;
    const because = `${quote(name)} is missing if ${quote(producer.expression)} finds nothing`;
    const evidence: Report['evidence'] = [[name, 'the result arrives here']];
    const proved = condition && crashReport(source, fate, { score: SCORE.firm, because, evidence, when: [condition] });
    const guessed = single && !source.typed && crashReport(source, fate, { score: SCORE.weakLead, because, evidence });
    if (proved) yield proved;
    if (guessed) yield guessed;
  }
}

export function* nullableProjectResult(source: Source): Generator<Report> {
  yield* results(source);
  yield* deliveries(source);
}
