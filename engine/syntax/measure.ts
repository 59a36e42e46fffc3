import { isAssignmentKind } from 'ts-api-utils';
import ts from 'typescript';
import { TOP_LEVEL } from './function-facts';
import { functionName, identify, immediateName } from './function-names';
import { moduleRequests } from './imports/requests';
import { emptyMetrics, LONG_FUNCTION_LINES, type FunctionFacts, type Metrics } from './metrics';
import { isFunction, isIncrement, type FunctionNode } from './nodes';
import { perSource, type Source } from './parse';

export interface Measurement {
  metrics: Metrics;
  /** In source order. Top-level code is `<module>`, listed where it has logic of its own. */
  functions: FunctionFacts[];
}

const MODULE_LOGIC_WORTH_LISTING = 5;
const ASYNC_METHODS = new Set(['then', 'catch', 'finally', 'nextTick']);
const SCHEDULERS = new Set(['setTimeout', 'setInterval', 'setImmediate', 'queueMicrotask', 'requestAnimationFrame']);
const SUMMED = [
  'functions',
  'branches',
  'cognitive',
  'nestedLoops',
  'longFunctions',
  'asyncBoundaries',
  'mutations',
  'tryCatch',
] as const;

/** One walk that counts for the function it is in. Cognitive complexity follows SonarSource's definition. */
class Counter {
  readonly functions: FunctionFacts[] = [];
  readonly topLevel = emptyMetrics();
  private own = this.topLevel;
  /** The outermost control structure of the top level that is being counted, and the most complex so far. */
  private piece?: { node: ts.Node; cognitive: number };
  riskiest?: Counter['piece'];
  /** Control structures and anonymous functions around the current node. */
  private nesting = 0;
  /** Control structures alone. */
  private depth = 0;
  private loops = 0;

  constructor(private readonly source: Source) {}

  readonly visit = (node: ts.Node | undefined): void => {
    if (!node || node.kind <= ts.SyntaxKind.LastToken) return;
    if (isFunction(node)) return this.enterFunction(node);
    const { own } = this;
    switch (node.kind) {
      case ts.SyntaxKind.IfStatement:
        return this.enterIf(node as ts.IfStatement);
      case ts.SyntaxKind.ConditionalExpression:
        this.branch();
        return this.enterStructure(node);
      case ts.SyntaxKind.SwitchStatement:
        return this.enterStructure(node);
      case ts.SyntaxKind.CatchClause:
        own.cyclomatic++;
        return this.enterStructure(node);
      case ts.SyntaxKind.ForStatement:
      case ts.SyntaxKind.ForInStatement:
      case ts.SyntaxKind.ForOfStatement:
      case ts.SyntaxKind.WhileStatement:
      case ts.SyntaxKind.DoStatement:
        return this.enterLoop(node as ts.IterationStatement);
      case ts.SyntaxKind.CaseClause:
        this.branch();
        break;
      case ts.SyntaxKind.TryStatement:
        own.tryCatch++;
        break;
      case ts.SyntaxKind.BreakStatement:
      case ts.SyntaxKind.ContinueStatement:
        if ((node as ts.BreakStatement).label) this.addCognitive(node, 1);
        break;
      case ts.SyntaxKind.BinaryExpression:
        this.countOperator(node as ts.BinaryExpression);
        break;
      case ts.SyntaxKind.PrefixUnaryExpression:
      case ts.SyntaxKind.PostfixUnaryExpression:
        if (isIncrement(node as ts.PrefixUnaryExpression)) own.mutations++;
        break;
      case ts.SyntaxKind.DeleteExpression:
        own.mutations++;
        break;
      case ts.SyntaxKind.AwaitExpression:
        own.asyncBoundaries++;
        break;
      case ts.SyntaxKind.CallExpression:
        this.countCall(node as ts.CallExpression);
        break;
      case ts.SyntaxKind.NewExpression:
        if (((node as ts.NewExpression).expression as ts.Identifier).text === 'Promise') own.asyncBoundaries++;
        break;
      case ts.SyntaxKind.ImportDeclaration:
      case ts.SyntaxKind.ExportDeclaration:
      case ts.SyntaxKind.InterfaceDeclaration:
      case ts.SyntaxKind.TypeAliasDeclaration:
      case ts.SyntaxKind.TypeReference:
        return;
    }
    ts.forEachChild(node, this.visit);
  };

  private addCognitive(node: ts.Node, amount: number): void {
    this.own.cognitive += amount;
    if (this.own !== this.topLevel) return;
    if (this.depth === 0 || !this.piece) this.piece = { node, cognitive: 0 };
    this.piece.cognitive += amount;
    if (this.piece.cognitive > (this.riskiest?.cognitive ?? 0)) this.riskiest = this.piece;
  }

  private branch(): void {
    this.own.branches++;
    this.own.cyclomatic++;
  }

  private nested(node: ts.Node, whole: boolean): void {
    this.nesting++;
    this.own.maxNesting = Math.max(this.own.maxNesting, ++this.depth);
    if (whole) this.visit(node);
    else ts.forEachChild(node, this.visit);
    this.depth--;
    this.nesting--;
  }

