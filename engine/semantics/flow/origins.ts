import ts from 'typescript';
import { hasModifier, unwrap } from '../../syntax/nodes';
import { admitsMissing, kindsOnBranch, type Cfg, type CfgNode } from './cfg';
import { isAccess, isCall, nullishName, operatorOf } from './expressions';
import { factAbout, NULL, NULLISH, TRUTHY, UNDEFINED, type Facts, type Kinds } from './facts';
import type { AccessPath, AccessPaths } from './access-paths';
import type { Evaluator } from './evaluate';

/** A value that may be missing from some node on. Whether it really can be is for a detector to say. */
export interface Seed {
  path: AccessPath;
  kinds: Kinds;
  /** What holds in the case that it is missing. */
  facts: Facts;
}

/** The values that an expression can have, through `?:`, `||` and `??`. */
export function outcomes(value: ts.Expression): ts.Expression[] {
  const node = unwrap(value);
  if (ts.isConditionalExpression(node)) return [...outcomes(node.whenTrue), ...outcomes(node.whenFalse)];
  const operator = operatorOf(node);
  if (operator !== ts.SyntaxKind.BarBarToken && operator !== ts.SyntaxKind.QuestionQuestionToken) return [node];
  // The left side is the value only when it is there, which the whole expression stands for.
  return [node, ...outcomes((node as ts.BinaryExpression).right)];
}

/** `let a;`, which holds undefined. An exported one is a prop in Svelte, and `let a!: T` promises a value. */
export function declaresEmpty({ ast: { parent } }: CfgNode): boolean {
  if (!ts.isVariableDeclaration(parent) || parent.initializer || parent.exclamationToken) return false;
  const statement = parent.parent.parent;
  return (
    ts.isVariableStatement(statement) &&
    !hasModifier(statement, ts.SyntaxKind.DeclareKeyword) &&
    !hasModifier(statement, ts.SyntaxKind.ExportKeyword)
  );
}

function boundNames(name: ts.BindingName): ts.Identifier[] {
  if (ts.isIdentifier(name)) return [name];
  return name.elements.flatMap((element) => (ts.isBindingElement(element) ? boundNames(element.name) : []));
}

const parametersOf = ({ ast }: Cfg): ts.Identifier[] =>
  ts.isSourceFile(ast) ? [] : ast.parameters.flatMap(({ name }) => boundNames(name));

function ofWrite(write: CfgNode, path: AccessPath, facts: Facts, evaluator: Evaluator): Seed | undefined {
  const { value, ast } = write;
  if (!value) {
    if (declaresEmpty(write)) return { path, kinds: UNDEFINED, facts };
    return ts.isBindingElement(ast.parent) && !ast.parent.initializer ? { path, kinds: NULLISH, facts } : undefined;
  }
  const empty = outcomes(value).find(nullishName);
  if (empty) {
    let given = facts;
    for (let branch: ts.Node = empty; branch !== value; branch = branch.parent) {
      const { parent } = branch;
      if (ts.isConditionalExpression(parent))
        given = evaluator.assumeCondition(parent.condition, branch === parent.whenTrue, given, write);
      else if (ts.isBinaryExpression(parent)) given = evaluator.assumeCondition(parent.left, false, given, write);
    }
    const kinds = nullishName(empty) === 'null' ? NULL : UNDEFINED;
    return evaluator.kindsOf(value, facts) & kinds ? { path, kinds, facts: given } : undefined;
  }
  const isLookup = isCall(value) || isAccess(value) || ts.isAwaitExpression(value);
  return isLookup && evaluator.kindsOf(value, facts) & NULLISH ? { path, kinds: NULLISH, facts } : undefined;
}

/** Every place at which a detector may think that a value is missing. `before` and `after` are the facts around the node. */
export function seedsAt(node: CfgNode, before: Facts, after: Facts, paths: AccessPaths, evaluator: Evaluator): Seed[] {
  const { path, kind } = node;
  if (kind === 'start')
    return parametersOf(node.cfg).map((name) => ({ path: paths.ofName(name), kinds: NULLISH, facts: after }));
  if (!path || path.kind === 'global' || path.kind === 'this') return [];
  if (kind === 'write') {
    const seed = ofWrite(node, path, after, evaluator);
    return seed ? [seed] : [];
  }
  // `typeof a === 'object'` holds of null.
  const admits =
    kind === 'test' &&
    (admitsMissing(node) ||
      kindsOnBranch(node) === (NULL | TRUTHY) ||
      node.predicate?.ifHolds === NULL ||
      node.predicate?.ifHolds === UNDEFINED);
  if (!admits && kind !== 'optional-access') return [];
  const kinds = (admits ? kindsOnBranch(node) : NULLISH) & NULLISH & (factAbout(before, path)?.kinds ?? NULLISH);
  return kinds ? [{ path, kinds, facts: after }] : [];
}
