import ts from 'typescript';
import { flowOf } from '../../../semantics/flow/build-cfg';
import { contains } from '../../../semantics/flow/expressions';
import type { AccessPath } from '../../../semantics/flow/access-paths';
import { findSinks } from '../../../semantics/flow/nullness';
import { isAsserted, isGuarded, outermostCallback } from '../../../semantics/flow/results';
import { admitsMissing, type CfgNode } from '../../../semantics/flow/cfg';
import { crashReport } from '../crash-reports';
import { defineDetector, POSSIBLY_NULL, quote, SCORE, type Report } from '../detector';

/** Where most of a file dereferences a member freely, the one test is the oddity. */
const MAX_UNCHECKED = 4;

/** `order.customer`, whichever variable `order` is. */
const keyOf = ({ parent, name }: AccessPath): string => `${parent?.name}.${name}`;

export const optionalElsewhere = defineDetector({
  name: 'optional-elsewhere',
  tier: 'lead',
  pattern: 'null_reference',
  typescriptCodes: POSSIBLY_NULL,
  summary: 'A member that the file treats as optional in one place is dereferenced unchecked in another.',
  leavesAlone: 'A member that was just set',
  *check(source) {
    const members = flowOf(source).paths.all.filter(
      ({ kind, parent, root }) => kind === 'member' && parent?.kind !== 'this' && root.kind !== 'global',
    );
    const admissions = new Map<string, CfgNode>();
    for (const path of members) {
      const admission = path.tests?.find((test) => admitsMissing(test) && !test.weak) ?? path.optionalAccesses?.[0];
      // A test that guards no dereference may be about a flag, or about empty text.
      if (admission && (path.dereferences || path.optionalAccesses)) admissions.set(keyOf(path), admission);
    }
    const reports = new Map<string, Report[]>();
    for (const path of admissions.size > 0 ? members : []) {
      const admission = path.dereferences && admissions.get(keyOf(path));
      if (!admission) continue;
      const seen = new Set<ts.Node>();
      for (const use of path.dereferences ?? []) {
        const region = outermostCallback(use.ast);
        if (seen.has(region)) continue;
        seen.add(region);
        if (contains(region, admission.ast) && admission.path === path) continue;
        if (
          (source.typed && !isAsserted(use.ast) && admission.kind === 'optional-access') ||
          isGuarded(source, path, use) ||
          !use.cfg.nodes[0]
        )
          continue;
        const sinks = findSinks(source, use.cfg.nodes[0], path);
        const because = `${quote(use.ast)} may be missing, as this file allows for elsewhere`;
        const report = crashReport(source, sinks, {
          score: SCORE.weakLead,
          because,
          evidence: [[admission.ast, 'it is treated as optional here']],
        });
        if (report && !reports.get(keyOf(path))?.push(report)) reports.set(keyOf(path), [report]);
      }
    }
    for (const list of reports.values()) if (list.length <= MAX_UNCHECKED) yield* list;
  },
});
