import ts from 'typescript';
import { calleeOf, isPlainlyPromise, PROMISE_MEMBER } from '../../../semantics/effects/summarize';
import { flowOf } from '../../../semantics/flow/build-cfg';
import {
  calledName,
  isAccess,
  isAsync,
  isCall,
  isLogical,
  isTested,
  lastName,
  operatorOf,
  receiverOf,
} from '../../../semantics/flow/expressions';
import { reachingWrites } from '../../../semantics/flow/cfg';
import { callTaking, enclosingFunction, isFunction, isWritten, withWrappers } from '../../../syntax/nodes';
import type { Source } from '../../../syntax/parse';
import { scopesOf } from '../../../syntax/scopes';
import { awaitedNamesake } from '../awaited-calls';
import { ifCallee } from '../callee-claims';
import type { Condition } from '../claims';
import { defineDetector, quote, SCORE, type Report } from '../detector';

const isIndex = (key: ts.Expression): boolean =>
  ts.isNumericLiteral(key) || (ts.isIdentifier(key) && /^(?:[ijn]|key|name)$|i(?:nde|d)x$|[iI]d$/.test(key.text));

/** What goes wrong if a promise stands where this node does. */
function misuseAt(value: ts.Node): string | undefined {
  const node = withWrappers(value);
  const { parent } = node;
  const operator = operatorOf(parent);
  if (isTested(node)) return 'a promise is always truthy, so this test never sees the real answer';
  if (isAccess(parent) && parent.expression === node) {
    const member = lastName(parent);
    if (isWritten(parent)) return undefined;
    if (ts.isElementAccessExpression(parent) && isIndex(parent.argumentExpression))
      return 'a promise has no elements, so this reads undefined';
    return PROMISE_MEMBER.test(member) ? undefined : `a promise has no \`${member}\`, so this reads undefined`;
  }
  if (isLogical(parent))
    return parent.left === node ? 'a promise is always there, so the fallback is never used' : undefined;
  if (operator !== undefined) {
    const { left, right } = parent as ts.BinaryExpression;
    if (operator >= ts.SyntaxKind.EqualsEqualsToken && operator <= ts.SyntaxKind.ExclamationEqualsEqualsToken) {
      const other = left === node ? right : left;
      const literal = ts.isLiteralExpression(other) || /^(?:true|false|null|undefined)$/.test(other.getText());
      return literal ? 'the promise is compared, not its value, so the outcome never changes' : undefined;
    }
    const computes = operator >= ts.SyntaxKind.LessThanToken && operator <= ts.SyntaxKind.PercentToken;
    const adds = operator === ts.SyntaxKind.PlusEqualsToken || operator === ts.SyntaxKind.MinusEqualsToken;
    return (computes || adds) && operator !== ts.SyntaxKind.EqualsGreaterThanToken
      ? 'the operator gets the promise, which gives NaN, false or "[object Promise]"'
      : undefined;
  }
  if (ts.isTemplateSpan(parent) && !ts.isTaggedTemplateExpression(parent.parent.parent))
    return 'the text gets "[object Promise]"';
  if (ts.isSpreadAssignment(parent)) return 'spreading a promise copies nothing';
  if (ts.isSwitchStatement(parent)) return 'no case matches a promise';
  const destructured = ts.isVariableDeclaration(parent) ? parent.name : undefined;
  if (
    ts.isSpreadElement(parent) ||
    ts.isForOfStatement(parent) ||
    (destructured && ts.isArrayBindingPattern(destructured))
  )
    return 'a promise is not iterable, so this throws a TypeError';
  if (destructured && ts.isObjectBindingPattern(destructured))
    return 'what is destructured from a promise is undefined';
  const serialised = ts.isCallExpression(parent) && parent.arguments[0] === node;
  return serialised &&
    /^(?:stringify|json|parse|parseInt|parseFloat|Number|String|keys|entries|values)$/.test(calledName(parent))
    ? `\`${calledName(parent)}\` gets the promise and not its value`
    : undefined;
}

/** Calls that take a promise for what it is. */
const TAKES_PROMISES =
  /^(?:all\w*|race|any|resolve|push|add|set|use|from|of|waitUntil|respondWith|expect)$|promise|await|wait|timeout|track|defer|lazy|catch|handle/i;

function isWaitedFor(use: ts.Node): boolean {
  const { parent } = withWrappers(use);
  if (isAccess(parent)) return /^(?:then|catch|finally)$/.test(lastName(parent));
  return (
    ts.isAwaitExpression(parent) ||
    ts.isReturnStatement(parent) ||
    ts.isArrayLiteralExpression(parent) ||
    ts.isYieldExpression(parent)
  );
}

/** The places that see the call's value: the call itself, or the reads of the variable that it is put in. */
function usesOf(source: Source, call: ts.CallExpression): ts.Node[] {
  const write = flowOf(source).consumers.get(call);
  const path = write?.kind === 'write' && write.value === call ? write.path : undefined;
  if (!write || !path?.binding) return [call];
  const reads = path.binding.references.filter((use) => use.pos >= call.end && !isWritten(use));
  if (path.binding.writes.length === 0) return reads;
  // A variable with several values counts only where this is the one that it holds.
  const cfgNodes = [...(path.dereferences ?? []), ...(path.tests ?? [])].filter(
    (cfgNode) => cfgNode.cfg === write.cfg && cfgNode.id > write.id,
  );
  const sure = cfgNodes.filter((cfgNode) => reachingWrites(path, cfgNode)?.every((other) => other === write));
  return reads.filter((use) => sure.some(({ ast: node }) => node.pos <= use.pos && use.end <= node.end));
}

