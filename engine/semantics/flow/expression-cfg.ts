import { isAssignmentKind, isBindingPattern } from 'ts-api-utils';
import ts from 'typescript';
import { isIncrement, isTransparent, unwrap, type FunctionNode } from '../../syntax/nodes';
import type { Source } from '../../syntax/parse';
import { behaviourOf } from '../symbols/api';
import { assertedArgument, isBooleanCast, neverReturns } from './calls';
import { isAccess, isCall, isEquality } from './expressions';
import { ANY, NULLISH, PRESENT } from './facts';
import { predicateOf, presence, type Predicate } from './predicates';
import type { AccessPath, AccessPaths } from './access-paths';
import type { CfgNode } from './cfg';
import type { CfgWriter } from './cfg-writer';

/** The routes on which a condition is true, and false. */
export type Branches = [whenTrue: CfgNode[], whenFalse: CfgNode[]];

/** Writes the CFG nodes of expressions, in evaluation order. */
export abstract class ExpressionCfgBuilder {
  /** For a call or a member read, the dereference or the write that consumes its value, also through `await`. */
  readonly consumers = new Map<ts.Node, CfgNode>();

  constructor(
    protected readonly source: Source,
    protected readonly writer: CfgWriter,
    readonly paths: AccessPaths,
  ) {}

  protected abstract readonly visit: (node: ts.Node) => void;
  protected abstract closure(fn: FunctionNode): void;
  protected abstract exit(kind: 'return' | 'throw', node: ts.Node, value: ts.Expression | undefined): void;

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
        return this.either(() => this.condition(condition), whenTrue, whenFalse);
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
        return this.storedTest(unary);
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
    if (kind === 'dereference') this.writer.use(path);
    else if (path) path.lastAsked = cfgNode.id;
    const taken = kind === 'dereference' && consumedValue(node);
    if (taken) this.consumers.set(taken, cfgNode);
    return path;
  }

  protected write(target: ts.Node, path: AccessPath | undefined, value?: ts.Expression): void {
    if (!path) return;
    const cfgNode = this.writer.add('write', target, path);
    cfgNode.value = value && unwrap(value);
    path.writer = !path.writes || path.writer === cfgNode.cfg ? cfgNode.cfg : undefined;
    (path.writes ??= []).push(cfgNode);
    if (value && !isCall(value)) this.writer.use(this.paths.of(value));
    const taken = cfgNode.value && consumedValue(cfgNode.value);
    if (taken) this.consumers.set(taken, cfgNode);
  }

  /** Writes values that we do not know to a name, or to each part of a pattern. */
  protected writeAll(target: ts.Node): void {
    if (isBindingPattern(target) || ts.isArrayLiteralExpression(target))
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

  protected either(test: () => Branches, then: ts.Node, otherwise?: ts.Node): void {
    const { writer } = this;
    writer.branching(() => {
      const [whenTrue, whenFalse] = test();
      const { control } = writer;
      writer.join(whenTrue);
      this.visit(then);
      const end = writer.current;
      if (!otherwise) return void writer.join([end, ...whenFalse]);
      writer.apartFrom(control, () => {
        writer.join(whenFalse);
        this.visit(otherwise);
      });
      writer.join([end, writer.current]);
    });
  }

  private storedTest(node: ts.Expression): void {
    this.writer.branching(() => this.writer.join(this.condition(node, true).flat()));
  }

  protected condition(expression: ts.Expression, weak = false): Branches {
    const node = unwrap(expression);
    if (node.kind === ts.SyntaxKind.TrueKeyword || node.kind === ts.SyntaxKind.NumericLiteral)
      return (node as ts.NumericLiteral).text === '0' ? [[], [this.writer.current]] : [[this.writer.current], []];
    if (ts.isPrefixUnaryExpression(node) && node.operator === ts.SyntaxKind.ExclamationToken)
      return this.condition(node.operand, weak).reverse() as Branches;
    if (isCall(node) && node.arguments[0] && isBooleanCast(this.source, node))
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
    return this.branchOn(node, predicateOf(this.paths, node), weak);
  }

  /** Branches on a predicate whose subject has been evaluated. */
  protected branchOn(node: ts.Node, predicate: Predicate, weak: boolean): Branches {
    const { path, negated } = predicate;
    const tests = this.writer.branch(node, path);
    for (const test of tests) {
      Object.assign(test, { predicate, holds: (test === tests[0]) !== negated, weak });
      if (path) (path.tests ??= []).push(test);
    }
    if (path) path.lastAsked = tests[0].id;
    return [[tests[0]], [tests[1]]];
  }

  /** Continues on the branch where the subject is not nullish, and returns the other branch. */
  protected assumePresent(subject: ts.Expression): CfgNode[] {
    const [present, missing] = this.branchOn(subject, presence(this.paths, subject, PRESENT, ANY), true);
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
    if (!optional || !(isAccess(link) || isCall(link))) return operands.forEach(this.visit);
    const holder = link.expression;
    this.writer.branching(() => {
      const skipped = this.assumePresent(holder);
      operands.forEach(this.visit);
      this.writer.join([this.writer.current, ...skipped]);
    });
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
    const asserted = isCall(call) ? assertedArgument(this.source, call) : undefined;
    const needed = operands.length > 0 ? behaviourOf(this.source, call).dereferences : undefined;
    if (!asserted && !needed) this.operandsOfChain(call, operands);
    else
      operands.forEach((operand, index) => {
        if (operand === asserted) this.writer.branching(() => this.assertion(operand));
        else if (needed?.includes(index)) this.dereference(operand);
        else this.visit(operand);
      });
    const cfgNode = this.writer.add('call', call, receiver);
    if (receiver) (receiver.methodCalls ??= []).push(cfgNode);
    for (const operand of operands) if (!isCall(operand)) this.writer.use(this.paths.of(operand));
    if (isCall(call) && neverReturns(this.source, call)) this.exit('throw', call, undefined);
  }

  private assertion(condition: ts.Expression): void {
    const [holds, fails] = this.condition(condition, true);
    this.writer.join(fails);
    this.exit('throw', condition, undefined);
    this.writer.join(holds);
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
        return this.either(() => this.condition(left), right);
      case ts.SyntaxKind.BarBarToken:
        return this.either(() => this.condition(left, true).reverse() as Branches, right);
      case ts.SyntaxKind.QuestionQuestionToken:
        this.visit(left);
        return this.either(() => this.branchOn(left, presence(this.paths, unwrap(left), NULLISH), true), right);
      case ts.SyntaxKind.InKeyword:
        this.visit(left);
        return void this.dereference(right);
    }
    if (isEquality(operator)) return this.storedTest(node);
    if (!isAssignmentKind(operator)) return this.operands(node);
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

function consumedValue(node: ts.Expression): ts.Expression | undefined {
  const inner = node.kind === ts.SyntaxKind.AwaitExpression ? unwrap((node as ts.AwaitExpression).expression) : node;
  return isCall(inner) || isAccess(inner) ? inner : undefined;
}
