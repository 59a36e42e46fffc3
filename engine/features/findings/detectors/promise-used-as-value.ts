import { isBooleanLiteral } from 'ts-api-utils';
import ts from 'typescript';
import { isPlainlyPromise } from '../../../semantics/effects/promises';
import { flowOf } from '../../../semantics/flow/build-cfg';
import { chainStart, isPromiseMember, linkName } from '../../../semantics/flow/chains';
import { reachingWrites } from '../../../semantics/flow/cfg';
import {
  contains,
  isAccess,
  isCall,
  isEquality,
  isLogical,
  isTested,
  lastName,
  nullishName,
  operatorOf,
} from '../../../semantics/flow/expressions';
import { isPrimitiveMember } from '../../../semantics/libraries/api';
import { behaviourOf, calledApi } from '../../../semantics/symbols/api';
import { callTaking, isWritten, unwrap, withWrappers } from '../../../syntax/nodes';
import type { Source } from '../../../syntax/parse';
import { ifCallee } from '../callee-claims';
import type { Condition } from '../claims';
import { defineDetector, quote, SCORE, type Report } from '../detector';
import { compiling, ifPromise } from '../promises';

interface Misuse {
  at: ts.Node;
  effect: string;
  /** Code that knows it holds a promise has reasons to do this too. */
  weak?: true;
}

const isLiteral = (node: ts.Expression): boolean => ts.isLiteralExpression(node) || isBooleanLiteral(node);

/** The value at the end of `a.b().c()`, which some library's builder may make a promise again. */
function endsAsPromise(access: ts.Node): boolean {
  let node = access;
  for (; (isAccess(node.parent) || isCall(node.parent)) && node.parent.expression === node; node = node.parent)
    if (linkName(node.parent)) return true;
  const { parent } = withWrappers(node);
  return (
    ts.isAwaitExpression(parent) ||
    ts.isReturnStatement(parent) ||
    ts.isArrowFunction(parent) ||
    ts.isExpressionStatement(parent)
  );
}

function misuseOfMember(at: ts.Node, access: ts.AccessExpression): Misuse | undefined {
  const member = lastName(access);
  if (isWritten(access) || isPromiseMember(member)) return undefined;
  if (!member) return { at, effect: 'a promise has no elements, so this reads undefined' };
  const called = isCall(access.parent) && access.parent.expression === access;
  if (!called) return { at, effect: `a promise has no \`${member}\`, so this reads undefined` };
  const isChain = linkName(access.parent.parent.parent) || (!isPrimitiveMember(member) && endsAsPromise(access));
  return isChain ? undefined : { at, effect: `a promise has no \`${member}\`, so this call throws a TypeError` };
}

function misuseAsOperand(at: ts.Node, { left, operatorToken, right }: ts.BinaryExpression): Misuse | undefined {
  const operator = operatorToken.kind;
  if (isEquality(operator)) {
    const other = unwrap(contains(left, at) ? right : left);
    const effect = 'the promise is compared, not its value, so the outcome never changes';
    return isLiteral(other) ? { at, effect } : nullishName(other) && { at, effect, weak: true };
  }
  const computes = operator >= ts.SyntaxKind.LessThanToken && operator <= ts.SyntaxKind.PercentToken;
  const adds = operator === ts.SyntaxKind.PlusEqualsToken || operator === ts.SyntaxKind.MinusEqualsToken;
  const effect = 'the operator gets the promise, which gives NaN, false or "[object Promise]"';
  return computes || adds ? { at, effect } : undefined;
}

/** What goes wrong if a promise stands where this node does. */
function misuseAt(source: Source, at: ts.Node): Misuse | undefined {
  const node = withWrappers(at);
  const { parent } = node;
  const so = (effect: string): Misuse => ({ at, effect });
  // Code that chains on a promise, or offers another in its place, knows what it holds.
  if (
    isLogical(parent) &&
    parent.left === node &&
    !isTested(parent) &&
    (linkName(at) ?? isPlainlyPromise(source, parent.right))
  )
    return undefined;
  if (isTested(node))
    return { ...so('a promise is always truthy, so this test never sees the real answer'), weak: true };
  if (isAccess(parent)) return parent.expression === node ? misuseOfMember(at, parent) : undefined;
  if (isLogical(parent))
    return parent.left === node
      ? { ...so('a promise is always there, so the fallback is never used'), weak: true }
      : undefined;
  if (operatorOf(parent)) return misuseAsOperand(at, parent as ts.BinaryExpression);
  if (ts.isTemplateSpan(parent))
    return ts.isTaggedTemplateExpression(parent.parent.parent) ? undefined : so('the text gets "[object Promise]"');
  if (ts.isSpreadAssignment(parent)) return so('spreading a promise copies nothing');
  if (ts.isSwitchStatement(parent)) return so('no case matches a promise');
  const pattern = ts.isVariableDeclaration(parent) ? parent.name : undefined;
  if (ts.isSpreadElement(parent) || ts.isForOfStatement(parent) || (pattern && ts.isArrayBindingPattern(pattern)))
    return so('a promise is not iterable, so this throws a TypeError');
  if (pattern && ts.isObjectBindingPattern(pattern)) return so('what is destructured from a promise is undefined');
  if (!isCall(parent) || parent.arguments[0] !== node) return undefined;
  const { converts, parses, response, inspects } = behaviourOf(source, parent);
  return converts || parses || inspects || response === 'sends'
    ? so(`${quote(parent.expression)} gets the promise and not its value`)
    : undefined;
}

