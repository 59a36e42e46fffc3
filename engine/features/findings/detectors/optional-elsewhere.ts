import ts from 'typescript';
import { flowOf } from '../../../semantics/flow/build-flow';
import { contains } from '../../../semantics/flow/expressions';
import type { Path } from '../../../semantics/flow/paths';
import { fateOf } from '../../../semantics/flow/presence';
import { isAsserted, isVouchedFor, outermostCallback } from '../../../semantics/flow/results';
import { admitsMissing, type Step } from '../../../semantics/flow/steps';
import type { Source } from '../../../syntax/parse';
import { crashReport } from '../crash-reports';
import { quote, SCORE, type Report } from '../report';

/** Where most of a file dereferences a member freely, the one test is the oddity. */
const MAX_UNCHECKED = 4;

/** `order.customer`, whichever variable `order` is. */
const keyOf = ({ parent, name }: Path): string => `${parent?.name}.${name}`;

export function* optionalElsewhere(source: Source): Generator<Report> {
  const members = flowOf(source).paths.all.filter(
    ({ kind, parent, root }) => kind === 'member' && parent?.kind !== 'this' && root.kind !== 'global',
  );
  const admissions = new Map<string, Step>();
  for (const path of members) {
    const admission = path.tests?.find((test) => admitsMissing(test) && !test.weak) ?? path.probes?.[0];
    // A test that guards no dereference may be about a flag, or about empty text.
    if (admission && (path.uses || path.probes)) admissions.set(keyOf(path), admission);
  }
  const reports = new Map<string, Report[]>();
  for (const path of admissions.size > 0 ? members : []) {
    const admission = path.uses && admissions.get(keyOf(path));
    if (!admission) continue;
    const seen = new Set<ts.Node>();
    for (const use of path.uses ?? []) {
      const region = outermostCallback(use.node);
      if (seen.has(region)) continue;
      seen.add(region);
      if (contains(region, admission.node) && admission.path === path) continue;
      if (
        (source.typed && !isAsserted(use.node) && admission.kind === 'probe') ||
        isVouchedFor(source, path, use) ||
        !use.body.steps[0]
      )
        continue;
      const fate = fateOf(source, use.body.steps[0], path);
      const because = `${quote(use.node)} may be missing, as this file allows for elsewhere`;
      const report = crashReport(source, fate, {
        score: SCORE.weakLead,
        because,
        evidence: [[admission.node, 'it is treated as optional here']],
      });
      if (report && !reports.get(keyOf(path))?.push(report)) reports.set(keyOf(path), [report]);
    }
  }
  for (const list of reports.values()) if (list.length <= MAX_UNCHECKED) yield* list;
}
