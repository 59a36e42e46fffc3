import ts from 'typescript';
import { flowOf } from '../../../semantics/flow/build-cfg';
import { constructOf } from '../../../semantics/flow/correlation';
import { calledName, isCall, seenThrough } from '../../../semantics/flow/expressions';
import type { AccessPath } from '../../../semantics/flow/access-paths';
import { findSinks } from '../../../semantics/flow/nullness';
import { dominates, type CfgNode } from '../../../semantics/flow/cfg';
import type { Source } from '../../../syntax/parse';
import { crashReport } from '../crash-reports';
import { defineDetector, POSSIBLY_NULL, quote, SCORE, type Report } from '../detector';

/** A written type that has no room for null. */
function excludesNull(source: Source, path: AccessPath): boolean {
  const type = (path.root.binding?.declarations[0]?.parent as ts.ParameterDeclaration | undefined)?.type;
  return source.typed && !/\b(?:any|unknown|null)\b/.test(type?.getText(source.tree) ?? '');
}

function isParsedJson(source: Source, { root }: AccessPath): boolean {
  const [declared] = root.binding?.declarations ?? [];
  const value = declared && seenThrough(source, declared);
  return !!value && isCall(value) && calledName(value) === 'parse' && value.getText(source.tree).startsWith('JSON.');
}

/** The test is there to refuse a bad request, so null is input that it was meant to stop. One that throws loses little. */
function validates({ ast: node }: CfgNode): boolean {
  const construct = constructOf(node);
  const rejects = ts.isIfStatement(construct) && /^\{?\s*.*\.status\(4/.test(construct.thenStatement.getText());
  return rejects && node.getText().includes('!=');
}

export const typeofObjectNull = defineDetector({
  name: 'typeof-object-null',
  tier: 'firm',
  pattern: 'null_reference',
  typescriptCodes: POSSIBLY_NULL,
  summary: 'A test for typeof "object" lets null through to a dereference.',
  details: 'Firm for parsed JSON and request validation.',
  leavesAlone: 'A type or an earlier test that excludes null',
  *check(source) {
    for (const path of flowOf(source).paths.all) {
      for (const test of path.kind !== 'global' ? (path.tests ?? []) : []) {
        if (test.nullness !== 'object') continue;
        const sinks = findSinks(source, test, path, 'null');
        const use = sinks.dereference?.at;
        if (use && !dominates(test, use, true)) continue;
        const asksNull = (cfgNode: CfgNode): boolean => /^(?:truthy|null|nullish|there)$/.test(cfgNode.predicate);
        const before = (cfgNode: CfgNode): boolean =>
          cfgNode.id < test.id && (cfgNode.cfg === test.cfg || dominates(cfgNode, test, true));
        if (
          path.tests?.some((cfgNode) => asksNull(cfgNode) && before(cfgNode)) ||
          path.dereferences?.some((cfgNode) => dominates(cfgNode, test, true))
        )
          continue;
        const parsed = isParsedJson(source, path);
        if (!parsed && excludesNull(source, path)) continue;
        if (!use) {
          const excluded =
            path.tests?.some((cfgNode) => asksNull(cfgNode) && cfgNode.cfg === test.cfg) || path.optionalAccesses;
          if (
            excluded ||
            source.typed ||
            path.root.binding?.kind !== 'parameter' ||
            !ts.isIfStatement(constructOf(test.ast))
          )
            continue;
          yield {
            at: test.ast,
            score: SCORE.weakLead,
            reason: `${quote(test.ast)} takes null for an object, and nothing here rules null out.`,
          };
          continue;
        }
        const late = path.tests?.find(
          (cfgNode) => cfgNode.nullness === 'null' && cfgNode.cfg === test.cfg && cfgNode.id > use.id && !path.writes,
        );
        const evidence: Report['evidence'] = [[test.ast, 'null passes this test']];
        if (late) evidence.push([late.ast, 'null is expected here, too late']);
        const because = `${quote(use.ast)} can be null here, as \`typeof null\` is "object"`;
        const report = crashReport(source, sinks, {
          score: parsed || late || validates(test) ? SCORE.firm : SCORE.strongLead,
          because,
          evidence,
        });
        if (report) yield report;
      }
    }
  },
});
