import ts from 'typescript';
import { flowOf } from '../../../semantics/flow/build-cfg';
import { constructOf } from '../../../semantics/flow/correlation';
import {
  calledName,
  contains,
  isCall,
  isCaught,
  isLogical,
  isTested,
  lastName,
  receiverOf,
} from '../../../semantics/flow/expressions';
import type { AccessPath } from '../../../semantics/flow/access-paths';
import { findSinks, type Sinks } from '../../../semantics/flow/nullness';
import { isAsserted, isGuarded } from '../../../semantics/flow/results';
import { admitsMissing, dominates, type CfgNode } from '../../../semantics/flow/cfg';
import { withWrappers } from '../../../syntax/nodes';
import type { Source } from '../../../syntax/parse';
import { ifCallee } from '../callee-claims';
import { crashReport, suitsPrimitive } from '../crash-reports';
import type { Condition } from '../claims';
import { defineDetector, POSSIBLY_NULL, quote, SCORE, type Report } from '../detector';

const ONLY_REPORTS =
  /^(?:log|warn|error|info|debug|trace|verbose|send|json|end|status|sendStatus|reject|resolve|next|done|cb|callback|alert|emit|set[A-Z]\w*)$/;

/** The call that ends the branch for a missing value, which may be one that never returns. */
function lastCallOfBranch(test: CfgNode): ts.CallExpression | undefined {
  const construct = constructOf(test.ast);
  if (!ts.isIfStatement(construct)) return undefined;
  const branch = [construct.thenStatement, construct.elseStatement].find(
    (node) => node && test.next && contains(node, firstActing(test).ast),
  );
  const last = branch && ts.isBlock(branch) ? branch.statements.at(-1) : branch;
  const expression = last && ts.isExpressionStatement(last) ? last.expression : undefined;
  const call = expression && ts.isAwaitExpression(expression) ? expression.expression : expression;
  return call && isCall(call) ? call : undefined;
}

function firstActing(test: CfgNode): CfgNode {
  let cfgNode = test;
  while (cfgNode.next && cfgNode.next.id > cfgNode.id && (cfgNode === test || cfgNode.kind === 'join'))
    cfgNode = cfgNode.next;
  return cfgNode;
}

/** The value is known to be there when it is tested, so the missing branch is dead. */
function isSettled(path: AccessPath, test: CfgNode): boolean {
  const sure = (cfgNode: CfgNode): boolean => cfgNode.id < test.id && dominates(cfgNode, test, true);
  const proof = [
    ...(path.dereferences ?? []),
    ...(path.tests ?? []).filter(({ nullness }) => nullness === 'present' || nullness?.startsWith('not-')),
  ].findLast(sure);
  return !!proof && !path.writes?.some(({ id }) => id > proof.id && id < test.id);
}

/** `a || {}` is written for one reason: so that a missing `a` does not throw. */
function standsInForMissing({ ast: { parent }, cfg }: CfgNode, use: CfgNode | undefined): boolean {
  // What is read from the stand-in may decide whether the use runs at all.
  const loop =
    use && ts.findAncestor(use.ast, (outer) => ts.isIterationStatement(outer, false) && contains(outer, parent));
  const decides = isTested(withWrappers(parent).parent) || use?.cfg !== cfg || !!loop;
  const fallback = isLogical(parent) && !decides ? parent.right : undefined;
  return (
    !!fallback &&
    ((ts.isObjectLiteralExpression(fallback) && fallback.properties.length === 0) ||
      (ts.isArrayLiteralExpression(fallback) && fallback.elements.length === 0))
  );
}

