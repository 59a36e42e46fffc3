import ts from 'typescript';
import { isAssignmentOperator, isIncrement, isTransparent, unwrap, type FunctionNode } from '../../syntax/nodes';
import { calledName, isAccess, isCall, lastName, receiverOf } from './expressions';
import type { AccessPath, AccessPaths } from './access-paths';
import { equality, predicateOf, type Predicate } from './predicates';
import type { CfgNode, CfgWriter } from './cfg';

/** The routes on which a condition is true, and false. */
export type Branches = [whenTrue: CfgNode[], whenFalse: CfgNode[]];

const ASSERTION = /^(?:assert|ok|invariant|strict)$/;

/** Writes the CFG nodes of expressions, in evaluation order. */
export abstract class ExpressionCfgBuilder {
  /** For a call or a member read, the dereference or the write that consumes its value, also through `await`. */
  readonly consumers = new Map<ts.Node, CfgNode>();

  constructor(
    protected readonly writer: CfgWriter,
    readonly paths: AccessPaths,
  ) {}

  protected abstract readonly visit: (node: ts.Node) => void;
  protected abstract closure(fn: FunctionNode): void;

  protected expression(node: ts.Node): void {
    switch (node.kind) {
      case ts.SyntaxKind.PropertyAccessExpression:
      case ts.SyntaxKind.ElementAccessExpression:
        return void this.access(node as ts.AccessExpression);
      case ts.SyntaxKind.CallExpression:
      case ts.SyntaxKind.NewExpression:
        return this.call(node as ts.CallExpression);
      case ts.SyntaxKind.BinaryExpression:
        return this.binary(node as ts.BinaryExpression);
      case ts.SyntaxKind.ConditionalExpression: {
        const { condition, whenTrue, whenFalse } = node as ts.ConditionalExpression;
        return this.either(this.condition(condition), whenTrue, whenFalse);
      }
      case ts.SyntaxKind.AwaitExpression:
      case ts.SyntaxKind.YieldExpression:
        ts.forEachChild(node, this.visit);
        return void this.writer.add('await', node);
      case ts.SyntaxKind.PrefixUnaryExpression:
      case ts.SyntaxKind.PostfixUnaryExpression: {
        const unary = node as ts.PrefixUnaryExpression;
        if (isIncrement(unary)) return this.write(unary.operand, this.value(unary.operand));
        // A stored `!x` tests `x` as much as an `if` does.
        if (unary.operator !== ts.SyntaxKind.ExclamationToken) return this.visit(unary.operand);
        return void this.writer.join(this.condition(unary, true).flat());
      }
      case ts.SyntaxKind.DeleteExpression: {
        const { expression } = node as ts.DeleteExpression;
        return this.write(expression, this.value(expression));
      }
      case ts.SyntaxKind.SpreadElement:
        return void this.dereference((node as ts.SpreadElement).expression);
      default:
        ts.forEachChild(node, this.visit);
    }
  }

  /** Evaluates an expression, and gives its path. */
  protected value(expression: ts.Expression): AccessPath | undefined {
    const node = unwrap(expression);
    if (node.kind === ts.SyntaxKind.Identifier) return this.paths.ofName(node as ts.Identifier);
    if (isAccess(node)) return this.paths.ofAccess(this.access(node), node);
    this.visit(node);
    return this.paths.of(node);
  }

  /** Evaluates an expression that throws if it is nullish. */
  protected dereference(
    expression: ts.Expression,
    kind: 'dereference' | 'optional-access' = 'dereference',
  ): AccessPath | undefined {
    const node = unwrap(expression);
    const path = this.value(node);
    if (path?.kind === 'this' || (!path && !consumedValue(node))) return path;
    const cfgNode = this.writer.add(kind, node, path);
    if (path) (kind === 'dereference' ? (path.dereferences ??= []) : (path.optionalAccesses ??= [])).push(cfgNode);
    const taken = kind === 'dereference' && consumedValue(node);
    if (taken) this.consumers.set(taken, cfgNode);
    return path;
  }

  protected write(target: ts.Node, path: AccessPath | undefined, value?: ts.Expression): void {
    if (!path) return;
    const cfgNode = this.writer.add('write', target, path);
    cfgNode.value = value && unwrap(value);
    (path.writes ??= []).push(cfgNode);
    const taken = cfgNode.value && consumedValue(cfgNode.value);
    if (taken) this.consumers.set(taken, cfgNode);
  }