  private enterStructure(node: ts.Node): void {
    this.addCognitive(node, 1 + this.nesting);
    this.nested(node, false);
  }

  private enterIf(first: ts.IfStatement): void {
    let arm: ts.Statement | undefined = first;
    for (; arm && ts.isIfStatement(arm); arm = arm.elseStatement) {
      this.branch();
      this.addCognitive(arm, arm === first ? 1 + this.nesting : 1);
      this.visit(arm.expression);
      this.nested(arm.thenStatement, true);
    }
    if (!arm) return;
    this.addCognitive(arm, 1);
    this.nested(arm, true);
  }

  private enterLoop(node: ts.IterationStatement): void {
    this.own.cyclomatic++;
    if (this.loops++) this.own.nestedLoops++;
    if ((node as ts.ForOfStatement).awaitModifier) this.own.asyncBoundaries++;
    this.enterStructure(node);
    this.loops--;
  }

  private countOperator(node: ts.BinaryExpression): void {
    const operator = node.operatorToken.kind;
    if (isAssignmentKind(operator)) {
      if (!isExport(node)) this.own.mutations++;
    } else if (
      operator === ts.SyntaxKind.AmpersandAmpersandToken ||
      operator === ts.SyntaxKind.BarBarToken ||
      operator === ts.SyntaxKind.QuestionQuestionToken
    ) {
      this.branch();
      // A run of one operator reads as one condition.
      if ((node.parent as Partial<ts.BinaryExpression>).operatorToken?.kind !== operator) this.addCognitive(node, 1);
    }
  }

  private countCall({ expression: callee }: ts.CallExpression): void {
    const isMethod = callee.kind === ts.SyntaxKind.PropertyAccessExpression;
    if (!isMethod && callee.kind !== ts.SyntaxKind.Identifier) return;
    const { text } = isMethod ? (callee as ts.PropertyAccessExpression).name : (callee as ts.Identifier);
    if (SCHEDULERS.has(text) || (isMethod && ASYNC_METHODS.has(text))) this.own.asyncBoundaries++;
  }

  private enterFunction(node: FunctionNode): void {
    if (!node.body) return;
    const named = functionName(node) ?? (this.own === this.topLevel ? immediateName(node) : undefined);
    const { own, nesting, depth, loops, source } = this;
    if (!named) {
      own.functions++;
      this.nesting++;
      ts.forEachChild(node, this.visit);
      this.nesting--;
      return;
    }
    const { id, name, line } = identify(source, named);
    const startLine = Math.min(line, source.lineOf(node));
    const endLine = source.lineOf(node.end - 1);
    const metrics = emptyMetrics();
    metrics.functions = 1;
    this.functions.push({ id, name, line, startLine, endLine, callback: named.callback, metrics });
    this.own = metrics;
    this.nesting = this.depth = this.loops = 0;
    ts.forEachChild(node, this.visit);
    this.own = own;
    this.nesting = nesting;
    this.depth = depth;
    this.loops = loops;
    // Named functions inside this one have already taken their lines off.
    metrics.lines = Math.max(1, metrics.lines + endLine - startLine + 1);
    own.lines -= endLine - startLine + 1;
    if (metrics.lines > LONG_FUNCTION_LINES) metrics.longFunctions = 1;
  }
}

/** CommonJS spells a declaration as an assignment: an export, or a function hung on an object at the top level. */
function isExport({ left, right, parent }: ts.BinaryExpression): boolean {
  let root: ts.Expression = left;
  while (root.kind === ts.SyntaxKind.PropertyAccessExpression) root = (root as ts.PropertyAccessExpression).expression;
  const { text } = root as Partial<ts.Identifier>;
  if (text === 'exports' || text === 'module') return true;
  return (
    parent.parent.kind === ts.SyntaxKind.SourceFile && (ts.isFunctionExpression(right) || ts.isArrowFunction(right))
  );
}

export const measure = perSource((source): Measurement => {
  const counter = new Counter(source);
  ts.forEachChild(source.tree, counter.visit);
  const { topLevel, functions, riskiest } = counter;
  const specifiers = moduleRequests(source).flatMap(({ specifier, indirect }) => (indirect ? [] : (specifier ?? [])));
  const metrics: Metrics = { ...topLevel, lines: source.lines, imports: new Set(specifiers).size };
  for (const { metrics: part } of functions) {
    for (const key of SUMMED) metrics[key] += part[key];
    metrics.cyclomatic += part.cyclomatic - 1;
    metrics.maxNesting = Math.max(metrics.maxNesting, part.maxNesting);
  }
  if (topLevel.cognitive >= MODULE_LOGIC_WORTH_LISTING) {
    topLevel.lines = Math.max(1, topLevel.lines + source.scriptLines);
    const riskiestLine = riskiest && source.lineOf(riskiest.node);
    functions.unshift({ ...TOP_LEVEL, startLine: 1, endLine: source.lines, riskiestLine, metrics: topLevel });
  }
  return { metrics, functions };
});
