import ts from 'typescript';
import { isFunction, unwrap, withWrappers } from '../../syntax/nodes';
import type { Source } from '../../syntax/parse';
import { flowOf } from './build-flow';
import { companionsOf, conditionOver, constructOf, contradicts, mentionsAny } from './correlation';
import { calledName, callTaking, contains, isCall, isCaught, lastName, receiverOf, within } from './expressions';
import type { Path } from './paths';
import { newMark, type Step } from './steps';

/** A place that throws if a value is missing, and that can be reached while it is. */
export interface Crash {
  /** The first such use. */
  use: Step;
  /** Nothing but an unrelated early exit can keep a missing value from a use, and nothing catches the error. */
  certain: boolean;
}

/** A call that gets the value as an argument, before anything has checked it. */
export interface Handover {
  call: ts.CallExpression;
  index: number;
  certain: boolean;
}

export interface Fate {
  crash?: Crash;
  handover?: Handover;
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
interface Known {
  step: Step;
  earlier: Known | undefined;
}

function isImpossible(test: Step, known: Known | undefined): boolean {
  for (let count = 0, fact = known; fact && count < MAX_KNOWN; fact = fact.earlier, count++) {
    const { step } = fact;
    if (step.kind === 'write' ? step.path && test.path?.dependsOn(step.path) : false) return false;
    if (step.kind === 'test' && step.node !== test.node && contradicts(step, test)) return true;
  }
  return false;
}

function knownAt(origin: Step): Known | undefined {
  const tests: Step[] = [];
  for (let step: Step | undefined = origin, count = 0; step && count < 200; step = step.dominator, count++)
    if (step.kind === 'test') tests.push(step);
  return tests.reduceRight<Known | undefined>((earlier, step) => ({ step, earlier }), undefined);
}

export const runsAtOnce = (fn: ts.Node): boolean => {
  const call = callTaking(fn);
  const { parent } = withWrappers(fn);
  if (!call) return isCall(parent);
  // Libraries of lazy values, such as `Effect`, have a `map` too.
  return SYNCHRONOUS.test(calledName(call)) && !/^[A-Z][a-z]/.test(lastName(receiverOf(call) ?? call));
};

/** A call or an `await` that may give a member, or a variable that other functions assign, another value. */
export function mayChange(source: Source, step: Step, path: Path): boolean {
  const shared = path.root.binding?.writes.length && path.root.writes?.some((write) => write.body !== step.body);
  if (shared || (path.root.kind === 'global' && path.root.writes)) return true;
  if (!path.parent) return false;
  if (step.kind === 'await') return path.root.kind === 'this';
  const holds = (holder: Path | undefined): boolean => !!holder && holder !== path && !!path.parent?.dependsOn(holder);
  if (holds(step.path)) return true;
  const { paths } = flowOf(source);
  // A local function can reach a member without being given it.
  if (!step.path && path.writes?.some((write) => write.body !== step.body)) return true;
  return !!(step.node as ts.NewExpression).arguments?.some(
    (argument) => !isCall(argument) && holds(paths.of(argument)),
  );
}

/** One search along all the routes on which a path is missing. */
class Search {
  readonly fate: Fate = {};
  private caughtOnce = false;
  /** The value was given to a function that may be an assertion. */
  private vouched = false;

  constructor(
    private readonly source: Source,
    private readonly origin: Step,
    private readonly path: Path,
    private readonly missing: Missing,
    private readonly handovers: boolean,
  ) {}

  run(last: number): Fate {
    const mark = newMark();
    // Past the last mention of its variable, nothing more can happen to a value.
    const mention = this.path.root.kind === 'variable' ? this.path.root.binding?.references.at(-1) : undefined;
    const end = mention?.end ?? Infinity;
    const pending: [Step, Known | undefined][] = [];
    const follow = (step: Step, known: Known | undefined): void => {
      for (const other of step.otherNext?.toReversed() ?? []) pending.push([other, known]);
      if (step.next) pending.push([step.next, known]);
    };
    follow(this.origin, this.origin.kind === 'start' ? undefined : knownAt(this.origin));
    for (let item = pending.pop(); item; item = pending.pop()) {
      const [step, known] = item;
      if (step.mark === mark || step.id > last || step.node.pos >= end) continue;
      if (step.kind === 'test' && isImpossible(step, known)) continue;
      step.mark = mark;
      if (this.ends(step)) continue;
      follow(step, step.kind === 'test' || step.kind === 'write' ? { step, earlier: known } : known);
      const start = step.inner?.createdAt && this.entersClosure(step.node) ? step.inner.steps[0] : undefined;
      if (start) pending.push([start, known]);
    }
    return this.fate;
  }

