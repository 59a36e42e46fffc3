import ts from 'typescript';
import { localFunction } from '../../../semantics/flow/callees';
import { calledName, callsNamed, isAccess, lastName, receiverOf, within } from '../../../semantics/flow/expressions';
import { hasModifier, thisHolder, unwrap, type FunctionNode } from '../../../syntax/nodes';
import type { Source } from '../../../syntax/parse';
import { defineDetector, quote, SCORE } from '../detector';

const ARRAY_METHODS = ['forEach', 'map', 'filter', 'find', 'findIndex', 'some', 'every', 'flatMap'];
const OTHER_CALLERS = [
  'then',
  'catch',
  'finally',
  'setTimeout',
  'setInterval',
  'setImmediate',
  'nextTick',
  'requestAnimationFrame',
  'reduce',
  'sort',
];

/** jQuery's methods of the same names pass the element as `this`. */
const looksLikeJquery = (call: ts.CallExpression): boolean =>
  /\$|jQuery|\bd3\b|\bcy\./.test(receiverOf(call)?.getText() ?? '');

function ownUseOfThis(source: Source, fn: FunctionNode): ts.AccessExpression | undefined {
  const uses = within(source, fn, ts.SyntaxKind.ThisKeyword).filter((node) => thisHolder(node) === fn);
  return uses.map(({ parent }) => parent).find(isAccess);
}

function isBound(source: Source, method: FunctionNode, name: string): boolean {
  return (
    !!method.modifiers?.some(ts.isDecorator) ||
    source.text.includes(`.${name} =`) ||
    /auto_?bind|bindAll|\]\.bind\(/i.test(source.text)
  );
}

export const lostThis = defineDetector({
  name: 'lost-this',
  tier: 'firm',
  pattern: 'null_reference',
  typescriptCodes: [2683],
  summary: 'A plain function or a detached method uses `this`, and is called without it.',
  details: 'Timers, `then` and array methods call it that way.',
  leavesAlone: 'Bound methods; libraries that set `this`',
  *check(source) {
    if (source.all(ts.SyntaxKind.ThisKeyword).length === 0) return;
    for (const call of callsNamed(source, ...ARRAY_METHODS, ...OTHER_CALLERS)) {
      const callback = call.arguments[0] && unwrap(call.arguments[0]);
      const name = calledName(call);
      if (!callback || (ARRAY_METHODS.includes(name) && call.arguments.length > 1)) continue;
      const fn = localFunction(source, callback);
      const detached = fn && ts.isMethodDeclaration(fn) && ts.isClassLike(fn.parent);
      if (
        !fn ||
        !(detached || (fn === callback && ts.isFunctionExpression(fn))) ||
        hasModifier(fn, ts.SyntaxKind.StaticKeyword)
      )
        continue;
      const use = ownUseOfThis(source, fn);
      const outer = thisHolder(call);
      if (!use || !outer || looksLikeJquery(call) || fn.parameters[0]?.name.getText(source.tree) === 'this') continue;
      // The member must be one that the surrounding object has, or the callback may be given a `this` of its own.
      const member = lastName(use);
      const owner =
        ts.isClassLike(outer.parent) || ts.isObjectLiteralExpression(outer.parent) ? outer.parent : source.tree;
      const elsewhere = source.text.slice(owner.pos, fn.pos) + source.text.slice(fn.end, owner.end);
      if (
        detached
          ? isBound(source, fn, lastName(callback))
          : !member || !(elsewhere.includes(`this.${member}`) || elsewhere.includes(` ${member}(`))
      )
        continue;
      if (/\.bind\((?:this|self)\)\s*\.then/.test(call.getText(source.tree))) continue;
      const reason = `\`${name}\` calls ${detached ? quote(callback) : 'this function'} without its object, so ${quote(use)} is undefined or throws a TypeError. Use an arrow function.`;
      yield {
        at: detached ? callback : use,
        score: SCORE.firm,
        reason,
        evidence: [detached ? [use, '`this` is used here'] : [fn, 'a plain function has its own `this`']],
      };
    }
  },
});
