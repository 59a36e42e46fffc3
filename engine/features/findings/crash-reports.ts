import ts from 'typescript';
import { calleeOf } from '../../semantics/effects/callee-refs';
import { flowOf } from '../../semantics/flow/build-cfg';
import { endsBranch, isStatement } from '../../semantics/flow/calls';
import {
  calledName,
  isAccess,
  isAsync,
  isCall,
  isCaught,
  lastName,
  operatorOf,
  receiverOf,
} from '../../semantics/flow/expressions';
import type { Sink, Sinks } from '../../semantics/flow/nullness';
import type { PassedCall } from '../../semantics/flow/state';
import { namesWith } from '../../semantics/libraries/api';
import { behaviourOf } from '../../semantics/symbols/api';
import { scopesOf } from '../../syntax/scopes';
import { callTaking, enclosingFunction, unwrap, withWrappers } from '../../syntax/nodes';
import type { Source } from '../../syntax/parse';
import { ifCallee } from './callee-claims';
import type { Condition } from './claims';
import { quote, SCORE, type Report } from './detector';

/** How a detector of missing values words what the flow analysis has found. */

const LOOK_AT_CALLS = 32;

/** The use would work on `''` or `0`, so a test for truth near it need not be about null. */
export function suitsPrimitive(used: ts.Node): boolean {
  const { parent } = withWrappers(used);
  if (!isAccess(parent)) return ts.isForOfStatement(parent) || ts.isSpreadElement(parent);
  const name = lastName(parent);
  return !name || name in String.prototype || name in Number.prototype;
}

/** What is done with a value, to go before "throws". */
export function actionOn(used: ts.Node): string {
  const { parent } = withWrappers(used);
  if (isAccess(parent)) return lastName(parent) ? `using its \`${lastName(parent)}\`` : 'indexing it';
  if (ts.isCallExpression(parent) || ts.isNewExpression(parent))
    return parent.expression === withWrappers(used) ? 'calling it' : `passing it to ${quote(parent.expression)}`;
  if (operatorOf(parent) === ts.SyntaxKind.InKeyword) return 'looking in it with `in`';
  return ts.isForOfStatement(parent) || ts.isSpreadElement(parent) ? 'iterating over it' : 'taking it apart';
}

/** A call at the end of a branch that may be taken to return although its callee cannot be read. */
function isTakenToReturn(source: Source, call: ts.CallExpression): boolean {
  const { paths } = flowOf(source);
  let root = unwrap(call.expression);
  while (isAccess(root) || isCall(root)) root = unwrap(root.expression);
  // A callback or a response comes from the caller, which expects control back.
  if (scopesOf(source).bindingOf(root)?.kind === 'parameter') return !namesWith('neverReturns').has(calledName(call));
  const callee = paths.of(call.expression);
  const goesOn = ({ ast }: { ast: ts.Node }): boolean =>
    isCall(ast) && paths.of(ast.expression) === callee && isStatement(ast) && !endsBranch(ast);
  return !!callee?.parent?.methodCalls?.slice(0, LOOK_AT_CALLS).some(goesOn);
}

/** What must hold for a value to get past these calls. `sure` is false where one is unknown. Undefined if one stops it. */
function ifPassed(source: Source, passed: readonly PassedCall[]): { when: Condition[]; sure: boolean } | undefined {
  const when: Condition[] = [];
  let sure = true;
  for (const { call: node, index } of passed) {
    const call = node.ast as ts.CallExpression;
    const assumed =
      (index === undefined ? isTakenToReturn(source, call) : !isStatement(call) || !!receiverOf(call)) || undefined;
    if (calleeOf(source, call) === undefined) {
      sure &&= !!assumed || isTakenToReturn(source, call);
      continue;
    }
    const condition = ifCallee(
      source,
      call,
      index === undefined ? { kind: 'returns', assumed } : { kind: 'accepts', index, assumed },
    );
    if (!condition) return undefined;
    when.push(condition);
  }
  return { when, sure };
}

/** A `try` stands around the call that the place's function is given to, and nothing shows that to run it later. */
function mayBeCaughtOutside(source: Source, node: ts.Node): boolean {
  const fn = enclosingFunction(node);
  const call = fn && !isAsync(fn) && callTaking(fn);
  if (!call || behaviourOf(source, call).callback?.runs === 'later') return false;
  return isCaught(call) || mayBeCaughtOutside(source, call);
}

/** The report for one sink, on the conditions that the calls on the way set. */
export function reportAt(source: Source, sink: Sink, report: Report): Report | undefined {
  const passed = ifPassed(source, sink.passed);
  if (!passed) return undefined;
  const isSure = sink.certain && passed.sure && (sink.always || !mayBeCaughtOutside(source, sink.at.ast));
  const score = isSure ? report.score : Math.min(report.score, SCORE.lead);
  return { ...report, score, when: [...(report.when ?? []), ...passed.when] };
}

export interface Cause {
  /** The score if the crash is certain. Otherwise it is a lead. */
  score: number;
  /** Why the value can be missing, as a clause. */
  because: string;
  evidence?: Report['evidence'];
  when?: Report['when'];
}

/** The reports for a value that can be missing: where it is dereferenced, or else at each function that it escapes to. */
export function crashReports(source: Source, { dereference, escapes = [] }: Sinks, cause: Cause): Report[] {
  const { because, score, evidence, when = [] } = cause;
  if (dereference) {
    const at = dereference.at.ast;
    const reason = `${because}, and ${actionOn(at)} then throws a TypeError.`;
    const report = reportAt(source, dereference, { at, score, reason, evidence, when });
    return report ? [report] : [];
  }
  return escapes.flatMap((escape) => {
    const { call, index } = escape;
    const at = call.arguments[index];
    const isMoved = call.arguments.slice(0, index).some(ts.isSpreadElement);
    const condition = isMoved ? undefined : ifCallee(source, call, { kind: 'dereferences', index });
    if (!at || !condition) return [];
    const reason = `${because}, and ${quote(call.expression)} then throws a TypeError on it.`;
    return reportAt(source, escape, { at, score, reason, evidence, when: [...when, condition] }) ?? [];
  });
}

export const crashReport = (source: Source, sinks: Sinks, cause: Cause): Report | undefined =>
  crashReports(source, sinks, cause)[0];

/** The expression that is dereferenced, or else the first that escapes. */
export function usedIn({ dereference, escapes: [escape] = [] }: Sinks): ts.Node | undefined {
  const argument = escape?.call.arguments[escape.index];
  return dereference?.at.ast ?? (argument && unwrap(argument));
}

/** `` `a.b()` `` where that is the value used, and `` `x`, from `a.b()`, `` where it was stored first. */
export function subjectOf(sinks: Sinks, value: ts.Node): string {
  const used = usedIn(sinks);
  if (used && ts.isBindingElement(value)) return quote(used);
  return !used || (used.pos <= value.pos && value.end <= used.end)
    ? quote(value)
    : `${quote(used)}, from ${quote(value)},`;
}
