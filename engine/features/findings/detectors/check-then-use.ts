import ts from 'typescript';
import type { AccessPath } from '../../../semantics/flow/access-paths';
import { nullnessOf } from '../../../semantics/flow/analysis';
import { flowOf } from '../../../semantics/flow/build-cfg';
import { admitsFalsy, admitsMissing, dominates, kindsOnBranch, type CfgNode } from '../../../semantics/flow/cfg';
import { contains, isAccess, isCall } from '../../../semantics/flow/expressions';
import { NULL, UNDEFINED } from '../../../semantics/flow/facts';
import { findSinks, type Sink, type Sinks } from '../../../semantics/flow/nullness';
import { isAsserted, isGuarded } from '../../../semantics/flow/results';
import { behaviourOf } from '../../../semantics/symbols/api';
import type { Source } from '../../../syntax/parse';
import { actionOn, crashReports, reportAt, suitsPrimitive, usedIn } from '../crash-reports';
import { defineDetector, POSSIBLY_NULL, quote, SCORE, type Report } from '../detector';
import { handlerOf, ifGivesNothing, isDeclaredPresent, soleWrite, storedCall } from '../guards';

/** The test is followed by a use that does without it, and nothing shows which of the two is right. */
function disagreement(source: Source, test: CfgNode, use: Sink): Report | undefined {
  const guard = test.kind === 'test' ? 'tested for being there' : 'read with `?.`';
  return reportAt(source, use, {
    at: use.at.ast,
    score: test.kind === 'test' && !test.weak ? SCORE.strongLead : SCORE.lead,
    tier: use.certain ? 'contradiction' : 'lead',
    reason: `${quote(use.at.ast)} is ${guard} earlier, and used here without that. Either the guard is redundant, or this use needs one too.`,
    evidence: [[test.ast, 'it is treated as optional here']],
  });
}

/** Both branches of the `if` use the value, so neither was written for the case that it is missing. */
function isUsedEitherWay({ parent }: ts.Statement, { dereferences = [] }: AccessPath): boolean {
  return (
    ts.isIfStatement(parent) &&
    [parent.thenStatement, parent.elseStatement].every(
      (branch) => branch && dereferences.some(({ ast }) => contains(branch, ast)),
    )
  );
}

/** As in `!list && list.length`, where the other operator was meant. */
function isOneCondition(test: CfgNode, used: ts.Node): boolean {
  const shared = ts.findAncestor(used, (node) => contains(node, test.ast));
  return !!shared && ts.isBinaryExpression(shared);
}

/** The reports that stand if something shows the value to be missing at times: its source, or a branch for that case. */
function failures(source: Source, test: CfgNode, path: AccessPath, sinks: Sinks, used: ts.Node): Report[] {
  const write = soleWrite(path, test);
  const call = storedCall(write);
  const { nullable, when: occasion } = call ? behaviourOf(source, call) : { nullable: undefined };
  const isInBranch = !!sinks.dereference && test.kind === 'test' && !test.weak && dominates(test, sinks.dereference.at);
  const handler = test.kind === 'test' && handlerOf(test);
  const evidence: Report['evidence'] = [
    [
      test.ast,
      handler || isInBranch ? 'this test finds it missing, and the code goes on' : 'it is treated as optional here',
    ],
  ];
  if (call)
    evidence.unshift([
      call,
      nullable && occasion
        ? `the value comes from here, and is ${nullable} when ${occasion}`
        : 'the value comes from here',
    ]);
  const cause = {
    score: SCORE.firm,
    because: `${quote(used)} can be missing here, as an earlier test admits`,
    evidence,
  };
  if (nullable && !isAsserted(call ?? used) && !test.weak && test.kind === 'test')
    return crashReports(source, sinks, cause);
  if (handler && isUsedEitherWay(handler, path)) return [];
  // Empty text and zero fail a test for truth too, and are safe to use.
  const mayBeMeant = !isInBranch || (!!call && !isOneCondition(test, used));
  const mayBeEmpty = admitsFalsy(test) && mayBeMeant && (!sinks.dereference || suitsPrimitive(used));
  if (!(handler || isInBranch) || mayBeEmpty || (isDeclaredPresent(source, path) && !isInBranch)) return [];
  const when = call && !isInBranch ? ifGivesNothing(source, call) : [];
  return when ? crashReports(source, sinks, { ...cause, when }) : [];
}

/** `const { a } = b?.c` and `[...b?.c]` throw in the very case that `?.` is there for. */
function* brokenChains(source: Source): Generator<Report> {
  const { consumers, paths } = flowOf(source);
  for (const [value, use] of consumers) {
    const endsChain = value.flags & ts.NodeFlags.OptionalChain && !(value.parent.flags & ts.NodeFlags.OptionalChain);
    if (use.kind !== 'dereference' || !endsChain || isAsserted(value)) continue;
    let link = value;
    while (
      (isAccess(link) || isCall(link) || ts.isNonNullExpression(link)) &&
      !('questionDotToken' in link && link.questionDotToken)
    )
      link = link.expression;
    if (!isAccess(link) && !isCall(link)) continue;
    const holder = paths.of(link.expression);
    const isTested = holder?.tests?.[0] && holder.tests[0].id < use.id && !holder.tests[0].weak;
    if (
      isTested ||
      isGuarded(source, use.path, use) ||
      (holder?.dereferences?.[0] && dominates(holder.dereferences[0], use, true))
    )
      continue;
    const reason = `${quote(value)} is undefined in the case that its \`?.\` allows for, which ${actionOn(use.ast)} does not. Either the \`?.\` is redundant, or this needs a default.`;
    yield { at: use.ast, score: SCORE.strongLead, tier: 'contradiction', reason };
  }
}

export const checkThenUse = defineDetector({
  name: 'check-then-use',
  tier: 'firm',
  pattern: 'null_reference',
  typescriptCodes: POSSIBLY_NULL,
  summary: 'A test admits that a value may be missing, and it is then dereferenced anyway.',
  details:
    'A failure where a branch for the missing value does not leave, or the value comes from a search. Otherwise, and where both branches use it alike, a contradiction.',
  leavesAlone: 'A default; an assertion; a flag that holds the test',
  *check(source) {
    yield* brokenChains(source);
    for (const test of nullnessOf(source).origins.keys()) {
      const { path, kind } = test;
      if (!path || !(kind === 'optional-access' || (kind === 'test' && admitsMissing(test)))) continue;
      const kinds = kindsOnBranch(test);
      const sinks = findSinks(
        source,
        test,
        path,
        kinds === NULL ? 'null' : kinds === UNDEFINED ? 'undefined' : undefined,
      );
      const used = usedIn(sinks);
      if (!used) continue;
      const reports = isAsserted(used) ? [] : failures(source, test, path, sinks, used);
      yield* reports;
      const report =
        reports.every(({ when }) => when?.length) && sinks.dereference && disagreement(source, test, sinks.dereference);
      if (report) yield report;
    }
  },
});
