import ts from 'typescript';
import { callTaking, isFunction, unwrap, withWrappers } from '../../syntax/nodes';
import type { Source } from '../../syntax/parse';
import { flowOf } from './build-cfg';
import { correlatedNames, conditionOver, constructOf, contradicts, mentionsAny } from './correlation';
import { calledName, contains, isCall, isCaught, lastName, receiverOf, within } from './expressions';
import type { AccessPath } from './access-paths';
import { newMark, type CfgNode } from './cfg';

/** A dereference that can be reached while its value is nullish. */
export interface ReachableDereference {
  /** The first such dereference. */
  at: CfgNode;
  /** Nothing but an unrelated early exit can keep the nullish value from a dereference, and nothing catches the error. */
  certain: boolean;
}

/** A call that gets the value as an argument, before anything has checked it. */
export interface EscapingArgument {
  call: ts.CallExpression;
  index: number;
  certain: boolean;
}

/** Where a nullish value ends up unguarded. */
export interface Sinks {
  dereference?: ReachableDereference;
  escape?: EscapingArgument;
}

/** What the missing value is, where that is known. */
export type Missing = 'null' | 'undefined' | undefined;

const SYNCHRONOUS = /^(?:forEach|map|flatMap|filter|find(?:Last)?(?:Index)?|some|every|reduce(?:Right)?|sort|each)$/;
const CHECKS_ARGUMENT =
  /^_?(?:assert|ensure|check|validate|verify|require|expect|must|throw|invariant|guard|authori[sz]e)|OrThrow$|OrFail$/i;
const JUMPS = [
  ts.SyntaxKind.ReturnStatement,
  ts.SyntaxKind.ThrowStatement,
  ts.SyntaxKind.ContinueStatement,
  ts.SyntaxKind.BreakStatement,
];

/** How many of the latest tests on a route are compared with the next. */
const MAX_KNOWN = 24;

/** The tests and writes passed on a route, latest first. */
interface PathCondition {
  cfgNode: CfgNode;
  earlier: PathCondition | undefined;
}

function isInfeasible(test: CfgNode, known: PathCondition | undefined): boolean {
  for (let count = 0, fact = known; fact && count < MAX_KNOWN; fact = fact.earlier, count++) {
    const { cfgNode } = fact;
    if (cfgNode.kind === 'write' ? cfgNode.path && test.path?.dependsOn(cfgNode.path) : false) return false;
    if (cfgNode.kind === 'test' && cfgNode.ast !== test.ast && contradicts(cfgNode, test)) return true;
  }
  return false;
}

function conditionAt(origin: CfgNode): PathCondition | undefined {
  const tests: CfgNode[] = [];
  for (
    let cfgNode: CfgNode | undefined = origin, count = 0;
    cfgNode && count < 200;
    cfgNode = cfgNode.dominator, count++
  )
    if (cfgNode.kind === 'test') tests.push(cfgNode);
  return tests.reduceRight<PathCondition | undefined>((earlier, cfgNode) => ({ cfgNode, earlier }), undefined);
}

export const runsSynchronously = (fn: ts.Node): boolean => {
  const call = callTaking(fn);
  const { parent } = withWrappers(fn);
  if (!call) return isCall(parent);
  // Libraries of lazy values, such as `Effect`, have a `map` too.
  return SYNCHRONOUS.test(calledName(call)) && !/^[A-Z][a-z]/.test(lastName(receiverOf(call) ?? call));
};

/** A call or an `await` that may give a member, or a variable that other functions assign, another value. */
export function mayChange(source: Source, cfgNode: CfgNode, path: AccessPath): boolean {
  const shared = path.root.binding?.writes.length && path.root.writes?.some((write) => write.cfg !== cfgNode.cfg);
  if (shared || (path.root.kind === 'global' && path.root.writes)) return true;
  if (!path.parent) return false;
  if (cfgNode.kind === 'await') return path.root.kind === 'this';
  const holds = (holder: AccessPath | undefined): boolean =>
    !!holder && holder !== path && !!path.parent?.dependsOn(holder);
  if (holds(cfgNode.path)) return true;
  const { paths } = flowOf(source);
  // A local function can reach a member without being given it.
  if (!cfgNode.path && path.writes?.some((write) => write.cfg !== cfgNode.cfg)) return true;
  return !!(cfgNode.ast as ts.NewExpression).arguments?.some(
    (argument) => !isCall(argument) && holds(paths.of(argument)),
  );
}

