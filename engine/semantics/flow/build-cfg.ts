import ts from 'typescript';
import { isFunction, unwrap, type FunctionNode } from '../../syntax/nodes';
import { perSource, type Source } from '../../syntax/parse';
import { ExpressionCfgBuilder } from './expression-cfg';
import { runsSynchronously } from './calls';
import { CfgWriter } from './cfg-writer';
import { AccessPaths } from './access-paths';
import { equality } from './predicates';
import type { Cfg, CfgNode } from './cfg';

/** The control-flow graphs of a file. */
export interface Flow {
  cfgs: ReadonlyMap<ts.Node, Cfg>;
  paths: AccessPaths;
  /** For a call or a member read, the dereference or the write that consumes its value, also through `await`. */
  consumers: ReadonlyMap<ts.Node, CfgNode>;
}

/** A statement that `break` or `continue` can leave. */
interface Target {
  node: ts.Node;
  breaks: CfgNode[];
  continues: CfgNode[];
  /** How many `break` and `continue` statements name it. */
  jumps: number;
}

const newCfg = (node: Cfg['ast'], createdAt?: CfgNode, home?: Cfg): Cfg => ({
  ast: node,
  nodes: [],
  createdAt,
  home,
  lastUses: new Map(),
  exits: [],
});

class CfgBuilder extends ExpressionCfgBuilder implements Flow {
  readonly cfgs = new Map<ts.Node, Cfg>();
  private targets: Target[] = [];

  constructor(source: Source) {
    super(source, new CfgWriter(newCfg(source.tree)), new AccessPaths(source));
    this.cfgs.set(source.tree, this.writer.cfg);
  }

  readonly visit = (node: ts.Node): void => {
    const { kind } = node;
    if (kind <= ts.SyntaxKind.LastToken || (kind >= ts.SyntaxKind.FirstTypeNode && kind <= ts.SyntaxKind.LastTypeNode))
      return;
    if (isFunction(node)) return this.closure(node);
    switch (kind) {
      case ts.SyntaxKind.InterfaceDeclaration:
      case ts.SyntaxKind.TypeAliasDeclaration:
      case ts.SyntaxKind.ImportDeclaration:
      case ts.SyntaxKind.TypeParameter:
        return;
      case ts.SyntaxKind.VariableDeclaration:
        return this.declaration(node as ts.VariableDeclaration);
      case ts.SyntaxKind.IfStatement: {
        const { expression, thenStatement, elseStatement } = node as ts.IfStatement;
        return this.either(() => this.condition(expression), thenStatement, elseStatement);
      }
      case ts.SyntaxKind.ReturnStatement:
        return this.exit('return', node, (node as ts.ReturnStatement).expression);
      case ts.SyntaxKind.ThrowStatement:
        return this.exit('throw', node, (node as ts.ThrowStatement).expression);
      case ts.SyntaxKind.BreakStatement:
      case ts.SyntaxKind.ContinueStatement:
        return this.jump(node as ts.BreakOrContinueStatement);
      case ts.SyntaxKind.WhileStatement:
      case ts.SyntaxKind.DoStatement:
      case ts.SyntaxKind.ForStatement:
        return this.leavable(node, (target) => this.loop(node as ts.ForStatement, target));
      case ts.SyntaxKind.ForInStatement:
      case ts.SyntaxKind.ForOfStatement:
        return this.leavable(node, (target) => this.iteration(node as ts.ForInOrOfStatement, target));
      case ts.SyntaxKind.SwitchStatement:
        return this.leavable(node, () => this.cases(node as ts.SwitchStatement));
      case ts.SyntaxKind.LabeledStatement:
        return this.leavable(node, () => this.visit((node as ts.LabeledStatement).statement));
      case ts.SyntaxKind.TryStatement:
        return this.tryStatement(node as ts.TryStatement);
      default:
        this.expression(node);
    }
  };

  protected closure(fn: FunctionNode): void {
    if (!fn.body) return;
    const { writer, targets } = this;
    const { cfg: outer, control, jumps } = writer;
    const creation = writer.add('closure', fn);
    // A declared function can be called from anywhere in its scope, so nothing is known where it starts.
    const isDeclared = fn.kind === ts.SyntaxKind.FunctionDeclaration;
    const home = runsSynchronously(this.source, fn) ? (outer.home ?? outer) : undefined;
    const cfg = (creation.inner = newCfg(fn, isDeclared ? undefined : creation, home));
    if (isDeclared) writer.control = undefined;
    this.cfgs.set(fn, cfg);
    this.targets = [];
    writer.enter(cfg);
    for (const { initializer } of fn.parameters) if (initializer) this.maybe(initializer);
    if (fn.body.kind === ts.SyntaxKind.Block) this.visit(fn.body);
    else this.exit('return', fn.body, fn.body);
    if (writer.current.reachable) cfg.end = writer.add('join', fn.body);
    this.targets = targets;
    Object.assign(writer, { cfg: outer, current: creation, control, jumps });
  }

  protected exit(kind: 'return' | 'throw', node: ts.Node, value: ts.Expression | undefined): void {
    const { writer } = this;
    if (value) this.visit(value);
    const exit = writer.add(kind, node, value && this.paths.of(value));
    exit.value = value && unwrap(value);
    writer.use(exit.path);
    if (exit.reachable) writer.cfg.exits.push(exit);
    writer.leave();
  }

