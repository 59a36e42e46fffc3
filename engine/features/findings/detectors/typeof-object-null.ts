import ts from 'typescript';
import type { AccessPath } from '../../../semantics/flow/access-paths';
import { nullnessOf } from '../../../semantics/flow/analysis';
import { dominates, indexAfter, kindsOnBranch, type CfgNode } from '../../../semantics/flow/cfg';
import { constructOf } from '../../../semantics/flow/correlation';
import { contains } from '../../../semantics/flow/expressions';
import { NULL, TRUTHY } from '../../../semantics/flow/facts';
import { findSinks } from '../../../semantics/flow/nullness';
import { apiOf, behaviourOf } from '../../../semantics/symbols/api';
import type { Source } from '../../../syntax/parse';
import { crashReports } from '../crash-reports';
import { defineDetector, POSSIBLY_NULL, quote, SCORE, type Report } from '../detector';
import { isDeclaredPresent, soleWrite, storedCall } from '../guards';

/** The place that shows that the value can be null: the JSON that it was parsed from, or a later test for null. */
function proofOfNull(source: Source, test: CfgNode, path: AccessPath, use: CfgNode): [ts.Node, string] | undefined {
  const call = storedCall(soleWrite(path.root, test));
  if (call && behaviourOf(source, call).json) return [call, 'the value is parsed here, and JSON has null'];
  const subject = test.predicate?.subject;
  if (subject && apiOf(source, subject)?.behaviour.json)
    return [subject, 'the client sends this as JSON, which has null'];
  const late = path.writes ? undefined : path.tests?.[indexAfter(path.tests, use.id)];
  return late?.cfg === test.cfg && late.predicate?.ifHolds === NULL
    ? [late.ast, 'null is expected here, too late']
    : undefined;
}

/** What is no object is refused by a `throw`, so null only changes the error that callers must already expect. */
function throwsAnyway(test: CfgNode, use: CfgNode): boolean {
  const choice = constructOf(test.ast);
  const branches = ts.isIfStatement(choice) ? [choice.thenStatement, choice.elseStatement] : [];
  return branches.some((branch) => {
    const last = branch && ts.isBlock(branch) ? branch.statements.at(-1) : branch;
    return !!last && ts.isThrowStatement(last) && !contains(last, use.ast);
  });
}

export const typeofObjectNull = defineDetector({
  name: 'typeof-object-null',
  tier: 'firm',
  pattern: 'null_reference',
  typescriptCodes: POSSIBLY_NULL,
  summary: 'A test for typeof "object" lets null through to a dereference.',
  details: 'Firm for JSON, and where a later test expects null, unless what fails the test throws too.',
  leavesAlone: 'A type or an earlier test that excludes null',
  *check(source) {
    for (const test of nullnessOf(source).origins.keys()) {
      const { path } = test;
      if (!path || kindsOnBranch(test) !== (NULL | TRUTHY)) continue;
      const { dereference } = findSinks(source, test, path, 'null');
      if (!dereference || !dominates(test, dereference.at, true)) continue;
      const proof = proofOfNull(source, test, path, dereference.at);
      const isParameter = path.binding?.kind === 'parameter';
      // The compiler knows that `typeof null` is "object", so it has refused this unless the type is vague.
      if (!proof && source.typed && (!isParameter || isDeclaredPresent(source, path, 'null'))) continue;
      const evidence: Report['evidence'] = [[test.ast, 'null passes this test']];
      yield* crashReports(
        source,
        { dereference },
        {
          score: proof && !throwsAnyway(test, dereference.at) ? SCORE.firm : SCORE.strongLead,
          because: `${quote(dereference.at.ast)} can be null here, as \`typeof null\` is "object"`,
          evidence: proof ? [proof, ...evidence] : evidence,
        },
      );
    }
  },
});
