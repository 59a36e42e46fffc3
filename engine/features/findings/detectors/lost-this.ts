import ts from 'typescript';
import { flowOf } from '../../../semantics/flow/build-cfg';
import { chainStart, linkName } from '../../../semantics/flow/chains';
import { localFunction } from '../../../semantics/flow/callees';
import { calledName, contains, isAccess, lastName, within } from '../../../semantics/flow/expressions';
import { apiOf } from '../../../semantics/symbols/api';
import { baseOf } from '../../../semantics/symbols/extract/this-terms';
import { hasModifier, thisHolder, unwrap, type FunctionNode } from '../../../syntax/nodes';
import type { Source } from '../../../syntax/parse';
import { valueParameters } from '../../../syntax/signature';
import { lendsThis, memberNamed } from '../classes';
import { defineDetector, quote, SCORE } from '../detector';
import { callsWith } from '../library-calls';

const ownUseOfThis = (source: Source, fn: FunctionNode): ts.AccessExpression | undefined =>
  within(source, fn, ts.SyntaxKind.ThisKeyword)
    .filter((node) => thisHolder(node) === fn)
    .map(({ parent }) => parent)
    .find(isAccess);

function mayBeBound(source: Source, method: ts.MethodDeclaration, reference: ts.Expression): boolean {
  const owner = method.parent as ts.ClassLikeDeclaration;
  const isDecorated = [method, owner].some(({ modifiers }) => modifiers?.some(ts.isDecorator));
  return isDecorated || !!flowOf(source).paths.of(reference)?.writes || lendsThis(source, owner);
}

/** The constructor of a base class that no library file describes may bind every method. */
function hasUnknownBase(source: Source, owner: ts.Node): boolean {
  const base = ts.isClassLike(owner) ? baseOf(owner) : undefined;
  return !!base && !apiOf(source, base.expression)?.described;
}

/** The object around the callback has that member. Otherwise the callback may count on a `this` of its own. */
function isMemberAround(source: Source, call: ts.CallExpression, fn: FunctionNode, member: string): boolean {
  const holder = thisHolder(call);
  const writes = flowOf(source).paths.ofThis(call).children?.get(member)?.writes;
  return !!holder && (!!memberNamed(holder.parent, member) || !!writes?.some(({ ast }) => !contains(fn, ast)));
}

export const lostThis = defineDetector({
  name: 'lost-this',
  tier: 'firm',
  pattern: 'null_reference',
  typescriptCodes: [2683],
  summary: 'A plain function or a detached method uses `this`, and is called without it.',
  details: 'Timers, `then` and array methods call it that way. A lead in a class whose base may bind its methods.',
  leavesAlone: 'Bound methods; libraries that set `this`',
  *check(source) {
    if (source.all(ts.SyntaxKind.ThisKeyword).length === 0) return;
    for (const { call, api } of callsWith(source, 'callback')) {
      const { detached, runs } = api.behaviour.callback ?? {};
      const callback = call.arguments[0] && unwrap(call.arguments[0]);
      // The second argument of an array's method is the callback's `this`.
      if (!detached || !callback || (runs === 'now' && !api.behaviour.folds && call.arguments.length > 1)) continue;
      const fn = localFunction(source, callback);
      const use = fn && ownUseOfThis(source, fn);
      if (!fn || !use || valueParameters(fn).length < fn.parameters.length) continue;
      const isMethod = ts.isMethodDeclaration(fn) && ts.isClassLike(fn.parent);
      const isLost = isMethod
        ? !hasModifier(fn, ts.SyntaxKind.StaticKeyword) && !mayBeBound(source, fn, callback)
        : fn === callback && ts.isFunctionExpression(fn) && isMemberAround(source, call, fn, lastName(use));
      // Some libraries' promises and collections, reached through a call, give their callbacks a `this`.
      const receiver = linkName(call) ? chainStart(call) : isAccess(call.expression) && call.expression.expression;
      const mayGiveThis =
        !isMethod && receiver && ts.isCallExpression(receiver) && !apiOf(source, call.expression)?.described;
      if (!isLost) continue;
      yield {
        at: isMethod ? callback : use,
        score: (isMethod ? hasUnknownBase(source, fn.parent) : mayGiveThis && receiver.arguments.length > 0)
          ? SCORE.strongLead
          : SCORE.firm,
        reason: `\`${calledName(call)}\` calls ${isMethod ? quote(callback) : 'this function'} without its object, so ${quote(use)} is undefined or throws a TypeError. Use an arrow function.`,
        evidence: [isMethod ? [use, '`this` is used here'] : [fn, 'a plain function has its own `this`']],
      };
    }
  },
});
