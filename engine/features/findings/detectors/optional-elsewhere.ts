import type ts from 'typescript';
import { append } from '../../../base/multimap';
import type { AccessPath } from '../../../semantics/flow/access-paths';
import { flowOf } from '../../../semantics/flow/build-cfg';
import { admitsMissing, type CfgNode } from '../../../semantics/flow/cfg';
import { contains } from '../../../semantics/flow/expressions';
import { isAsserted, outermostCallback, sinksOfResult } from '../../../semantics/flow/results';
import { crashReports } from '../crash-reports';
import { defineDetector, POSSIBLY_NULL, quote, SCORE, type Report } from '../detector';
import { isVouchedFor } from '../library-values';

/** Where most of a file dereferences a member freely, the one test is the oddity. */
const MAX_UNCHECKED = 3;

/** `order.customer`, whichever variable `order` is. Variables of one name are a guess at one type, which is enough for a lead. */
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
    const byKey = new Map<string, Report[]>();
    for (const path of admissions.size > 0 ? members : []) {
      const admission = path.dereferences && admissions.get(keyOf(path));
      if (!admission) continue;
      const seen = new Set<ts.Node>();
      for (const { ast } of path.dereferences ?? []) {
        const region = outermostCallback(ast);
        if (seen.has(region) || (contains(region, admission.ast) && admission.path === path)) continue;
        seen.add(region);
        // The compiler accepts the use, so the `?.` is a habit.
        if (source.typed && !isAsserted(ast) && admission.kind === 'optional-access') continue;
        const sinks = sinksOfResult(source, ast as ts.Expression);
        if (!sinks.dereference || (!isAsserted(ast) && isVouchedFor(source, ast, sinks))) continue;
        const because = `${quote(ast)} may be missing, as this file allows for elsewhere`;
        const evidence: Report['evidence'] = [[admission.ast, 'it is treated as optional here']];
        for (const report of crashReports(source, sinks, { score: SCORE.weakLead, because, evidence }))
          append(byKey, keyOf(path), report);
      }
    }
    for (const list of byKey.values()) if (list.length <= MAX_UNCHECKED) yield* list;
  },
});
