import ts from 'typescript';
import { flowOf } from '../../../semantics/flow/build-flow';
import { constructOf } from '../../../semantics/flow/correlation';
import { calledName, isCall, seenThrough } from '../../../semantics/flow/expressions';
import type { Path } from '../../../semantics/flow/paths';
import { fateOf } from '../../../semantics/flow/presence';
import { dominates, type Step } from '../../../semantics/flow/steps';
import type { Source } from '../../../syntax/parse';
import { crashReport } from '../crash-reports';
import { quote, SCORE, type Report } from '../report';

/** A written type that has no room for null. */
function excludesNull(source: Source, path: Path): boolean {
  const type = (path.root.binding?.declarations[0]?.parent as ts.ParameterDeclaration | undefined)?.type;
  return source.typed && !/\b(?:any|unknown|null)\b/.test(type?.getText(source.tree) ?? '');
}

function isParsedJson(source: Source, { root }: Path): boolean {
  const [declared] = root.binding?.declarations ?? [];
  const value = declared && seenThrough(source, declared);
  return !!value && isCall(value) && calledName(value) === 'parse' && value.getText(source.tree).startsWith('JSON.');
}

/** The test is there to refuse a bad request, so null is input that it was meant to stop. One that throws loses little. */
function validates({ node }: Step): boolean {
  const construct = constructOf(node);
  const rejects = ts.isIfStatement(construct) && /^\{?\s*.*\.status\(4/.test(construct.thenStatement.getText());
  return rejects && node.getText().includes('!=');
}

export function* typeofObjectNull(source: Source): Generator<Report> {
  for (const path of flowOf(source).paths.all) {
    for (const test of path.kind !== 'global' ? (path.tests ?? []) : []) {
      if (test.presence !== 'object') continue;
      const fate = fateOf(source, test, path, 'null');
      const use = fate.crash?.use;
      if (use && !dominates(test, use, true)) continue;
      const asksNull = (step: Step): boolean => /^(?:truthy|null|nullish|there)$/.test(step.question);
      const before = (step: Step): boolean =>
        step.id < test.id && (step.body === test.body || dominates(step, test, true));
      if (
        path.tests?.some((step) => asksNull(step) && before(step)) ||
        path.uses?.some((step) => dominates(step, test, true))
      )
        continue;
      const parsed = isParsedJson(source, path);
      if (!parsed && excludesNull(source, path)) continue;
      if (!use) {
        const excluded = path.tests?.some((step) => asksNull(step) && step.body === test.body) || path.probes;
        if (
          excluded ||
          source.typed ||
          path.root.binding?.kind !== 'parameter' ||
          !ts.isIfStatement(constructOf(test.node))
        )
          continue;
        yield {
          at: test.node,
          score: SCORE.weakLead,
          reason: `${quote(test.node)} takes null for an object, and nothing here rules null out.`,
        };
        continue;
      }
      const late = path.tests?.find(
        (step) => step.presence === 'null' && step.body === test.body && step.id > use.id && !path.writes,
      );
      const evidence: Report['evidence'] = [[test.node, 'null passes this test']];
      if (late) evidence.push([late.node, 'null is expected here, too late']);
      const because = `${quote(use.node)} can be null here, as \`typeof null\` is "object"`;
      const report = crashReport(source, fate, {
        score: parsed || late || validates(test) ? SCORE.firm : SCORE.strongLead,
        because,
        evidence,
      });
      if (report) yield report;
    }
  }
}
