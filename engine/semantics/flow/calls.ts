import ts from 'typescript';
import { callTaking, isFunction, unwrap, withWrappers, type FunctionNode } from '../../syntax/nodes';
import { perSource, type Source } from '../../syntax/parse';
import { writtenSignature } from '../../syntax/signature';
import { behaviourOf, calledApi, type Invocation } from '../symbols/api';
import { localFunction } from './callees';
import { isAsync, isCall, isLogical, ownNodes } from './expressions';
import type { AccessPath, AccessPaths } from './access-paths';
import type { CfgNode } from './cfg';

/** What a call does to the flow, as far as this file's own functions and the library files tell. */

const throwers = perSource(() => new Map<ts.Node, boolean>());

function alwaysThrows(source: Source, fn: FunctionNode): boolean {
  const known = throwers(source).get(fn);
  if (known !== undefined) return known;
  // A function that ends in a call of itself is taken to return.
  throwers(source).set(fn, false);
  const last = fn.body && ts.isBlock(fn.body) ? fn.body.statements.at(-1) : undefined;
  const ending = last && ts.isExpressionStatement(last) ? last.expression : undefined;
  const leaves =
    last?.kind === ts.SyntaxKind.ThrowStatement ||
    (!!ending && isCall(ending) && !!behaviourOf(source, ending).neverReturns);
  const result =
    fn.type?.kind === ts.SyntaxKind.NeverKeyword ||
    (leaves && !fn.asteriskToken && ownNodes(source, fn, ts.SyntaxKind.ReturnStatement).length === 0);
  throwers(source).set(fn, result);
  return result;
}

/** A function of another file is taken to return here. A claim that rests on that says so in a condition. */
export function neverReturns(source: Source, call: ts.CallExpression): boolean {
  const local = localFunction(source, call.expression);
  if (!local) return !!behaviourOf(source, call).neverReturns;
  // A method that only throws is there to be overridden, if its result is used.
  if (ts.isMethodDeclaration(local) && !isStatement(call)) return false;
  return (!isAsync(local) || ts.isAwaitExpression(call.parent)) && alwaysThrows(source, local);
}

export const isBooleanCast = (source: Source, call: ts.CallExpression): boolean =>
  ts.isIdentifier(call.expression) && behaviourOf(source, call).narrows === 'truthy';

function writtenPredicate(
  source: Source,
  call: ts.CallExpression,
  asserts: true | undefined,
): ts.Expression | undefined {
  const local = localFunction(source, call.expression);
  const { parameters, returns } = local?.type
    ? writtenSignature(source, local)
    : { parameters: [], returns: undefined };
  const predicate = returns?.predicate;
  if (!predicate || predicate.asserts !== asserts) return undefined;
  if (predicate.type?.alternatives.some((type) => type === 'null' || type === 'undefined')) return undefined;
  return call.arguments[parameters.findIndex(({ name }) => name === predicate.parameter)];
}

/** The argument that a type guard is false for if it is missing. */
export const narrowedArgument = (source: Source, call: ts.CallExpression): ts.Expression | undefined =>
  behaviourOf(source, call).narrows ? call.arguments[0] : writtenPredicate(source, call, undefined);

/** The argument that an assertion throws on unless it is truthy, or at least there. */
export const assertedArgument = (source: Source, call: ts.CallExpression): ts.Expression | undefined =>
  behaviourOf(source, call).asserts ? call.arguments[0] : writtenPredicate(source, call, true);

/** The function runs before the call that it is written in returns. */
export function runsSynchronously(source: Source, fn: ts.Node): boolean {
  const { parent } = withWrappers(fn);
  if (!isCall(parent) && !ts.isNewExpression(parent)) return false;
  return unwrap(parent.expression) === fn || behaviourOf(source, parent).callback?.runs === 'now';
}

function outerValue(call: ts.Node): ts.Node {
  const node = withWrappers(call);
  return ts.isAwaitExpression(node.parent) ? withWrappers(node.parent) : node;
}

/** The call is made for its effect, as an assertion is. It may be awaited. */
export const isStatement = (call: ts.Node): boolean => ts.isExpressionStatement(outerValue(call).parent);

/** Nothing takes the call's value, not even an `await`. */
export const isDiscarded = (call: ts.Node): boolean => ts.isExpressionStatement(withWrappers(call).parent);

/** The call is the last thing in a branch, where one that never returns would stand. */
export function endsBranch(call: ts.Node): boolean {
  const value = outerValue(call);
  const { parent } = value;
  if (isLogical(parent)) return parent.right === value && !callTaking(parent);
  if (!ts.isExpressionStatement(parent)) return false;
  const holder = parent.parent;
  if (ts.isIfStatement(holder)) return true;
  const inBranch =
    ts.isCaseOrDefaultClause(holder) ||
    (ts.isBlock(holder) && (ts.isIfStatement(holder.parent) || ts.isCatchClause(holder.parent)));
  return inBranch && holder.statements.at(-1) === parent;
}

/** A call or an `await` that may give a member, or a variable that other functions assign, another value. */
export function mayChange(source: Source, paths: AccessPaths, at: CfgNode, path: AccessPath): boolean {
  const { root, parent } = path;
  const { binding } = root;
  // An import is a live binding, which its own module may assign.
  const isShared = binding
    ? (binding.writes.length > 0 && root.writer !== at.cfg) || (binding.kind === 'import' && !parent)
    : root.kind === 'global' && !!root.writes;
  // Code in any file can reach the members of a global or of a module's variable.
  const isPublic = root.kind === 'global' || (!!binding && ts.isSourceFile(binding.scope));
  if (!isShared && !parent) return false;
  if (at.kind === 'await')
    return isShared || isPublic || root.kind === 'this' || (!!path.writes && path.writer !== at.cfg);
  const call = at.ast as Invocation;
  const { pure, callback } = behaviourOf(source, call);
  if ((pure && !(callback && call.arguments?.some(isFunction))) || paths.of(call) === path) return false;
  if (isPublic && !calledApi(source, call)?.described) return true;
  // A function can reach a member without being given it.
  if (isShared || (!at.path && path.writes && path.writer !== at.cfg)) return true;
  const holds = (holder: AccessPath | undefined): boolean => !!holder && !!parent?.isWithin(holder);
  return holds(at.path) || !!call.arguments?.some((argument) => holds(paths.of(argument)));
}