/** A depth-first search from one origin, along the routes on which a path stays nullish. */
class Search {
  readonly sinks: Sinks = {};
  private caughtOnce = false;
  /** The value was given to a function that may be an assertion. */
  private guarded = false;

  constructor(
    private readonly source: Source,
    private readonly origin: CfgNode,
    private readonly path: AccessPath,
    private readonly missing: Missing,
    private readonly escapes: boolean,
  ) {}

  run(last: number): Sinks {
    const mark = newMark();
    // Past the last mention of its variable, nothing more can happen to a value.
    const mention = this.path.root.kind === 'variable' ? this.path.root.binding?.references.at(-1) : undefined;
    const end = mention?.end ?? Infinity;
    const pending: [CfgNode, PathCondition | undefined][] = [];
    const follow = (cfgNode: CfgNode, known: PathCondition | undefined): void => {
      for (const other of cfgNode.otherNext?.toReversed() ?? []) pending.push([other, known]);
      if (cfgNode.next) pending.push([cfgNode.next, known]);
    };
    follow(this.origin, this.origin.kind === 'start' ? undefined : conditionAt(this.origin));
    for (let item = pending.pop(); item; item = pending.pop()) {
      const [cfgNode, known] = item;
      if (cfgNode.mark === mark || cfgNode.id > last || cfgNode.ast.pos >= end) continue;
      if (cfgNode.kind === 'test' && isInfeasible(cfgNode, known)) continue;
      cfgNode.mark = mark;
      if (this.ends(cfgNode)) continue;
      follow(cfgNode, cfgNode.kind === 'test' || cfgNode.kind === 'write' ? { cfgNode, earlier: known } : known);
      const start = cfgNode.inner?.createdAt && this.entersClosure(cfgNode.ast) ? cfgNode.inner.nodes[0] : undefined;
      if (start) pending.push([start, known]);
    }
    return this.sinks;
  }

  private entersClosure(fn: ts.Node): boolean {
    const { path } = this;
    return runsSynchronously(fn) || (path.kind === 'variable' && path.binding?.writes.length === 0);
  }

  /** True where the value is no longer missing, or no longer matters. */
  private ends(cfgNode: CfgNode): boolean {
    switch (cfgNode.kind) {
      case 'write':
        return !!cfgNode.path && this.path.dependsOn(cfgNode.path);
      case 'test':
        return this.rulesOut(cfgNode);
      case 'dereference':
        return cfgNode.path === this.path && cfgNode.id > this.origin.id && this.reach(cfgNode);
      case 'await':
        return mayChange(this.source, cfgNode, this.path);
      case 'call':
        return this.passes(cfgNode) || mayChange(this.source, cfgNode, this.path);
      default:
        return false;
    }
  }

  private rulesOut(test: CfgNode): boolean {
    const { source, path, missing } = this;
    const { nullness } = test;
    if (test.path === path) {
      if (nullness === 'not-null') return missing !== 'undefined';
      if (nullness === 'not-undefined') return missing !== 'null';
      if (nullness === 'null' || nullness === 'undefined') return missing !== undefined && missing !== nullness;
      return nullness === 'present' || (nullness === 'object' && missing !== 'null');
    }
    if (test.path?.parent && descends(test.path, path))
      return nullness !== undefined && /^(?:present|not-|object)/.test(nullness);
    if (this.isOpaqueGuard(test)) return true;
    if (!mentionsAny(source, test.ast, correlatedNames(source, path))) return false;
    const construct = constructOf(test.ast);
    if (path.writes?.some((write) => contains(construct, write.ast))) return true;
    return JUMPS.some((kind) => within(source, construct, kind).length > 0);
  }

