import ts from 'typescript';
import { flowOf } from '../../../semantics/flow/build-flow';
import { calledName, isCall, receiverOf, soleValue } from '../../../semantics/flow/expressions';
import type { Path } from '../../../semantics/flow/paths';
import { fateOf } from '../../../semantics/flow/presence';
import { dominates, type Step } from '../../../semantics/flow/steps';
import type { Source } from '../../../syntax/parse';
import { crashReport } from '../crash-reports';
import { quote, SCORE, type Report } from '../report';

/** For `a.hasOwnProperty('b')` and `'b' in a`, the path `a.b`. */
function keyAskedFor(source: Source, { node }: Step): Path | undefined {
  const inTest = ts.isBinaryExpression(node) && node.operatorToken.kind === ts.SyntaxKind.InKeyword;
  const own = isCall(node) && calledName(node) === 'hasOwnProperty';
  const key = inTest ? node.left : own ? node.arguments[0] : undefined;
  const holder = inTest ? node.right : own ? receiverOf(node) : undefined;
  return key && holder && ts.isStringLiteral(key)
    ? flowOf(source).paths.of(holder)?.children?.get(key.text)
    : undefined;
}

/** A caller or a call decides what it holds. */
function comesFromOutside({ root }: Path): boolean {
  const value = soleValue(root.binding);
  return root.binding?.kind === 'parameter' || (!!value && ts.isAwaitExpression(value));
}

export function* partialGuard(source: Source): Generator<Report> {
  for (const { steps } of flowOf(source).bodies.values()) {
    for (const test of steps) {
      if (test.kind !== 'test') continue;
      const half = test.presence === 'not-undefined' || (test.presence === 'not-null' && !source.typed);
      const path = half ? test.path : test.answer && !source.typed ? keyAskedFor(source, test) : undefined;
      if (!path?.uses || !comesFromOutside(path) || path.probes) continue;
      if (path.tests?.some((other) => other.body === test.body && other.node !== test.node)) continue;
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
      const missing = test.presence === 'not-null' ? 'undefined' : 'null';
      const fate = fateOf(source, test, path, missing);
      if (!fate.crash || !dominates(test, fate.crash.use, true)) continue;
      const because = `${quote(test.node)} does not rule out that ${quote(fate.crash.use.node)} is ${missing}`;
      const report = crashReport(source, fate, {
        score: SCORE.weakLead,
        because,
        evidence: [[test.node, 'the guard']],
      });
      if (report) yield report;
    }
  }
}