  /** Writes values that we do not know to a name, or to each part of a pattern. */
  protected writeAll(target: ts.Node): void {
    if (ts.isObjectBindingPattern(target) || ts.isArrayBindingPattern(target) || ts.isArrayLiteralExpression(target))
      for (const element of target.elements) this.writeAll(element);
    else if (ts.isObjectLiteralExpression(target)) for (const property of target.properties) this.writeAll(property);
    else if (ts.isBindingElement(target) || ts.isShorthandPropertyAssignment(target)) {
      if (ts.isBindingElement(target) && target.initializer) this.maybe(target.initializer);
      this.writeAll(target.name);
    } else if (ts.isPropertyAssignment(target)) this.writeAll(target.initializer);
    else if (ts.isSpreadElement(target) || ts.isSpreadAssignment(target)) this.writeAll(target.expression);
    else if (ts.isBinaryExpression(target)) this.writeAll(target.left);
    else if (!ts.isOmittedExpression(target)) this.write(target, this.value(target as ts.Expression));
  }

  /** Evaluates something that may be skipped, such as a default. */
  protected maybe(node: ts.Node): void {
    const before = this.writer.current;
    this.visit(node);
    if (this.writer.current !== before) this.writer.join([before, this.writer.current]);
  }

  protected either([whenTrue, whenFalse]: Branches, then: ts.Node, otherwise: ts.Node | undefined): void {
    this.writer.join(whenTrue);
    this.visit(then);
    const end = this.writer.current;
    if (!otherwise) return void this.writer.join([end, ...whenFalse]);
    this.writer.join(whenFalse);
    this.visit(otherwise);
    this.writer.join([end, this.writer.current]);
  }

  protected condition(expression: ts.Expression, weak = false): Branches {
    const node = unwrap(expression);
    if (node.kind === ts.SyntaxKind.TrueKeyword || node.kind === ts.SyntaxKind.NumericLiteral)
      return (node as ts.NumericLiteral).text === '0' ? [[], [this.writer.current]] : [[this.writer.current], []];
    if (ts.isPrefixUnaryExpression(node) && node.operator === ts.SyntaxKind.ExclamationToken)
      return this.condition(node.operand, weak).reverse() as Branches;
    if (isCall(node) && node.arguments[0] && (node.expression as ts.Identifier).text === 'Boolean')
      return this.condition(node.arguments[0], weak);
    const operator = ts.isBinaryExpression(node) ? node.operatorToken.kind : undefined;
    const and = operator === ts.SyntaxKind.AmpersandAmpersandToken;
    if (and || operator === ts.SyntaxKind.BarBarToken) {
      const [leftTrue, leftFalse] = this.condition((node as ts.BinaryExpression).left, weak);
      this.writer.join(and ? leftTrue : leftFalse);
      const [rightTrue, rightFalse] = this.condition((node as ts.BinaryExpression).right, weak);
      return and ? [rightTrue, [...leftFalse, ...rightFalse]] : [[...leftTrue, ...rightTrue], rightFalse];
    }
    if (isEquality(operator)) this.operands(node as ts.BinaryExpression);
    else this.visit(node);
    return this.branchOn(node, predicateOf(node), weak);
  }

  /** Branches on a predicate whose subject has been evaluated. */
  protected branchOn(node: ts.Node, predicate: Predicate, weak: boolean): Branches {
    const path = this.paths.of(predicate.subject);
    const from = this.writer.current;
    const branch = (answer: boolean): CfgNode[] => {
      const cfgNode = this.writer.add('test', node, path, from);
      cfgNode.predicate = predicate.key;
      cfgNode.holds = answer;
      cfgNode.nullness = answer ? predicate.ifHolds : predicate.ifFails;
      cfgNode.value = predicate.comparedWith;
      cfgNode.weak = weak;
      if (path) (path.tests ??= []).push(cfgNode);
      return [cfgNode];
    };
    return [branch(!predicate.negated), branch(predicate.negated)];
  }

  /** Continues on the branch where the subject is not nullish, and returns the other branch. */
  protected assumePresent(subject: ts.Expression): CfgNode[] {
    const [present, missing] = this.branchOn(
      subject,
      { subject, key: 'there', negated: false, ifHolds: 'present' },
      true,
    );
    this.writer.join(present);
    return missing;
  }

  /** Gives the path of the receiver. */
  private access(node: ts.AccessExpression): AccessPath | undefined {
    const receiver = this.dereference(node.expression, node.questionDotToken ? 'optional-access' : 'dereference');
    if (node.kind === ts.SyntaxKind.ElementAccessExpression) this.operandsOfChain(node, [node.argumentExpression]);
    return receiver;
  }