  private declaration({ name, initializer, parent }: ts.VariableDeclaration): void {
    if (name.kind !== ts.SyntaxKind.Identifier) {
      if (initializer) this.dereference(initializer);
      return this.writeAll(name);
    }
    if (initializer) this.visit(initializer);
    const path = this.paths.ofName(name);
    // A second `var a;` leaves the value as it is.
    const repeated =
      !initializer && !(parent.flags & ts.NodeFlags.BlockScoped) && path.binding?.declarations.length !== 1;
    if (path.kind !== 'this' && !repeated) this.write(name, path, initializer);
  }

  private leavable(node: ts.Node, build: (target: Target) => void): void {
    const { writer } = this;
    const target: Target = { node, breaks: [], continues: [], jumps: 0 };
    writer.branching(
      () => {
        this.targets.push(target);
        build(target);
        this.targets.pop();
        writer.jumps -= target.jumps;
        writer.join([writer.current, ...target.breaks]);
      },
      ts.isIterationStatement(node, false),
    );
  }

  private jump({ kind, label }: ts.BreakOrContinueStatement): void {
    const breaks = kind === ts.SyntaxKind.BreakStatement;
    const labelled = (node: ts.Node): boolean => ts.isLabeledStatement(node) && node.label.text === label?.text;
    const target = this.targets.findLast(({ node }) => {
      if (label) return labelled(breaks ? node : node.parent);
      return ts.isIterationStatement(node, false) || (breaks && ts.isSwitchStatement(node));
    });
    target?.[breaks ? 'breaks' : 'continues'].push(this.writer.current);
    if (target) target.jumps++;
    this.writer.leave();
  }

  private loop(node: ts.ForStatement | ts.WhileStatement | ts.DoStatement, target: Target): void {
    const { writer } = this;
    const isFor = node.kind === ts.SyntaxKind.ForStatement;
    const condition = isFor ? node.condition : node.expression;
    const test = (): void => {
      if (!condition) return;
      const [whenTrue, whenFalse] = this.condition(condition);
      target.breaks.push(...whenFalse);
      writer.join(whenTrue);
    };
    if (isFor && node.initializer) this.visit(node.initializer);
    const head = writer.join([writer.current], true);
    if (node.kind !== ts.SyntaxKind.DoStatement) test();
    this.visit(node.statement);
    writer.join([writer.current, ...target.continues]);
    if (isFor && node.incrementor) this.visit(node.incrementor);
    if (node.kind === ts.SyntaxKind.DoStatement) test();
    writer.repeat(head);
    writer.stop();
  }

  private iteration(node: ts.ForInOrOfStatement, target: Target): void {
    const { writer } = this;
    const { expression, initializer } = node;
    if (node.kind === ts.SyntaxKind.ForOfStatement) this.dereference(expression);
    else this.visit(expression);
    const head = writer.join([writer.current], true);
    if (node.kind === ts.SyntaxKind.ForOfStatement && node.awaitModifier) writer.add('await', node);
    target.breaks.push(...this.assumePresent(expression));
    this.writeAll(
      ts.isVariableDeclarationList(initializer) ? (initializer.declarations[0]?.name ?? expression) : initializer,
    );
    this.visit(node.statement);
    writer.join([writer.current, ...target.continues]);
    writer.repeat(head);
    writer.stop();
  }

  private cases({ expression, caseBlock: { clauses } }: ts.SwitchStatement): void {
    const { writer } = this;
    this.visit(expression);
    const entries = clauses.map((clause) => {
      if (clause.kind === ts.SyntaxKind.DefaultClause) return undefined;
      if (expression.kind !== ts.SyntaxKind.TrueKeyword) this.visit(clause.expression);
      const [matches, differs] =
        expression.kind === ts.SyntaxKind.TrueKeyword
          ? this.condition(clause.expression)
          : this.branchOn(expression, equality(this.paths, expression, clause.expression, true), false);
      writer.join(differs);
      return matches;
    });
    const unmatched = writer.current;
    writer.stop();
    clauses.forEach((clause, index) => {
      writer.join([writer.current, ...(entries[index] ?? [unmatched])]);
      for (const statement of clause.statements) this.visit(statement);
    });
    if (!entries.includes(undefined)) writer.join([writer.current, unmatched]);
  }

  private tryStatement({ tryBlock, catchClause, finallyBlock }: ts.TryStatement): void {
    const { writer } = this;
    const { nodes: cfgNodes } = writer.cfg;
    const writesFrom = (place: number): CfgNode[] =>
      cfgNodes.slice(place).filter((cfgNode) => cfgNode.kind === 'write');
    const entry = writer.current;
    const first = cfgNodes.length;
    this.visit(tryBlock);
    // A throw can come before anything is written, or after any write.
    const thrown = [entry, ...writesFrom(first)];
    if (catchClause) {
      const end = writer.current;
      writer.join(thrown);
      if (catchClause.variableDeclaration) this.writeAll(catchClause.variableDeclaration.name);
      this.visit(catchClause.block);
      writer.join([end, writer.current]);
    }
    if (!finallyBlock) return;
    // The block is a side branch, because the routes that enter it by a throw must not go on after it.
    const end = writer.current;
    writer.join([...new Set([end, entry, ...writesFrom(first)])]);
    const start = cfgNodes.length;
    this.visit(finallyBlock);
    // One write for each path, or blocks inside blocks would double them at each level.
    const written = new Map(writesFrom(start).map(({ path, ast }) => [path, ast]));
    writer.current = writer.current.reachable ? end : writer.current;
    for (const [path, node] of written) this.write(node, path);
  }
}

export const flowOf = perSource((source): Flow => {
  const builder = new CfgBuilder(source);
  source.tree.statements.forEach(builder.visit);
  return builder;
});
