import ts from 'typescript';
import { flowOf } from '../../../semantics/flow/build-cfg';
import { calledName, callsNamed, contains, isCall, nullishName } from '../../../semantics/flow/expressions';
import { findSinks } from '../../../semantics/flow/nullness';
import { sinksOfResult } from '../../../semantics/flow/results';
import type { Cfg } from '../../../semantics/flow/cfg';
import { callTaking, isFunction, unwrap } from '../../../syntax/nodes';
import type { Source } from '../../../syntax/parse';
import { crashReport, subjectOf } from '../crash-reports';
import { defineDetector, quote, SCORE, type Report } from '../detector';

const LOGS =
  /^(?:log|warn|error|info|debug|reject|alert|captureException|set[A-Z]\w*|callback|cb|done|next|send|json)$/;

/** It only tells someone, so the code certainly goes on after it. */
function onlyReports(node: ts.Node): boolean {
  if (ts.isBlock(node)) return node.statements.every(onlyReports);
  const call = ts.isExpressionStatement(node) ? node.expression : node;
  return isCall(call) && LOGS.test(calledName(call));
}

/** `(error, result) => …` gets no result when it gets an error. */
function inCallback(source: Source, { ast: fn, nodes: cfgNodes }: Cfg): Report | undefined {
  const [error, result] = isFunction(fn) && callTaking(fn) ? fn.parameters.map(({ name }) => name) : [];
  if (!error || !result || !ts.isIdentifier(error) || !ts.isIdentifier(result) || !/^err(?:or)?$/.test(error.text))
    return undefined;
  // These come with the error: Express's error handlers, `exec`'s output.
  if (/^(?:_?req|request|stdout|next)$/.test(result.text)) return undefined;
  const { paths } = flowOf(source);
  const failure = paths.ofName(error);
  const failed = failure.tests?.find(({ nullness, cfg }) => nullness === 'present' && cfg.ast === fn);
  const origin = failure.binding?.references.length === 0 ? cfgNodes[0] : failed;
  const sinks = origin && !failure.writes ? findSinks(source, origin, paths.ofName(result)) : {};
  const branch = failed && ts.isIfStatement(failed.ast.parent) ? failed.ast.parent.thenStatement : undefined;
  const because = `${quote(result)} is missing when ${quote(error)} is set, ${failed ? 'as the branch for the error does not return' : 'which nothing checks'}`;
  const score = branch && onlyReports(branch) ? SCORE.firm : SCORE.lead;
  return crashReport(source, sinks, { score, because, evidence: [[failed?.ast ?? error, 'the error']] });
}

/** `await load().catch(log)` is undefined after a failure. */
function afterCatchCall(source: Source, call: ts.CallExpression): Report | undefined {
  const handler = call.arguments[0] && unwrap(call.arguments[0]);
  if (!handler || !ts.isAwaitExpression(call.parent)) return undefined;
  const body = isFunction(handler) ? handler.body : undefined;
  const empty = body
    ? (ts.isBlock(body) || /^console\./.test(body.getText())) && onlyReports(body)
    : handler.getText().startsWith('console.');
  if (!empty && !(body && !ts.isBlock(body) && nullishName(body))) return undefined;
  const sinks = sinksOfResult(source, call);
  const because = `${subjectOf(sinks, call)} is missing after a failure, as the handler gives no value`;
  return crashReport(source, sinks, {
    score: SCORE.firm,
    because,
    evidence: [[handler, 'the failure is swallowed here']],
  });
}

/** `let a; try { a = … } catch { log() }`, and then a use of `a`. */
function* afterCatchClause(source: Source, { tryBlock, catchClause }: ts.TryStatement): Generator<Report> {
  if (!catchClause || !onlyReports(catchClause.block)) return;
  const { paths } = flowOf(source);
  for (const statement of tryBlock.statements) {
    const target =
      ts.isExpressionStatement(statement) && ts.isBinaryExpression(statement.expression)
        ? statement.expression.left
        : undefined;
    const path = target && ts.isIdentifier(target) ? paths.ofName(target) : undefined;
    const [declared, ...assigned] = path?.writes ?? [];
    const declaration = declared?.ast.parent;
    if (
      !path ||
      !declared ||
      !declaration ||
      !ts.isVariableDeclaration(declaration) ||
      assigned.some(({ ast: node }) => !contains(tryBlock, node))
    )
      continue;
    if (declaration.initializer && !nullishName(declaration.initializer)) continue;
    const sinks = findSinks(source, declared, path);
    if (!sinks.dereference || sinks.dereference.at.ast.pos < catchClause.end) continue;
    const because = `\`${path.name}\` is never set if the \`try\` fails, as the \`catch\` carries on`;
    const report = crashReport(source, sinks, {
      score: SCORE.firm,
      because,
      evidence: [[catchClause, 'the failure is swallowed here']],
    });
    if (report) yield report;
  }
}

export const ignoredError = defineDetector({
  name: 'ignored-error',
  tier: 'firm',
  pattern: 'null_reference',
  summary: 'An error is logged or overlooked, and the result that never came is used.',
  leavesAlone: 'A branch that returns, throws or exits',
  *check(source) {
    const reports = [
      ...Array.from(flowOf(source).cfgs.values(), (cfg) => inCallback(source, cfg)),
      ...callsNamed(source, 'catch').map((call) => afterCatchCall(source, call)),
    ];
    yield* reports.filter((report) => report !== undefined);
    for (const statement of source.all<ts.TryStatement>(ts.SyntaxKind.TryStatement))
      yield* afterCatchClause(source, statement);
  },
});
