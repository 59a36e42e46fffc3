import ts from 'typescript';
import { flowOf } from '../../../semantics/flow/build-cfg';
import {
  calledName,
  contains,
  isAccess,
  isEquality,
  isLogical,
  isTested,
  nullishName,
  operatorOf,
  receiverOf,
  seenThrough,
  within,
} from '../../../semantics/flow/expressions';
import { callTaking, isWritten, unwrap, withWrappers } from '../../../syntax/nodes';
import type { Source } from '../../../syntax/parse';
import { scopesOf } from '../../../syntax/scopes';
import { defineDetector, quote, SCORE } from '../detector';

type Loop = ts.ForStatement | ts.WhileStatement;

interface Overrun {
  index: ts.Identifier;
  list: ts.Expression;
  /** The part of the loop's head that lets the index equal the length. */
  bound: ts.Node;
}

/** `a` for `a.length`, or for a variable that holds it. */
function measured(source: Source, expression: ts.Expression): ts.Expression | undefined {
  const node = seenThrough(source, expression);
  return ts.isPropertyAccessExpression(node) && node.name.text === 'length' ? unwrap(node.expression) : undefined;
}

function upward(source: Source, condition: ts.Expression): Overrun | undefined {
  const bound = unwrap(condition);
  if (!ts.isBinaryExpression(bound)) return undefined;
  const flipped = operatorOf(bound) === ts.SyntaxKind.GreaterThanEqualsToken;
  if (!flipped && operatorOf(bound) !== ts.SyntaxKind.LessThanEqualsToken) return undefined;
  const index = unwrap(flipped ? bound.right : bound.left);
  const list = measured(source, flipped ? bound.left : bound.right);
  return list && ts.isIdentifier(index) ? { index, list, bound } : undefined;
}

function isSame(source: Source, a: ts.Expression, b: ts.Expression): boolean {
  const { paths } = flowOf(source);
  return !!paths.of(a) && paths.of(a) === paths.of(b);
}

/** `i` for `i--`, `--i` and `i -= 1`. */
function decremented(step: ts.Expression): ts.Expression | undefined {
  if (ts.isPrefixUnaryExpression(step) || ts.isPostfixUnaryExpression(step))
    return step.operator === ts.SyntaxKind.MinusMinusToken ? step.operand : undefined;
  return ts.isBinaryExpression(step) && operatorOf(step) === ts.SyntaxKind.MinusEqualsToken ? step.left : undefined;
}

/** `for (let i = a.length; i >= 0; i--)`, but not `for (let i = a.length; i--; )`. */
function downward(source: Source, loop: Loop): Overrun | undefined {
  if (!ts.isForStatement(loop) || !loop.initializer || !ts.isVariableDeclarationList(loop.initializer))
    return undefined;
  const counter = loop.incrementor && decremented(loop.incrementor);
  for (const bound of loop.initializer.declarations) {
    const { name: index, initializer } = bound;
    const list = initializer && measured(source, initializer);
    if (!list || !ts.isIdentifier(index)) continue;
    if (counter && isSame(source, counter, index)) return { index, list, bound };
  }
  return undefined;
}

function isChecked(read: ts.Node): boolean {
  const node = withWrappers(read);
  const { parent } = node;
  if (isEquality(operatorOf(parent))) return !!nullishName((parent as ts.BinaryExpression).right);
  if (isAccess(parent) && parent.questionDotToken) return true;
  return isTested(node) || (isLogical(parent) && parent.left === node) || ts.isTypeOfExpression(parent);
}

/** The body treats the extra round as special: it compares the index, or tests the element for being there. */
function expectsTheEnd(source: Source, loop: Loop, { index, list }: Overrun, reads: ts.Node[]): boolean {
  const { bindingOf } = scopesOf(source);
  const compares = bindingOf(index)?.references.some((use) => {
    const { parent } = use;
    const operator = operatorOf(parent) ?? 0;
    if (!contains(loop.statement, use)) return false;
    if (ts.isForStatement(loop) && isWritten(use)) return true;
    if (operator < ts.SyntaxKind.LessThanToken || operator > ts.SyntaxKind.ExclamationEqualsEqualsToken) return false;
    const { left, right } = parent as ts.BinaryExpression;
    return !ts.isNumericLiteral(left === use ? right : left);
  });
  const resized = within<ts.CallExpression>(source, loop.statement, ts.SyntaxKind.CallExpression).some(
    (call) => calledName(call) === 'push' && isSame(source, receiverOf(call) ?? call, list),
  );
  const tested = reads.some((read) => {
    const { parent } = withWrappers(read);
    const copies = ts.isVariableDeclaration(parent) ? (bindingOf(parent.name)?.references ?? []) : [];
    return isWritten(read) || [read, ...copies].some(isChecked);
  });
  return compares === true || resized || tested;
}

/** The element, or the variable that it goes into, is used only in a condition, and under one that reads it. */
function isOnlyTested(source: Source, loop: Loop, reads: ts.Node[]): boolean {
  const uses = reads.flatMap((read) => {
    const { parent } = withWrappers(callTaking(read) ?? read);
    return ts.isVariableDeclaration(parent) ? (scopesOf(source).bindingOf(parent.name)?.references ?? [read]) : [read];
  });
  const filters = within<ts.IfStatement>(source, loop.statement, ts.SyntaxKind.IfStatement).filter(({ expression }) =>
    uses.some((use) => contains(expression, use)),
  );
  return uses.every((use) => !isAccess(withWrappers(use).parent) && filters.some((it) => contains(it, use)));
}

export const loopBoundIncludesLength = defineDetector({
  name: 'loop-bound-includes-length',
  tier: 'firm',
  pattern: 'off_by_one',
  summary: "A loop's index reaches an array's length and reads the element there.",
  details: 'A lead where the element only decides an `if`, and is used nowhere outside that.',
  leavesAlone: 'Counting from one; a last round that is tested',
  *check(source) {
    const loops = [ts.SyntaxKind.ForStatement, ts.SyntaxKind.WhileStatement] as const;
    for (const loop of loops.flatMap((kind) => source.all<Loop>(kind))) {
      const condition = ts.isForStatement(loop) ? loop.condition : loop.expression;
      const overrun = (condition && upward(source, condition)) ?? downward(source, loop);
      if (!overrun) continue;
      const { index, list, bound } = overrun;
      const reads = within<ts.ElementAccessExpression>(
        source,
        loop.statement,
        ts.SyntaxKind.ElementAccessExpression,
      ).filter(
        ({ expression, argumentExpression: key }) => isSame(source, key, index) && isSame(source, expression, list),
      );
      if (!reads[0] || expectsTheEnd(source, loop, overrun, reads)) continue;
      const effect = reads.some((read) => isAccess(withWrappers(read).parent))
        ? ', and using it throws a TypeError'
        : '';
      yield {
        at: bound,
        score: isOnlyTested(source, loop, reads) ? SCORE.strongLead : SCORE.certain,
        reason: `${quote(index)} reaches the length of ${quote(list)}, one past its last element, so ${quote(reads[0])} is undefined in that round${effect}.`,
        evidence: [[reads[0], 'the element is read here']],
      };
    }
  },
});
