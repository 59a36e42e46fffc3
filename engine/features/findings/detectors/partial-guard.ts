import ts from 'typescript';
import { flowOf } from '../../../semantics/flow/build-cfg';
import { calledName, isCall, receiverOf, soleValue } from '../../../semantics/flow/expressions';
import type { AccessPath } from '../../../semantics/flow/access-paths';
import { findSinks } from '../../../semantics/flow/nullness';
import { dominates, type CfgNode } from '../../../semantics/flow/cfg';
import type { Source } from '../../../syntax/parse';
import { crashReport } from '../crash-reports';
import { defineDetector, quote, SCORE } from '../detector';

/** For `a.hasOwnProperty('b')` and `'b' in a`, the path `a.b`. */
function keyAskedFor(source: Source, { ast: node }: CfgNode): AccessPath | undefined {
  const inTest = ts.isBinaryExpression(node) && node.operatorToken.kind === ts.SyntaxKind.InKeyword;
  const own = isCall(node) && calledName(node) === 'hasOwnProperty';
  const key = inTest ? node.left : own ? node.arguments[0] : undefined;
  const holder = inTest ? node.right : own ? receiverOf(node) : undefined;
  return key && holder && ts.isStringLiteral(key)
    ? flowOf(source).paths.of(holder)?.children?.get(key.text)
    : undefined;
}

/** A caller or a call decides what it holds. */
function comesFromOutside({ root }: AccessPath): boolean {
  const value = soleValue(root.binding);
  return root.binding?.kind === 'parameter' || (!!value && ts.isAwaitExpression(value));
}

export const partialGuard = defineDetector({
  name: 'partial-guard',
  tier: 'lead',
  pattern: 'null_reference',
  summary: 'A guard rules out a missing key, or one of null and undefined, and lets the other through.',
  leavesAlone: 'A loose test',
  *check(source) {
    for (const { nodes: cfgNodes } of flowOf(source).cfgs.values()) {
      for (const test of cfgNodes) {
        if (test.kind !== 'test') continue;
        const half = test.nullness === 'not-undefined' || (test.nullness === 'not-null' && !source.typed);
        const path = half ? test.path : test.holds && !source.typed ? keyAskedFor(source, test) : undefined;
        if (!path?.dereferences || !comesFromOutside(path) || path.optionalAccesses) continue;
        if (path.tests?.some((other) => other.cfg === test.cfg && other.ast !== test.ast)) continue;
        const type = (path.root.binding?.declarations[0]?.parent as ts.ParameterDeclaration).type;
        // A type that says `?` or `undefined` has made the case for this very guard.
        if (
          source.typed &&
          (path.parent ||
            !type ||
            /undefined/.test(type.getText()) ||
            (type.parent as ts.ParameterDeclaration).questionToken)
        )
          continue;
        const missing = test.nullness === 'not-null' ? 'undefined' : 'null';
        const sinks = findSinks(source, test, path, missing);
        if (!sinks.dereference || !dominates(test, sinks.dereference.at, true)) continue;
        const because = `${quote(test.ast)} does not rule out that ${quote(sinks.dereference.at.ast)} is ${missing}`;
        const report = crashReport(source, sinks, {
          score: SCORE.weakLead,
          because,
          evidence: [[test.ast, 'the guard']],
        });
        if (report) yield report;
      }
    }
  },
});
