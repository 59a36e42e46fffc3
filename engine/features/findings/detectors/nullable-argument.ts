import ts from 'typescript';
import { isCaught, nullishName } from '../../../semantics/flow/expressions';
import { isAsserted } from '../../../semantics/flow/results';
import { unwrap } from '../../../syntax/nodes';
import { ifCallee } from '../callee-claims';
import { defineDetector, quote, SCORE } from '../detector';

/** How an argument shows that it can be nothing, and how sure that is. */
function emptiness(argument: ts.Expression): [clause: string, score: number] | undefined {
  const node = unwrap(argument);
  const name = nullishName(node);
  if (name) return [`is given ${name}`, SCORE.certain];
  const options = ts.isConditionalExpression(node)
    ? [node.whenTrue, node.whenFalse]
    : ts.isBinaryExpression(node)
      ? [node.right]
      : [];
  const falls =
    ts.isConditionalExpression(node) ||
    (ts.isBinaryExpression(node) && /^(?:\|\||\?\?)$/.test(node.operatorToken.getText()));
  if (falls && options.some(nullishName))
    return [`is given ${quote(node)}, which can be null or undefined`, SCORE.firm];
  return node.flags & ts.NodeFlags.OptionalChain
    ? [`is given ${quote(node)}, which can be undefined`, SCORE.lead]
    : undefined;
}

export const nullableArgument = defineDetector({
  name: 'nullable-argument',
  tier: 'firm',
  pattern: 'null_reference',
  typescriptCodes: [2345],
  summary: 'Null or undefined is passed to a function that dereferences it.',
  leavesAlone: 'A default; a use in another mode only',
  *check(source) {
    for (const call of source.all<ts.CallExpression>(ts.SyntaxKind.CallExpression)) {
      for (let index = 0; index < call.arguments.length; index++) {
        const at = call.arguments[index] as ts.Expression;
        if (at.kind === ts.SyntaxKind.SpreadElement) break;
        const found = emptiness(at);
        const condition = found && !isAsserted(unwrap(at)) && ifCallee(source, call, { kind: 'dereferences', index });
        if (!found || !condition) continue;
        const reason = `${quote(call.expression)} ${found[0]}, and throws a TypeError when it dereferences that argument.`;
        yield { at, score: isCaught(call) ? SCORE.lead : found[1], reason, when: [condition] };
      }
    }
  },
});
