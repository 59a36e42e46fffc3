import ts from 'typescript';
import { isCaught, nullishName } from '../../../semantics/flow/expressions';
import { outcomes } from '../../../semantics/flow/origins';
import { isAsserted, isGuarded, nodeOfCall } from '../../../semantics/flow/results';
import { flowOf } from '../../../semantics/flow/build-cfg';
import { unwrap } from '../../../syntax/nodes';
import { ifCallee } from '../callee-claims';
import { defineDetector, quote, SCORE } from '../detector';

/** How an argument shows that it can be nothing, and how sure that is. */
function emptiness(argument: ts.Expression): [clause: string, score: number] | undefined {
  const name = nullishName(argument);
  if (name) return [`is given ${name}`, SCORE.certain];
  const chosen = outcomes(argument).map(nullishName).find(Boolean);
  if (chosen) return [`is given ${quote(argument)}, which can be ${chosen}`, SCORE.firm];
  return argument.flags & ts.NodeFlags.OptionalChain
    ? [`is given ${quote(argument)}, which can be undefined`, SCORE.lead]
    : undefined;
}

export const nullableArgument = defineDetector({
  name: 'nullable-argument',
  tier: 'firm',
  pattern: 'null_reference',
  typescriptCodes: [2345],
  summary: 'Null or undefined is passed to a function that dereferences it, or hands it to one that does.',
  leavesAlone: 'A default; a use in another mode only',
  *check(source) {
    for (const call of source.all<ts.CallExpression>(ts.SyntaxKind.CallExpression)) {
      for (const [index, at] of call.arguments.entries()) {
        if (ts.isSpreadElement(at)) break;
        const found = emptiness(unwrap(at));
        const condition = found && !isAsserted(unwrap(at)) && ifCallee(source, call, { kind: 'dereferences', index });
        const node = condition && nodeOfCall(source, call);
        if (!found || !condition || !node || !node.reachable) continue;
        if (!nullishName(at) && isGuarded(source, flowOf(source).paths.of(at), node)) continue;
        yield {
          at,
          score: isCaught(call) ? SCORE.lead : found[1],
          reason: `${quote(call.expression)} ${found[0]}, and throws a TypeError when it dereferences that argument.`,
          evidence: [[at, 'the value comes from here']],
          when: [condition],
        };
      }
    }
  },
});
