import ts from 'typescript';
import { flowOf } from '../../../semantics/flow/build-cfg';
import { linkName } from '../../../semantics/flow/chains';
import { showsPresence, type Cfg } from '../../../semantics/flow/cfg';
import { contains, isCall, nullishName } from '../../../semantics/flow/expressions';
import { findSinks } from '../../../semantics/flow/nullness';
import { sinksOfResult } from '../../../semantics/flow/results';
import { apiOf, behaviourOf, calledApi } from '../../../semantics/symbols/api';
import { callTaking, isFunction, unwrap } from '../../../syntax/nodes';
import type { Source } from '../../../syntax/parse';
import { ifCallee } from '../callee-claims';
import type { Condition } from '../claims';
import { crashReport, crashReports, subjectOf } from '../crash-reports';
import { defineDetector, quote, SCORE, type Report } from '../detector';

/** What must hold for the code to go on after a handler. Undefined if the handler does more than make calls. */
function ifGoesOn(source: Source, node: ts.Node): Condition[] | undefined {
  if (ts.isBlock(node)) return ifAllGoOn(source, node.statements);
  const call = ts.isExpressionStatement(node) ? unwrap(node.expression) : node;
  if (!isCall(call)) return undefined;
  const api = calledApi(source, call);
  if (api?.described) return api.behaviour.neverReturns ? undefined : [];
  const returns = ifCallee(source, call, { kind: 'returns' });
  return returns && [returns];
}

function ifAllGoOn(source: Source, statements: readonly ts.Statement[]): Condition[] | undefined {
  const each = statements.map((statement) => ifGoesOn(source, statement));
  return each.every((when) => when !== undefined) ? each.flat() : undefined;
}

/** The branch of an `if` that runs when its condition, or with a `!` the opposite, holds. */
function branchWhenTruthy(condition: ts.Node, truthy = true): ts.Statement | undefined {
  const { parent } = condition;
  if (ts.isIfStatement(parent)) return truthy ? parent.thenStatement : parent.elseStatement;
  if (ts.isParenthesizedExpression(parent)) return branchWhenTruthy(parent, truthy);
  return ts.isPrefixUnaryExpression(parent) ? branchWhenTruthy(parent, !truthy) : undefined;
}

/** `(error, result) => …` gets no result when it gets an error. */
function inCallback(source: Source, { ast: fn, nodes }: Cfg): Report | undefined {
  const call = isFunction(fn) && fn.parameters.length > 1 ? callTaking(fn) : undefined;
  const [error, result] = call && isFunction(fn) ? fn.parameters.map(({ name }) => name) : [];
  if (!call || !error || !result || !ts.isIdentifier(error) || !ts.isIdentifier(result)) return undefined;
  const api = calledApi(source, call);
  const isKnown = api?.behaviour.callback?.errorFirst;
  if (api?.described && !isKnown) return undefined;
  const { paths } = flowOf(source);
  const failure = paths.ofName(error);
  const failed = failure.tests?.find((test) => showsPresence(test) && test.cfg.ast === fn);
  const isUnread = isKnown && failure.binding?.references.length === 0;
  const branch = failed && branchWhenTruthy(failed.ast);
  const when = branch ? ifGoesOn(source, branch) : undefined;
  // With an unknown callee, only a branch that reports its first parameter shows that to be an error.
  const reports = branch && failure.binding?.references.some((use) => contains(branch, use) && callTaking(use));
  const origin = isUnread ? nodes[0] : when && (isKnown || reports) ? failed : undefined;
  if (!origin || failure.writes) return undefined;
  return crashReport(source, findSinks(source, origin, paths.ofName(result)), {
    score: isKnown && failed ? SCORE.firm : SCORE.lead,
    because: `${quote(result)} is missing when ${quote(error)} is set, ${failed ? 'as the branch for the error does not return' : 'which nothing checks'}`,
    evidence: [[failed?.ast ?? error, 'the error']],
    when,
  });
}

function ifGivesNothing(source: Source, handler: ts.Expression): Condition[] | undefined {
  if (!isFunction(handler)) return apiOf(source, handler)?.behaviour.logs && [];
  const { body } = handler;
  const last = body && ts.isBlock(body) ? body.statements.at(-1) : undefined;
  const isEmptyReturn = last && ts.isReturnStatement(last) && (!last.expression || nullishName(last.expression));
  if (!body || ts.isBlock(body))
    return body && ifAllGoOn(source, body.statements.slice(0, isEmptyReturn ? -1 : undefined));
  return nullishName(body) || (isCall(body) && behaviourOf(source, body).logs) ? [] : undefined;
}

/** `await load().catch(log)` is undefined after a failure. */
function afterCatchCall(source: Source, { expression }: ts.AwaitExpression): Report[] {
  const call = unwrap(expression);
  const handler = isCall(call) && linkName(call) === 'catch' && call.arguments[0] && unwrap(call.arguments[0]);
  const when = handler && ifGivesNothing(source, handler);
  if (!handler || !when) return [];
  const sinks = sinksOfResult(source, call);
  return crashReports(source, sinks, {
    score: SCORE.firm,
    because: `${subjectOf(sinks, call)} is missing after a failure, as the handler gives no value`,
    evidence: [[handler, 'the failure is swallowed here']],
    when,
  });
}

/** `let a; try { a = … } catch { log() }`, and then a use of `a`. */
function* afterCatchClause(source: Source, { tryBlock, catchClause }: ts.TryStatement): Generator<Report | undefined> {
  const when = catchClause && ifGoesOn(source, catchClause.block);
  if (!catchClause || !when) return;
  for (const statement of tryBlock.statements) {
    const value = ts.isExpressionStatement(statement) ? statement.expression : undefined;
    const target = value && ts.isBinaryExpression(value) ? value.left : undefined;
    const path = target && ts.isIdentifier(target) ? flowOf(source).paths.ofName(target) : undefined;
    const [declared, ...assigned] = path?.writes ?? [];
    const declaration = declared?.ast.parent;
    if (!path || !declared || !declaration || !ts.isVariableDeclaration(declaration)) continue;
    if (assigned.some(({ ast }) => !contains(tryBlock, ast))) continue;
    if (declaration.initializer && !nullishName(declaration.initializer)) continue;
    const sinks = findSinks(source, declared, path);
    if (!sinks.dereference || sinks.dereference.at.ast.pos < catchClause.end) continue;
    yield crashReport(source, sinks, {
      score: SCORE.firm,
      because: `\`${path.name}\` is never set if the \`try\` fails, as the \`catch\` carries on`,
      evidence: [[catchClause, 'the failure is swallowed here']],
      when,
    });
  }
}

export const ignoredError = defineDetector({
  name: 'ignored-error',
  tier: 'firm',
  pattern: 'null_reference',
  summary: 'An error is logged or overlooked, and the result that never came is used.',
  leavesAlone: 'A branch that returns, throws or exits',
  check: (source) =>
    [
      ...Array.from(flowOf(source).cfgs.values(), (cfg) => inCallback(source, cfg)),
      ...source.all<ts.AwaitExpression>(ts.SyntaxKind.AwaitExpression).flatMap((node) => afterCatchCall(source, node)),
      ...source.all<ts.TryStatement>(ts.SyntaxKind.TryStatement).flatMap((node) => [...afterCatchClause(source, node)]),
    ].filter((report) => report !== undefined),
});
