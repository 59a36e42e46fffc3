import ts from 'typescript';
import { conditionOver } from '../../semantics/flow/correlation';
import { isFunction, unwrap } from '../../syntax/nodes';
import type { Source } from '../../syntax/parse';
import { ownNodes } from '../../semantics/flow/expressions';
import { scopesOf } from '../../syntax/scopes';

/** Questions about the statements around a node, within its function. */

/** The `try` statement whose `catch` gets what is thrown here. */
export function catchingTry(node: ts.Node): (ts.TryStatement & { catchClause: ts.CatchClause }) | undefined {
  for (let inner = node; inner.parent && !isFunction(inner.parent); inner = inner.parent) {
    const { parent } = inner;
    if (ts.isTryStatement(parent) && parent.tryBlock === inner && parent.catchClause)
      return parent as ts.TryStatement & { catchClause: ts.CatchClause };
  }
  return undefined;
}

/** The statements of a `catch` that throw the caught value again. */
export function rethrowsIn(source: Source, clause: ts.CatchClause): ts.ThrowStatement[] {
  const { bindingOf } = scopesOf(source);
  const caught = clause.variableDeclaration && bindingOf(clause.variableDeclaration.name);
  return ownNodes<ts.ThrowStatement>(source, clause, ts.SyntaxKind.ThrowStatement).filter(
    ({ expression }) => caught && bindingOf(unwrap(expression)) === caught,
  );
}

/** The conditions that decide whether a node runs, innermost first. */
export function conditionsAround(node: ts.Node): ts.Node[] {
  const conditions: ts.Node[] = [];
  for (let inner = node; inner.parent && !isFunction(inner.parent); inner = inner.parent) {
    const condition = conditionOver(inner);
    if (condition) conditions.push(condition);
  }
  return conditions;
}

/** The statements that run after a node has ended normally, in order. It stops at a loop, a `switch` or the function. */
export function statementsAfter(node: ts.Node): ts.Statement[] {
  const following: ts.Statement[] = [];
  for (let inner = node; inner.parent && !isFunction(inner.parent); inner = inner.parent) {
    const { parent } = inner;
    if (ts.isIterationStatement(parent, false) || ts.isCaseBlock(parent)) break;
    if (ts.isBlock(parent) || ts.isCaseOrDefaultClause(parent) || ts.isSourceFile(parent))
      following.push(...parent.statements.slice(parent.statements.indexOf(inner as ts.Statement) + 1));
  }
  return following;
}
