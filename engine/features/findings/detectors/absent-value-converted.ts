import ts from 'typescript';
import { flowOf } from '../../../semantics/flow/build-cfg';
import {
  calledName,
  callsNamed,
  isCall,
  isCaught,
  lastName,
  operatorOf,
  receiverOf,
} from '../../../semantics/flow/expressions';
import { unwrap } from '../../../syntax/nodes';
import type { Source } from '../../../syntax/parse';
import { ifCallee } from '../callee-claims';
import { defineDetector, quote, SCORE } from '../detector';
import { memberRead, outsideCollection } from '../request-values';

const EFFECTS: Record<string, string> = {
  String: 'it becomes the text "undefined"',
  encodeURIComponent: 'it becomes the text "undefined"',
  parse: 'parsing it throws',
  parseInt: 'it becomes NaN',
  parseFloat: 'it becomes NaN',
  Number: 'it becomes NaN',
  from: 'converting it throws',
};

/** The result is given a default, or looked at, before anything relies on it. */
function isResultChecked(source: Source, call: ts.CallExpression): boolean {
  if (operatorOf(call.parent) !== undefined && operatorOf(call.parent) !== ts.SyntaxKind.EqualsToken) return true;
  const path = flowOf(source).consumers.get(call)?.path;
  return !!path?.tests || (!!path && source.text.includes(`NaN(${path.name})`));
}

export const absentValueConverted = defineDetector({
  name: 'absent-value-converted',
  tier: 'lead',
  pattern: 'type_mismatch',
  summary: 'A value that may be absent is turned into text or parsed.',
  details: 'Examples are a query parameter and an environment variable.',
  leavesAlone: 'A default; a `try`',
  *check(source) {
    const { paths } = flowOf(source);
    for (const call of callsNamed(source, ...Object.keys(EFFECTS))) {
      const name = calledName(call);
      const value = call.arguments[0] && unwrap(call.arguments[0]);
      const read = value && memberRead(source, value);
      const collection = read && outsideCollection(source, read.from);
      if (
        !value ||
        !collection ||
        isCaught(call) ||
        paths.of(value)?.tests ||
        paths
          .of(value)
          ?.writes?.some(
            (write) => !ts.isVariableDeclaration(write.ast.parent) && !ts.isBindingElement(write.ast.parent),
          )
      )
        continue;
      const owner = lastName(receiverOf(call) ?? call);
      if ((name === 'parse' && owner !== 'JSON') || (name === 'from' && owner !== 'Buffer')) continue;
      if (EFFECTS[name]?.endsWith('NaN') && isResultChecked(source, call)) continue;
      const when = collection === 'env' ? 'is not set' : 'is not sent';
      yield {
        at: value,
        score: SCORE.lead,
        reason: `When ${quote(value)} ${when}, ${EFFECTS[name]}. Give it a default.`,
      };
    }
    for (const { operatorToken, right } of source.typed
      ? []
      : source.all<ts.BinaryExpression>(ts.SyntaxKind.BinaryExpression)) {
      const condition =
        operatorToken.kind === ts.SyntaxKind.PlusEqualsToken &&
        isCall(right) &&
        ifCallee(source, right, { kind: 'nullable' });
      if (!condition) continue;
      const reason = `${quote(right)} can give nothing, and adding that yields the text "undefined" or NaN.`;
      yield { at: right, score: SCORE.lead, reason, when: [condition] };
    }
  },
});