  /** After `a?.`, keys and arguments are evaluated only if `a` is there. */
  private operandsOfChain(chain: ts.AccessExpression | ts.CallExpression, operands: readonly ts.Expression[]): void {
    let link: ts.Expression = chain;
    const optional = operands.length > 0 && chain.flags & ts.NodeFlags.OptionalChain;
    while (
      optional &&
      (isAccess(link) || isCall(link) || isTransparent(link)) &&
      !('questionDotToken' in link && link.questionDotToken)
    )
      link = link.expression;
    const skipped = optional && (isAccess(link) || isCall(link)) ? this.assumePresent(link.expression) : undefined;
    for (const operand of operands) this.visit(operand);
    if (skipped) this.writer.join([this.writer.current, ...skipped]);
  }

  private call(call: ts.CallExpression): void {
    const callee = unwrap(call.expression);
    let receiver: AccessPath | undefined;
    if (!isAccess(callee) || call.questionDotToken)
      receiver = this.dereference(callee, call.questionDotToken ? 'optional-access' : 'dereference')?.parent;
    else receiver = this.access(callee);
    const called = this.paths.of(callee);
    if (called) called.calls++;
    // `new C` has no list of arguments.
    const operands = (call.arguments as readonly ts.Expression[] | undefined) ?? [];
    const [first] = operands;
    const name = calledName(call);
    if (first && ASSERTION.test(name) && (!receiver || receiver.name === 'assert')) {
      this.writer.join(this.condition(first, true)[0]);
      this.operandsOfChain(call, operands.slice(1));
    } else if (first && needsObject(call, name, receiver)) {
      this.dereference(first);
      this.operandsOfChain(call, operands.slice(1));
    } else this.operandsOfChain(call, operands);
    this.writer.add('call', call, receiver);
  }

  private operands({ left, right }: ts.BinaryExpression): void {
    this.visit(left);
    this.visit(right);
  }

  private binary(node: ts.BinaryExpression): void {
    const { left, right } = node;
    const operator = node.operatorToken.kind;
    switch (operator) {
      case ts.SyntaxKind.AmpersandAmpersandToken:
        return this.either(this.condition(left), right, undefined);
      case ts.SyntaxKind.BarBarToken:
        return this.either(this.condition(left, true).reverse() as Branches, right, undefined);
      case ts.SyntaxKind.QuestionQuestionToken:
        this.visit(left);
        return this.either(this.branchOn(left, equality(left, NULL, false, false), true), right, undefined);
      case ts.SyntaxKind.InKeyword:
        this.visit(left);
        return void this.dereference(right);
    }
    if (isEquality(operator)) return void this.writer.join(this.condition(node, true).flat());
    if (!isAssignmentOperator(operator)) return this.operands(node);
    if (left.kind === ts.SyntaxKind.ObjectLiteralExpression || left.kind === ts.SyntaxKind.ArrayLiteralExpression) {
      this.dereference(right);
      return this.writeAll(left);
    }
    const path = this.value(left);
    const logical =
      operator >= ts.SyntaxKind.BarBarEqualsToken && operator <= ts.SyntaxKind.QuestionQuestionEqualsToken;
    if (logical) this.maybe(right);
    else this.visit(right);
    this.write(left, path, operator === ts.SyntaxKind.EqualsToken ? right : undefined);
  }
}

const NULL = ts.factory.createNull();

const isEquality = (operator: ts.SyntaxKind | undefined = ts.SyntaxKind.Unknown): boolean =>
  operator >= ts.SyntaxKind.EqualsEqualsToken && operator <= ts.SyntaxKind.ExclamationEqualsEqualsToken;

function consumedValue(node: ts.Expression): ts.Expression | undefined {
  const inner = node.kind === ts.SyntaxKind.AwaitExpression ? unwrap((node as ts.AwaitExpression).expression) : node;
  return isCall(inner) || isAccess(inner) ? inner : undefined;
}

/** Built-in functions that throw when their first argument is null or undefined. */
function needsObject(call: ts.CallExpression, name: string, receiver: AccessPath | undefined): boolean {
  if (name === 'call') return /^hasOwn(?:Property)?$/.test(lastName(receiverOf(call) ?? call));
  if (receiver?.name === 'path' && !receiver.parent)
    return /^(?:join|resolve|dirname|basename|extname|normalize|isAbsolute)$/.test(name);
  if (receiver?.kind !== 'global') return false;
  if (receiver.name === 'Object') return /^(?:keys|values|entries|hasOwn)$/.test(name);
  return name === 'from' && (receiver.name === 'Array' || receiver.name === 'Buffer');
}