/** The places that see the call's value: the call itself, or the reads of the variable that it is put in. */
function usesOf(source: Source, call: ts.CallExpression): ts.Node[] {
  const write = flowOf(source).consumers.get(call);
  const path = write?.kind === 'write' && write.value === call ? write.path : undefined;
  if (!write || !path?.binding) return [call];
  const reads = path.binding.references.filter((use) => use.pos >= call.end && !isWritten(use));
  if (path.binding.writes.length === 0) return reads;
  // A variable with several values counts only where this is the one that it holds.
  const sure = [...(path.dereferences ?? []), ...(path.tests ?? [])].filter(
    (node) =>
      node.cfg === write.cfg && node.id > write.id && reachingWrites(path, node)?.every((other) => other === write),
  );
  return reads.filter((use) => sure.some(({ ast }) => contains(ast, use)));
}

function isWaitedFor(use: ts.Node): boolean {
  const { parent } = withWrappers(use);
  if (isAccess(parent)) return isPromiseMember(lastName(parent));
  return ts.isAwaitExpression(parent) || ts.isYieldExpression(parent) || ts.isArrayLiteralExpression(parent);
}

/** The promise goes to a function of the project that reads it as if it were the value. */
function handedOn(source: Source, call: ts.CallExpression, use: ts.Node, when: Condition[]): Report | undefined {
  const consumer = callTaking(use);
  const index = consumer?.arguments.indexOf(withWrappers(use) as ts.Expression) ?? -1;
  const reads = consumer && ifCallee(source, consumer, { kind: 'reads', index });
  if (!consumer || !reads) return undefined;
  const reason = `${quote(call)} is not awaited, so ${quote(consumer.expression)} is given a promise and not its value.`;
  const evidence: Report['evidence'] = use === call ? undefined : [[use, 'the promise is passed on here']];
  return { at: call, score: SCORE.firm, reason, evidence, when: [...when, reads] };
}

function reportOn(source: Source, call: ts.CallExpression, when: Condition[]): Report | undefined {
  const uses = usesOf(source, call);
  const misuses = uses.flatMap((use) => misuseAt(source, use) ?? []);
  const awaited = uses.some(isWaitedFor);
  const misuse = misuses.find(({ weak }) => !weak) ?? (awaited ? undefined : misuses[0]);
  if (!misuse) return uses[0] && !awaited ? handedOn(source, call, uses[0], when) : undefined;
  // A promise that is also awaited may carry members of its own, and one that is also stored may be tested on purpose.
  const isKept = uses.some((use) => !misuses.some(({ at }) => at === use) && !ts.isReturnStatement(use.parent));
  // An optional call may give no promise at all, which is worth a test.
  return {
    at: call,
    score: awaited || (misuse.weak && (isKept || ts.isOptionalChain(call))) ? SCORE.lead : SCORE.certain,
    reason: `${quote(call)} is not awaited: ${misuse.effect}.`,
    evidence: misuse.at === call ? undefined : [[misuse.at, 'the promise is used as its value here']],
    when: misuse.weak ? compiling(when) : when,
  };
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
      const { parent } = call;
      if (ts.isExpressionStatement(parent) || ts.isAwaitExpression(parent) || ts.isReturnStatement(parent)) continue;
      const isContinued = isAccess(parent) && isCall(parent.parent);
      const isBuilder = isContinued && calledApi(source, call)?.behaviour.chains;
      // `then` keeps the class of a promise, and one that we do not know may have more methods, as Bluebird's does.
      const start = isContinued ? chainStart(call) : call;
      const when = isBuilder ? undefined : ifPromise(source, isCall(start) ? start : call);
      const report = when && reportOn(source, call, when);
      if (report) yield report;
    }
  },
});
