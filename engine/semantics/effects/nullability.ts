import ts from 'typescript';
import { unwrap, type FunctionNode } from '../../syntax/nodes';
import type { Source } from '../../syntax/parse';
import { scopesOf, type Binding } from '../../syntax/scopes';
import type { Nullability, FunctionSummary } from './summary';
import { flowOf } from '../flow/build-cfg';
import { conditionOver } from '../flow/correlation';
import {
  calledName,
  contains,
  isCall,
  nullishName,
  operatorOf,
  receiverOf,
  seenThrough,
  soleValue,
  within,
} from '../flow/expressions';
import { isAsserted } from '../flow/results';
import type { Cfg } from '../flow/cfg';

const SEARCH =
  /^(?:find|findLast|findOne\w*|findBy\w+|findUnique|findFirst|get|match|exec|querySelector|getElementById|closest)$/;

const CUTS_TEXT = /^(?:split|slice|substring|trim|toLowerCase|toUpperCase)$/;

/** The values that an expression can have, through `?:`, `||` and `??`. */
export function outcomes(value: ts.Expression): ts.Expression[] {
  const node = unwrap(value);
  if (ts.isConditionalExpression(node)) return [...outcomes(node.whenTrue), ...outcomes(node.whenFalse)];
  const operator = operatorOf(node);
  if (operator !== ts.SyntaxKind.BarBarToken && operator !== ts.SyntaxKind.QuestionQuestionToken) return [node];
  // The left side is the value only when it is there, which the whole expression stands for.
  return [node, ...outcomes((node as ts.BinaryExpression).right)];
}

/** The kind of a name's binding. A constant that is cut from a parameter counts as one, and a written-out table as none. */
function originOf(source: Source, name: ts.Identifier): Binding['kind'] | undefined {
  const { bindingOf } = scopesOf(source);
  const binding = bindingOf(name);
  const value = soleValue(binding);
  if (!value) return binding?.kind;
  if (ts.isObjectLiteralExpression(value) && value.properties.length > 0) return undefined;
  const calls = within<ts.CallExpression>(source, value, ts.SyntaxKind.CallExpression);
  const kinds = within<ts.Identifier>(source, value, ts.SyntaxKind.Identifier).flatMap(
    (it) => bindingOf(it)?.kind ?? [],
  );
  const isCut = calls.length > 0 && calls.every((call) => CUTS_TEXT.test(calledName(call)));
  return isCut && kinds.length > 0 && kinds.every((kind) => kind === 'parameter') ? 'parameter' : binding?.kind;
}

/** The arguments alone decide whether this place is reached, so a caller may know that it is not. */
function dependsOnArguments(source: Source, fn: FunctionNode, place: ts.Node): boolean {
  let inner = place;
  while (inner !== fn && !conditionOver(inner)) inner = inner.parent;
  const condition = inner === fn ? undefined : conditionOver(inner);
  const { bindingOf } = scopesOf(source);
  const asksOnlyArguments = (test: ts.Node): boolean => {
    const kinds = within<ts.Identifier>(source, test, ts.SyntaxKind.Identifier).map((name) => originOf(source, name));
    const asksState = within(source, test, ts.SyntaxKind.ThisKeyword).length > 0;
    return (
      kinds.includes('parameter') &&
      !asksState &&
      !kinds.some((kind) => kind === 'const' || kind === 'let' || kind === 'var')
    );
  };
  // A closure that asks only about the variables around it has a caller that sees the same ones.
  const asksOnlySurroundings = (test: ts.Node): boolean => {
    const scopes = within<ts.Identifier>(source, test, ts.SyntaxKind.Identifier).flatMap(
      (name) => bindingOf(name)?.scope ?? [],
    );
    return scopes.length > 0 && scopes.every((scope) => !contains(fn, scope));
  };
  const checksRange = (test: ts.Node): boolean =>
    ts.isBinaryExpression(test) &&
    /^[<>]=?$/.test(test.operatorToken.getText()) &&
    bindingOf(test.left)?.kind === 'parameter';
  if (condition) return checksRange(condition) || asksOnlyArguments(condition) || asksOnlySurroundings(condition);
  const statements = ts.isBlock(fn.body as ts.Node) ? (fn.body as ts.Block).statements : [];
  const cases = statements.filter((statement) => statement.end <= place.pos && !ts.isVariableStatement(statement));
  return (
    cases.length > 0 &&
    cases.every((node) => ts.isSwitchStatement(node) || (ts.isIfStatement(node) && asksOnlyArguments(node.expression)))
  );
}