  /** A predicate that we cannot read is given the value, or its holder, and so may be a guard. */
  private isOpaqueGuard({ ast: node, value }: CfgNode): boolean {
    const { paths } = flowOf(this.source);
    const { path } = this;
    if (value && paths.of(value) === path) return true;
    if (ts.isBinaryExpression(node) && node.operatorToken.kind === ts.SyntaxKind.InKeyword)
      return paths.of(node.right) === path.parent;
    // This is how a compiler spells `?.`.
    const choices = within(this.source, node, ts.SyntaxKind.ConditionalExpression);
    if (choices.some((choice) => mentionsAny(this.source, choice, new Set([path.name])))) return true;
    const given = (argument: ts.Expression): boolean => {
      const other = paths.of(argument);
      return !!other && (other === path || other === path.parent || descends(other, path));
    };
    return within<ts.CallExpression>(this.source, node, ts.SyntaxKind.CallExpression).some(
      (call) => call.arguments.some(given) && !/^(?:call|keys|values|entries|hasOwn)$/.test(calledName(call)),
    );
  }

  private passes({ ast: node }: CfgNode): boolean {
    if (!isCall(node) || node.arguments.length === 0) return false;
    const checks = CHECKS_ARGUMENT.test(calledName(node));
    if (checks) return node.arguments.some((argument) => mentionsAny(this.source, argument, new Set([this.path.name])));
    const { paths } = flowOf(this.source);
    // TypeScript accepts the use after a call that `asserts`, whatever its name.
    if (this.source.typed && ts.isExpressionStatement(node.parent) && !receiverOf(node))
      this.guarded ||= node.arguments.some((argument) => paths.of(argument) === this.path);
    if (!this.escapes || this.sinks.escape || node.pos < this.origin.ast.end) return false;
    const index = node.arguments.findIndex((argument) => !isCall(unwrap(argument)) && paths.of(argument) === this.path);
    const certainty = index < 0 ? undefined : this.certaintyAt(node);
    if (certainty) this.sinks.escape = { call: node, index, certain: certainty === 'certain' && !isCaught(node) };
    return false;
  }

  private reach(use: CfgNode): boolean {
    const certainty = this.certaintyAt(use.ast);
    if (!certainty) return true;
    const caught = isCaught(use.ast);
    const certain = certainty === 'certain' && !caught && !this.guarded;
    this.caughtOnce ||= caught;
    const { dereference } = this.sinks;
    const earlier =
      !dereference || (use.cfg === dereference.at.cfg ? use.id < dereference.at.id : use.cfg === this.origin.cfg);
    this.sinks.dereference = { at: earlier ? use : dereference.at, certain: certain || !!dereference?.certain };
    return certain;
  }

  /** How surely the node runs after the origin. Undefined where a condition around it may be a correlated guard. */
  private certaintyAt(node: ts.Node): 'certain' | 'possible' | undefined {
    const { source, origin, path } = this;
    let certain = true;
    for (let inner = node; inner !== origin.cfg.ast && inner.parent; inner = inner.parent) {
      if (origin.kind !== 'start' && contains(inner, origin.ast)) break;
      if (isFunction(inner) && !runsSynchronously(inner)) certain = false;
      if (inner.kind === ts.SyntaxKind.CatchClause && !this.caughtOnce) certain = false;
      const condition = conditionOver(inner);
      if (!condition || (origin.kind === 'test' && contains(condition, origin.ast))) continue;
      if (mentionsAny(source, condition, correlatedNames(source, path))) return undefined;
      if (!isFunction(inner) && !ts.isIterationStatement(inner.parent, false)) certain = false;
    }
    return certain ? 'certain' : 'possible';
  }
}

function descends(path: AccessPath, ancestor: AccessPath): boolean {
  return !!path.parent && (path.parent === ancestor || descends(path.parent, ancestor));
}

/** The sinks that a path reaches if it is nullish just after `origin`. `escapes` also looks for an escaping argument. */
export function findSinks(
  source: Source,
  origin: CfgNode,
  path: AccessPath,
  missing?: Missing,
  escapes = false,
): Sinks {
  const passed =
    escapes && (path.binding?.references.some((use) => use.pos >= origin.ast.end && callTaking(use)) ?? true);
  const last = passed ? Infinity : (path.dereferences?.at(-1)?.id ?? 0);
  return origin.reachable && last > origin.id ? new Search(source, origin, path, missing, passed).run(last) : {};
}