function scoreOf(path: AccessPath, test: CfgNode, { dereference }: Sinks): number {
  // Testing an error before reading its message is a habit, and says little.
  if (
    test.kind === 'optional-access' ||
    (test.weak && !standsInForMissing(test, dereference?.at)) ||
    (/^(?:e|err|error)$/.test(path.name) && test.nullness === 'falsy' && isLogical(test.ast.parent))
  )
    return SCORE.lead;
  const insideBranch = !!dereference && dominates(test, dereference.at);
  if (test.nullness === 'falsy' && dereference && !insideBranch) {
    const uses = path.dereferences?.filter(({ id, cfg }) => id > test.id && cfg === dereference.at.cfg) ?? [];
    // Empty text and zero fail the test too, and are safe to use.
    if (uses.every(({ ast: node }) => suitsPrimitive(node)))
      return isLogical(test.ast.parent) ? SCORE.lead : SCORE.weakLead;
  }
  if (dereference ? isAsserted(dereference.at.ast) : test.nullness === 'falsy' && !isLogical(test.ast.parent))
    return SCORE.strongLead;
  return path.parent && !insideBranch && path.kind !== 'member' ? SCORE.strongLead : SCORE.firm;
}

/** `const { a } = b?.c` and `[...b?.c]` throw in the very case that `?.` is there for. */
function* brokenChains(source: Source): Generator<Report> {
  for (const [value, use] of flowOf(source).consumers) {
    if (
      use.kind !== 'dereference' ||
      !(value.flags & ts.NodeFlags.OptionalChain) ||
      value.parent.flags & ts.NodeFlags.OptionalChain ||
      isAsserted(value)
    )
      continue;
    let link = value as ts.AccessExpression;
    while (!link.questionDotToken) link = link.expression as ts.AccessExpression;
    const holder = flowOf(source).paths.of(link.expression);
    if (
      isGuarded(source, use.path, use) ||
      holder?.tests?.some(({ id, weak }) => id < use.id && !weak) ||
      holder?.dereferences?.some((cfgNode) => dominates(cfgNode, use, true))
    )
      continue;
    const because = `${quote(value)} is undefined in the case that its \`?.\` allows for`;
    const report = crashReport(
      source,
      { dereference: { at: use, certain: !isCaught(value) } },
      { score: SCORE.strongLead, because },
    );
    if (report) yield report;
  }
}

export const checkThenUse = defineDetector({
  name: 'check-then-use',
  tier: 'firm',
  pattern: 'null_reference',
  typescriptCodes: POSSIBLY_NULL,
  summary: 'A test admits that a value may be missing, and it is then dereferenced anyway.',
  details: 'Examples are a guard with no `return`, and `(a || {}).b` beside `a.c`.',
  leavesAlone: 'A default; an assertion; a flag that holds the test',
  *check(source) {
    yield* brokenChains(source);
    for (const path of flowOf(source).paths.all) {
      if ((!path.tests && !path.optionalAccesses) || path.kind === 'global') continue;
      for (const test of [...(path.tests?.filter(admitsMissing) ?? []), ...(path.optionalAccesses ?? [])]) {
        const missing = test.nullness === 'null' || test.nullness === 'undefined' ? test.nullness : undefined;
        const sinks = findSinks(
          source,
          test,
          path,
          missing,
          path.kind === 'variable' && test.kind === 'test' && !test.weak,
        );
        const used = sinks.dereference?.at.ast ?? sinks.escape?.call.arguments[sinks.escape.index];
        if (!used || isSettled(path, test)) continue;
        let score = scoreOf(path, test, sinks);
        const when: Condition[] = [];
        const exit = test.kind === 'test' ? lastCallOfBranch(test) : undefined;
        if (exit && exit.end <= used.pos) {
          const receiver = receiverOf(exit);
          const harmless =
            ONLY_REPORTS.test(calledName(exit)) &&
            !(receiver?.kind === ts.SyntaxKind.ThisKeyword || /^(?:ctx|program)$/.test(lastName(receiver ?? exit)));
          const returns = ifCallee(source, exit, { kind: 'returns' });
          if (returns && !(harmless && receiver)) when.push(returns);
          else if (!harmless) score = Math.min(score, SCORE.lead);
        }
        const because = `${quote(used)} can be missing here, as an earlier ${test.kind === 'optional-access' ? '`?.`' : 'test'} admits`;
        const report = crashReport(source, sinks, {
          score,
          because,
          evidence: [[test.ast, 'it is treated as optional here']],
          when,
        });
        if (report) yield report;
      }
    }
  },
});
