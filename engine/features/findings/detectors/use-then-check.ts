import ts from 'typescript';
import { nullnessOf } from '../../../semantics/flow/analysis';
import { admitsFalsy, nodesBefore, type CfgNode } from '../../../semantics/flow/cfg';
import { isCaught } from '../../../semantics/flow/expressions';
import { mayBeKnown } from '../../../semantics/flow/results';
import { behaviourOf } from '../../../semantics/symbols/api';
import type { Source } from '../../../syntax/parse';
import { actionOn, suitsPrimitive } from '../crash-reports';
import { defineDetector, POSSIBLY_NULL, quote, SCORE, type Report } from '../detector';
import { handlerOf, ifGivesNothing, soleWrite, storedCall } from '../guards';

/** A result is fetched, used, and only then given a branch for the case that there is none. */
function failure(source: Source, test: CfgNode, use: CfgNode): Report | undefined {
  const write = test.path && soleWrite(test.path, use);
  const call = storedCall(write);
  if (!call || !write?.value || isCaught(use.ast)) return undefined;
  const isNullable = !!behaviourOf(source, call).nullable;
  if (!isNullable && !(handlerOf(test) && ts.isAwaitExpression(write.value))) return undefined;
  if (isNullable && mayBeKnown(source, call, write)) return undefined;
  const when = ifGivesNothing(source, call);
  if (!when) return undefined;
  return {
    at: use.ast,
    score: SCORE.firm,
    reason: `${quote(use.ast)} is tested for being there only after this. When ${quote(call)} gives nothing, ${actionOn(use.ast)} throws a TypeError first.`,
    evidence: [
      [call, 'the value comes from here'],
      [test.ast, 'the case that it is missing is handled here, too late'],
    ],
    when,
  };
}

export const useThenCheck = defineDetector({
  name: 'use-then-check',
  tier: 'firm',
  pattern: 'null_reference',
  typescriptCodes: POSSIBLY_NULL,
  summary: 'A value is dereferenced, and only later tested for being there.',
  details: 'A failure where the value is the result of a search or a request. Otherwise a contradiction.',
  leavesAlone: 'A write or `await` between them; a lone `?.`',
  *check(source) {
    for (const [test, use] of nullnessOf(source).lateTests) {
      const { path } = test;
      if (test.weak || !path || path.kind === 'call' || path.kind === 'global' || use.cfg !== test.cfg) continue;
      // A test before the use is the business of check-then-use.
      if (nodesBefore(path.tests, use, 1)[0]?.cfg === use.cfg) continue;
      // A test for truth may be about empty text, which is safe to use.
      const mayBeEmpty = admitsFalsy(test) && suitsPrimitive(use.ast);
      const report = mayBeEmpty ? undefined : failure(source, test, use);
      if (report) yield report;
      if (mayBeEmpty && !handlerOf(test)) continue;
      yield {
        at: use.ast,
        score: mayBeEmpty ? SCORE.weakLead : SCORE.strongLead,
        tier: mayBeEmpty ? 'lead' : 'contradiction',
        reason: `${quote(use.ast)} is used here, and tested for being there only later. Either that test is redundant, or it belongs before this use.`,
        evidence: [[test.ast, 'the test comes here']],
      };
    }
  },
});
