import ts from 'typescript';
import type { AccessPath } from '../../../semantics/flow/access-paths';
import { nullnessOf } from '../../../semantics/flow/analysis';
import { dominates, kindsOnBranch } from '../../../semantics/flow/cfg';
import { soleValue } from '../../../semantics/flow/expressions';
import { ANY, NULL, UNDEFINED } from '../../../semantics/flow/facts';
import { findSinks } from '../../../semantics/flow/nullness';
import { crashReports } from '../crash-reports';
import { defineDetector, quote, SCORE } from '../detector';

/** A caller or a request decides what it holds. */
function comesFromOutside({ root }: AccessPath): boolean {
  const value = soleValue(root.binding);
  return root.binding?.kind === 'parameter' || (!!value && ts.isAwaitExpression(value));
}

export const partialGuard = defineDetector({
  name: 'partial-guard',
  tier: 'lead',
  pattern: 'null_reference',
  summary: 'A guard rules out one of null and undefined, and lets the other through.',
  leavesAlone: 'A loose test; TypeScript, whose types say which of the two to expect',
  *check(source) {
    if (source.typed) return;
    for (const test of nullnessOf(source).origins.keys()) {
      const { path } = test;
      const excluded = ANY & ~kindsOnBranch(test);
      if (!path || (excluded !== NULL && excluded !== UNDEFINED) || test.predicate?.key || !comesFromOutside(path))
        continue;
      const missing = excluded === NULL ? 'undefined' : 'null';
      const { dereference } = findSinks(source, test, path, missing);
      if (!dereference || !dominates(test, dereference.at, true)) continue;
      const because = `${quote(test.ast)} does not rule out that ${quote(dereference.at.ast)} is ${missing}`;
      yield* crashReports(
        source,
        { dereference },
        { score: SCORE.weakLead, because, evidence: [[test.ast, 'the guard']] },
      );
    }
  },
});