/** Promises of the platform, which need no look at another file. */
function isPlatformPromise(source: Source, call: ts.CallExpression): boolean {
  const receiver = receiverOf(call);
  const binding = scopesOf(source).bindingOf(receiver ?? call.expression);
  const origin =
    binding?.declarations[0] &&
    ts.findAncestor(binding.declarations[0], (node) => ts.isImportDeclaration(node) || ts.isVariableDeclaration(node));
  if (/^(?:readFile|readdir|stat|lstat|access|realpath|readlink|mkdtemp)$/.test(calledName(call)))
    return (
      (!!receiver && lastName(receiver) === 'promises') ||
      /fs\/promises['"]|fs['"]\)\.promises/.test(origin?.getText(source.tree) ?? '')
    );
  if (receiver && call.arguments.length === 0 && /^(?:json|text)$/.test(calledName(call)))
    return /=\s*await\s+fetch\(/.test(origin?.getText(source.tree).slice(0, 200) ?? '') && binding?.writes.length === 0;
  return isPlainlyPromise(call) && (receiver ? lastName(receiver) === 'Promise' : !binding);
}

/** A variable that is never awaited goes to other functions as if it were the value. */
function* handedOn(source: Source, call: ts.CallExpression, uses: ts.Node[], when: Condition[]): Generator<Report> {
  const consumers = uses.map((use) =>
    callTaking(ts.isShorthandPropertyAssignment(use.parent) ? use.parent.parent : use),
  );
  const [use] = uses;
  const [consumer] = consumers;
  if (!use || !consumer || consumers.some((other) => !other || TAKES_PROMISES.test(calledName(other)))) return;
  const reason = `${quote(call)} is not awaited, so ${quote(consumer.expression)} is given a promise and not its value.`;
  const evidence: Report['evidence'] = use === call ? undefined : [[use, 'the promise is passed on here']];
  const index = consumer.arguments.indexOf(withWrappers(use) as ts.Expression);
  const reads = index < 0 ? undefined : ifCallee(source, consumer, { kind: 'reads', index });
  if (reads) yield { at: call, score: SCORE.firm, reason, evidence, when: [...when, reads] };
  if (use === call) return;
  yield { at: call, score: SCORE.strongLead, reason, evidence, when };
  // An async function could have waited, and a store or a client of some package wants data.
  const callee = calleeOf(source, consumer);
  const fn = enclosingFunction(call);
  if (fn && isAsync(fn) && typeof callee !== 'number' && ts.isAwaitExpression(consumer.parent))
    yield {
      at: call,
      score: SCORE.firm,
      reason,
      evidence,
      when: callee ? [...when, { kind: 'unread', callee }] : when,
    };
}

/** Where the callee cannot be read, the file's other calls tell whether it gives a promise. */
function* awaitedElsewhere(source: Source, call: ts.CallExpression): Generator<Report> {
  const awaited = awaitedNamesake(source, call);
  if (!awaited) return;
  const callee = calleeOf(source, call);
  if (typeof callee === 'number') return;
  const uses = usesOf(source, call);
  const use = uses.some(isWaitedFor) ? undefined : uses.find(misuseAt);
  // A member that is called at once may be the next link of a query that is awaited at its end.
  if (!use || (isAccess(use.parent) && isCall(use.parent.parent) && !(lastName(use.parent) in Array.prototype))) return;
  const reason = `${quote(call)} is not awaited, though ${quote(awaited.expression)} is elsewhere. If it gives a promise, that is a fault: ${misuseAt(use)}.`;
  const when: Condition[] = callee === undefined ? [] : [{ kind: 'unread', callee }];
  yield { at: call, score: SCORE.lead, reason, evidence: [[awaited, 'it is awaited here']], when };
}

export const promiseUsedAsValue = defineDetector({
  name: 'promise-used-as-value',
  tier: 'firm',
  pattern: 'async_misuse',
  typescriptCodes: [2339, 2362, 2363, 2365, 2367, 2488, 2801],
  summary: 'The result of an async call is tested, compared or read without await.',
  leavesAlone: 'One that is awaited later, or given to a combinator',
  *check(source) {
    for (const call of source.all<ts.CallExpression>(ts.SyntaxKind.CallExpression)) {
      const { kind } = call.parent;
      if (
        kind === ts.SyntaxKind.ExpressionStatement ||
        kind === ts.SyntaxKind.AwaitExpression ||
        kind === ts.SyntaxKind.ReturnStatement
      )
        continue;
      const last = call.arguments.at(-1);
      // With a callback, many async functions do not return their result.
      if (last && (isFunction(last) || /^(?:cb|callback|next|done)$/.test(lastName(last)))) continue;
      const condition = ifCallee(source, call, { kind: 'promise' });
      yield* awaitedElsewhere(source, call);
      if (!condition && !isPlatformPromise(source, call)) continue;
      const when = condition && !isPlatformPromise(source, call) ? [condition] : [];
      const uses = usesOf(source, call);
      // Code that awaits a variable and also tests it knows that it holds a promise.
      const known =
        uses.some(isWaitedFor) || (uses[0] !== call && /promise|pending/i.test(uses[0]?.getText(source.tree) ?? ''));
      const use = uses.find((node) => misuseAt(node) && !(known && !isAccess(node.parent)));
      if (use) {
        const evidence: Report['evidence'] =
          use === call ? undefined : [[use, 'the promise is used as its value here']];
        const reason = `${quote(call)} is not awaited: ${misuseAt(use)}.`;
        yield { at: call, score: known ? SCORE.lead : SCORE.certain, reason, evidence, when };
      } else if (!known && source.all(ts.SyntaxKind.AwaitExpression).length > 0 && enclosingFunction(call))
        yield* handedOn(source, call, uses, when);
    }
  },
});