/** `rows ? rows[0] : null` is a habit: the list is there, and what can be missing is its first row. */
const isForAbsentList = ({ parent }: ts.Node): boolean =>
  ts.isConditionalExpression(parent) && parent.whenTrue.getText() === `${parent.condition.getText()}[0]`;

function isLookup(source: Source, value: ts.Expression): boolean {
  const { paths } = flowOf(source);
  const found = seenThrough(source, value);
  const node = ts.isAwaitExpression(found) ? unwrap(found.expression) : found;
  if (isAsserted(value) || isAsserted(node) || (value !== found && paths.of(value)?.tests)) return false;
  if (isCall(node))
    return (
      SEARCH.test(calledName(node)) &&
      !!receiverOf(node) &&
      node.arguments.length === 1 &&
      (calledName(node) !== 'get' || (found === node && !ts.isLiteralExpression(node.arguments[0] as ts.Node)))
    );
  if (node.flags & ts.NodeFlags.OptionalChain) return true;
  return ts.isElementAccessExpression(node) && ts.isIdentifier(node.argumentExpression) && !paths.of(node)?.writes;
}

function isOverloaded(source: Source, { name, parent }: FunctionNode): boolean {
  if (!name) return false;
  if (!ts.isClassLike(parent)) return (scopesOf(source).bindingOf(name)?.declarations.length ?? 1) > 1;
  const isSignature = (member: ts.ClassElement): boolean => ts.isMethodDeclaration(member) && !member.body;
  return (
    source.typed && parent.members.some((member) => isSignature(member) && member.name?.getText() === name.getText())
  );
}

/** The strongest sign that a function which returns values can also return null or undefined. */
export function nullabilityOf(
  source: Source,
  fn: FunctionNode,
  cfg: Cfg,
  returns: readonly { at: ts.Node; value?: ts.Expression }[],
): FunctionSummary['nullable'] {
  const places = returns.flatMap(({ at, value }): { at: ts.Node; value?: ts.Expression }[] =>
    value ? outcomes(value).map((outcome) => ({ at: outcome, value: outcome })) : [{ at }],
  );
  const empties = places.filter(({ value }) => !value || nullishName(value));
  // A method that only ever returns null is there to be overridden.
  if (empties.length === places.length) return undefined;
  // Overloads tie the result to the arguments.
  const overloaded = isOverloaded(source, fn);
  const graded = empties.map(({ at, value }): [Nullability, number, 'null' | 'undefined'] => {
    const excused =
      overloaded || isForAbsentList(at) || (value && isAsserted(value)) || dependsOnArguments(source, fn, at);
    return [excused ? 'conditional' : 'explicit', source.lineOf(at), (value && nullishName(value)) ?? 'undefined'];
  });
  const last = ts.isBlock(fn.body as ts.Node) ? (fn.body as ts.Block).statements.at(-1) : undefined;
  // A constructor that may be called without `new` runs to its end only with it.
  if (
    cfg.fallsOff &&
    last &&
    !fn.body?.getText().slice(0, 300).includes('this instanceof') &&
    !ts.isSwitchStatement(last)
  ) {
    const chain =
      ts.isIfStatement(last) &&
      (last.elseStatement !== undefined || dependsOnArguments(source, fn, last.thenStatement));
    graded.push([chain || overloaded ? 'conditional' : 'explicit', source.lineOf(fn.end - 1), 'undefined']);
  }
  const explicit = graded.find(([how]) => how === 'explicit');
  if (explicit) return graded.every(([, , value]) => value === explicit[2]) ? explicit : ['explicit', explicit[1]];
  const lookup = places.find(({ value }) => value && isLookup(source, value));
  return lookup ? ['lookup', source.lineOf(lookup.at)] : graded[0];
}
