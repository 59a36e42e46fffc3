import ts from 'typescript';
import { flowOf } from '../../../semantics/flow/build-flow';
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
import type { Path } from '../../../semantics/flow/paths';
import { fateOf, type Fate } from '../../../semantics/flow/presence';
import { isAsserted, isVouchedFor } from '../../../semantics/flow/results';
import { admitsMissing, dominates, type Step } from '../../../semantics/flow/steps';
import { withWrappers } from '../../../syntax/nodes';
import type { Source } from '../../../syntax/parse';
import { ifCallee } from '../callee-claims';
import { crashReport, suitsPrimitive } from '../crash-reports';
import type { Condition } from '../inspection';
import { quote, SCORE, type Report } from '../report';

const ONLY_REPORTS =
  /^(?:log|warn|error|info|debug|trace|verbose|send|json|end|status|sendStatus|reject|resolve|next|done|cb|callback|alert|emit|set[A-Z]\w*)$/;

/** The call that ends the branch for a missing value, which may be one that never returns. */
function lastCallOfBranch(test: Step): ts.CallExpression | undefined {
  const construct = constructOf(test.node);
  if (!ts.isIfStatement(construct)) return undefined;
  const branch = [construct.thenStatement, construct.elseStatement].find(
    (node) => node && test.next && contains(node, firstActing(test).node),
  );
  const last = branch && ts.isBlock(branch) ? branch.statements.at(-1) : branch;
  const expression = last && ts.isExpressionStatement(last) ? last.expression : undefined;
  const call = expression && ts.isAwaitExpression(expression) ? expression.expression : expression;
  return call && isCall(call) ? call : undefined;
}

function firstActing(test: Step): Step {
  let step = test;
  while (step.next && step.next.id > step.id && (step === test || step.kind === 'join')) step = step.next;
  return step;
}

/** The value is known to be there when it is tested, so the missing branch is dead. */
function isSettled(path: Path, test: Step): boolean {
  const sure = (step: Step): boolean => step.id < test.id && dominates(step, test, true);
  const proof = [
    ...(path.uses ?? []),
    ...(path.tests ?? []).filter(({ presence }) => presence === 'present' || presence?.startsWith('not-')),
  ].findLast(sure);
  return !!proof && !path.writes?.some(({ id }) => id > proof.id && id < test.id);
}

/** `a || {}` is written for one reason: so that a missing `a` does not throw. */
function standsInForMissing({ node: { parent }, body }: Step, use: Step | undefined): boolean {
  // What is read from the stand-in may decide whether the use runs at all.
  const loop =
    use && ts.findAncestor(use.node, (outer) => ts.isIterationStatement(outer, false) && contains(outer, parent));
  const decides = isTested(withWrappers(parent).parent) || use?.body !== body || !!loop;
  const fallback = isLogical(parent) && !decides ? parent.right : undefined;
  return (
    !!fallback &&
    ((ts.isObjectLiteralExpression(fallback) && fallback.properties.length === 0) ||
      (ts.isArrayLiteralExpression(fallback) && fallback.elements.length === 0))
  );
}

function scoreOf(path: Path, test: Step, { crash }: Fate): number {
  // Testing an error before reading its message is a habit, and says little.
  if (
    test.kind === 'probe' ||
    (test.weak && !standsInForMissing(test, crash?.use)) ||
    (/^(?:e|err|error)$/.test(path.name) && test.presence === 'falsy' && isLogical(test.node.parent))
  )
    return SCORE.lead;
  const insideBranch = !!crash && dominates(test, crash.use);
  if (test.presence === 'falsy' && crash && !insideBranch) {
    const uses = path.uses?.filter(({ id, body }) => id > test.id && body === crash.use.body) ?? [];
    // Empty text and zero fail the test too, and are safe to use.
    if (uses.every(({ node }) => suitsPrimitive(node)))
      return isLogical(test.node.parent) ? SCORE.lead : SCORE.weakLead;
  }
  if (crash ? isAsserted(crash.use.node) : test.presence === 'falsy' && !isLogical(test.node.parent))
    return SCORE.strongLead;
  return path.parent && !insideBranch && path.kind !== 'member' ? SCORE.strongLead : SCORE.firm;
}

/** `const { a } = b?.c` and `[...b?.c]` throw in the very case that `?.` is there for. */
function* brokenChains(source: Source): Generator<Report> {
  for (const [value, use] of flowOf(source).takers) {
    if (
      use.kind !== 'use' ||
      !(value.flags & ts.NodeFlags.OptionalChain) ||
      value.parent.flags & ts.NodeFlags.OptionalChain ||
      isAsserted(value)
    )
      continue;
    let link = value as ts.AccessExpression;
    while (!link.questionDotToken) link = link.expression as ts.AccessExpression;
    const holder = flowOf(source).paths.of(link.expression);
    if (
      isVouchedFor(source, use.path, use) ||
      holder?.tests?.some(({ id, weak }) => id < use.id && !weak) ||
      holder?.uses?.some((step) => dominates(step, use, true))
    )
      continue;
    const because = `${quote(value)} is undefined in the case that its \`?.\` allows for`;
    const report = crashReport(
      source,
      { crash: { use, certain: !isCaught(value) } },
      { score: SCORE.strongLead, because },
    );
    if (report) yield report;
  }
}

export function* checkThenUse(source: Source): Generator<Report> {
  yield* brokenChains(source);
  for (const path of flowOf(source).paths.all) {
    if ((!path.tests && !path.probes) || path.kind === 'global') continue;
    for (const test of [...(path.tests?.filter(admitsMissing) ?? []), ...(path.probes ?? [])]) {
      const missing = test.presence === 'null' || test.presence === 'undefined' ? test.presence : undefined;
      const fate = fateOf(source, test, path, missing, path.kind === 'variable' && test.kind === 'test' && !test.weak);
      const used = fate.crash?.use.node ?? fate.handover?.call.arguments[fate.handover.index];
      if (!used || isSettled(path, test)) continue;
      let score = scoreOf(path, test, fate);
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
      const because = `${quote(used)} can be missing here, as an earlier ${test.kind === 'probe' ? '`?.`' : 'test'} admits`;
      const report = crashReport(source, fate, {
        score,
        because,
        evidence: [[test.node, 'it is treated as optional here']],
        when,
      });
      if (report) yield report;
    }
  }
}
