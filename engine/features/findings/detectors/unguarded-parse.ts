import ts from 'typescript';
import {
  calledName,
  callsNamed,
  isCaught,
  lastName,
  receiverOf,
  seenThrough,
} from '../../../semantics/flow/expressions';
import { callTaking, enclosingFunction } from '../../../syntax/nodes';
import { defineDetector, quote, SCORE } from '../detector';

/** Words for text that comes from outside the program. */
const OUTSIDE =
  /\b(?:req|request|res|response|body|payload|message|msg|event|data|query|params|headers?|cookies?|input|location|hash|getItem|stdout|line|chunk|url|href|search\w*|filter\w*|value|text)\b/i;

/** A `then` callback's error goes to its chain. */
function isHandled(node: ts.Node): boolean {
  for (let inner: ts.Node | undefined = node; inner; inner = enclosingFunction(inner)) {
    const consumer = inner === node ? undefined : callTaking(inner);
    if (isCaught(inner) || (consumer && calledName(consumer) === 'then')) return true;
    if (inner !== node && !consumer) break;
  }
  return false;
}

function faultOf(call: ts.CallExpression | ts.NewExpression, text: string): string | undefined {
  switch (calledName(call)) {
    case 'parse':
      return ts.isCallExpression(call) && lastName(receiverOf(call) ?? call) === 'JSON' && !text.startsWith('JSON.')
        ? 'is not valid JSON'
        : undefined;
    case 'URL':
      return call.arguments?.length === 1 && !/location|import\.meta|^[`'"]/.test(text)
        ? 'is not a valid URL'
        : undefined;
    case 'RegExp':
      return /escape|\.replace\(|\.source\b/i.test(text) ? undefined : 'holds a character such as ( or [';
    default:
      return 'holds a malformed escape';
  }
}

export const unguardedParse = defineDetector({
  name: 'unguarded-parse',
  tier: 'lead',
  pattern: 'unhandled_error',
  summary: 'Outside input is parsed by a function that throws, and nothing catches it.',
  details: 'Examples are `JSON.parse` and `new URL`.',
  leavesAlone: 'A `try`; constant text',
  *check(source) {
    const constructions = source
      .all<ts.NewExpression>(ts.SyntaxKind.NewExpression)
      .filter((node) => /^(?:URL|RegExp)$/.test(calledName(node)));
    for (const call of [...callsNamed(source, 'parse', 'decodeURIComponent', 'decodeURI', 'atob'), ...constructions]) {
      const argument = call.arguments?.[0];
      if (!argument || ts.isLiteralExpression(argument)) continue;
      const text = seenThrough(source, argument).getText(source.tree);
      const fault = faultOf(call, text);
      const outside = calledName(call).startsWith('decode') || OUTSIDE.test(`${argument.getText(source.tree)} ${text}`);
      if (!fault || !outside || isHandled(call)) continue;
      yield {
        at: call,
        score: SCORE.weakLead,
        reason: `${quote(call.expression)} throws when ${quote(argument)} ${fault}, and nothing here catches that.`,
      };
    }
  },
});