  private entersClosure(fn: ts.Node): boolean {
    const { path } = this;
    return runsAtOnce(fn) || (path.kind === 'variable' && path.binding?.writes.length === 0);
  }

  /** True where the value is no longer missing, or no longer matters. */
  private ends(step: Step): boolean {
    switch (step.kind) {
      case 'write':
        return !!step.path && this.path.dependsOn(step.path);
      case 'test':
        return this.rulesOut(step);
      case 'use':
        return step.path === this.path && step.id > this.origin.id && this.reach(step);
      case 'await':
        return mayChange(this.source, step, this.path);
      case 'call':
        return this.passes(step) || mayChange(this.source, step, this.path);
      default:
        return false;
    }
  }

  private rulesOut(test: Step): boolean {
    const { source, path, missing } = this;
    const { presence } = test;
    if (test.path === path) {
      if (presence === 'not-null') return missing !== 'undefined';
      if (presence === 'not-undefined') return missing !== 'null';
      if (presence === 'null' || presence === 'undefined') return missing !== undefined && missing !== presence;
      return presence === 'present' || (presence === 'object' && missing !== 'null');
    }
    if (test.path?.parent && descends(test.path, path))
      return presence !== undefined && /^(?:present|not-|object)/.test(presence);
    if (this.isAskedAbout(test)) return true;
    if (!mentionsAny(source, test.node, companionsOf(source, path))) return false;
    const construct = constructOf(test.node);
    if (path.writes?.some((write) => contains(construct, write.node))) return true;
    return JUMPS.some((kind) => within(source, construct, kind).length > 0);
  }

  /** A predicate that we cannot read is given the value, or its holder, and so may be a guard. */
  private isAskedAbout({ node, value }: Step): boolean {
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

  private passes({ node }: Step): boolean {
    if (!isCall(node) || node.arguments.length === 0) return false;
    const checks = CHECKS_ARGUMENT.test(calledName(node));
    if (checks) return node.arguments.some((argument) => mentionsAny(this.source, argument, new Set([this.path.name])));
    const { paths } = flowOf(this.source);
    // TypeScript accepts the use after a call that `asserts`, whatever its name.
    if (this.source.typed && ts.isExpressionStatement(node.parent) && !receiverOf(node))
      this.vouched ||= node.arguments.some((argument) => paths.of(argument) === this.path);
    if (!this.handovers || this.fate.handover || node.pos < this.origin.node.end) return false;
    const index = node.arguments.findIndex((argument) => !isCall(unwrap(argument)) && paths.of(argument) === this.path);
    const standing = index < 0 ? undefined : this.standingOf(node);
    if (standing) this.fate.handover = { call: node, index, certain: standing === 'certain' && !isCaught(node) };
    return false;
  }

  private reach(use: Step): boolean {
    const standing = this.standingOf(use.node);
    if (!standing) return true;
    const caught = isCaught(use.node);
    const certain = standing === 'certain' && !caught && !this.vouched;
    this.caughtOnce ||= caught;
    const { crash } = this.fate;
    const earlier = !crash || (use.body === crash.use.body ? use.id < crash.use.id : use.body === this.origin.body);
    this.fate.crash = { use: earlier ? use : crash.use, certain: certain || !!crash?.certain };
    return certain;
  }

  /** Undefined where a condition around the node may well stand for a test of the value. */
  private standingOf(node: ts.Node): 'certain' | 'possible' | undefined {
    const { source, origin, path } = this;
    let certain = true;
    for (let inner = node; inner !== origin.body.node && inner.parent; inner = inner.parent) {
      if (origin.kind !== 'start' && contains(inner, origin.node)) break;
      if (isFunction(inner) && !runsAtOnce(inner)) certain = false;
      if (inner.kind === ts.SyntaxKind.CatchClause && !this.caughtOnce) certain = false;
      const condition = conditionOver(inner);
      if (!condition || (origin.kind === 'test' && contains(condition, origin.node))) continue;
      if (mentionsAny(source, condition, companionsOf(source, path))) return undefined;
      if (!isFunction(inner) && !ts.isIterationStatement(inner.parent, false)) certain = false;
    }
    return certain ? 'certain' : 'possible';
  }
}

function descends(path: Path, ancestor: Path): boolean {
  return !!path.parent && (path.parent === ancestor || descends(path.parent, ancestor));
}

/** What becomes of a path that is missing just after a step. `handovers` also looks for a call that is given it. */
export function fateOf(source: Source, origin: Step, path: Path, missing?: Missing, handovers = false): Fate {
  const passed =
    handovers && (path.binding?.references.some((use) => use.pos >= origin.node.end && callTaking(use)) ?? true);
  const last = passed ? Infinity : (path.uses?.at(-1)?.id ?? 0);
  return origin.reachable && last > origin.id ? new Search(source, origin, path, missing, passed).run(last) : {};
}
