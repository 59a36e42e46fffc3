import type ts from 'typescript';
import type { FunctionNode } from '../../syntax/nodes';
import type { Path } from './paths';

/** What one outcome of a test says of its path. `object` is `typeof x === 'object'`, which null passes. */
export type Presence = 'present' | 'falsy' | 'nullish' | 'null' | 'undefined' | 'not-null' | 'not-undefined' | 'object';

/** The control-flow graph of one function, or of the file's top level. */
export interface Body {
  node: FunctionNode | ts.SourceFile;
  /** In the order of evaluation. The first is the start. */
  steps: Step[];
  /** The step of the function around it at which it is created. */
  createdAt?: Step;
  /** Control can run past the last statement. */
  fallsOff: boolean;
  /** Some `return` can be reached. */
  returns: boolean;
}

export type StepKind = 'start' | 'join' | 'test' | 'write' | 'use' | 'probe' | 'call' | 'await' | 'closure';

/** A node of the control-flow graph. All kinds share one shape, which keeps the searches fast. */
export class Step {
  /** Grows in the order of evaluation, through the whole file. */
  id = 0;
  /** The nearest step that every route to this one passes. Undefined for a start, and for unreachable code. */
  dominator: Step | undefined = undefined;
  next: Step | undefined = undefined;
  otherNext: Step[] | undefined = undefined;
  /** Of a join. Any other step has only its dominator before it. */
  before: Step[] | undefined = undefined;
  reachable = true;
  /** Of a write: what is assigned, unless that is unknown or nothing. Of a test: what its path is compared with. */
  value: ts.Expression | undefined = undefined;
  /** Of a test: what is asked of its path, such as `truthy` or `=3`, and the answer on this branch. */
  question = '';
  answer = false;
  presence: Presence | undefined = undefined;
  /** Of a test: it picks a default, or states an assertion, and so does not show that the value is ever missing. */
  weak = false;
  /** Of a closure. */
  inner: Body | undefined = undefined;
  /** The search that last visited it. */
  mark = 0;

  constructor(
    readonly kind: StepKind,
    readonly body: Body,
    /** A use's is the value used, a write's its target, a test's the condition. */
    readonly node: ts.Node,
    /** A call's is its receiver. */
    readonly path: Path | undefined,
  ) {}
}

/** Every route to `later` passes `earlier`. With `outward`, also through the places where closures are created. */
export function dominates(earlier: Step, later: Step, outward = false): boolean {
  let step: Step | undefined = later;
  while (step && step.id > earlier.id) step = step.dominator ?? (outward ? step.body.createdAt : undefined);
  return step === earlier;
}

/** The steps of a function that are evaluated after one of its steps and before another, on any route. */
export function stepsBetween(first: Step, last: Step): Step[] {
  return first.body.steps.slice(placeOf(first) + 1, placeOf(last));
}

export function placeOf({ id, body: { steps } }: Step): number {
  let low = 0;
  for (let high = steps.length; low < high;) {
    const middle = (low + high) >>> 1;
    if ((steps[middle]?.id ?? 0) < id) low = middle + 1;
    else high = middle;
  }
  return low;
}

let searches = 0;

/** A value for `Step.mark` that no step has yet. */
export const newMark = (): number => ++searches;

/** The writes of a path that can be the last before a step. Undefined if its value can come from outside the function. */
export function reachingWrites(path: Path, at: Step): Step[] | undefined {
  if (path.writes?.some((write) => write.body !== at.body)) return undefined;
  const mark = newMark();
  const found: Step[] = [];
  const pending = at.dominator ? [at.dominator] : [];
  for (let step = pending.pop(); step; step = pending.pop()) {
    if (step.mark === mark) continue;
    step.mark = mark;
    if (step.kind === 'write' && step.path === path) found.push(step);
    else if (step.before) pending.push(...step.before);
    else if (step.dominator) pending.push(step.dominator);
    else return undefined;
  }
  return found.length > 0 ? found : undefined;
}

/** The test admits that its path is not there. */
export const admitsMissing = ({ presence }: Step): boolean =>
  presence === 'falsy' || presence === 'nullish' || presence === 'null' || presence === 'undefined';

/** Adds steps to the graph of the function being read. */
export class StepWriter {
  current: Step;
  private count = 0;

  constructor(public body: Body) {
    this.current = this.enter(body);
  }

  enter(body: Body): Step {
    this.body = body;
    return (this.current = this.create('start', body.node, undefined));
  }

  add(kind: StepKind, node: ts.Node, path?: Path, after = this.current): Step {
    const step = this.create(kind, node, path);
    step.reachable = after.reachable;
    if (after.reachable) link((step.dominator = after), step);
    return (this.current = step);
  }

  /** Nothing follows from here: a jump, or a call that never returns. */
  stop(): void {
    this.current = this.create('join', this.body.node, undefined);
    this.current.reachable = false;
  }

  /** Goes on from where these routes meet. The head of a loop is always a step of its own. */
  join(routes: readonly Step[], loopHead = false): Step {
    const before = routes.filter((route) => route.reachable);
    const [first] = before;
    if (!first) this.stop();
    else if (before.length === 1 && !loopHead) this.current = first;
    else {
      const step = (this.current = this.create('join', this.body.node, undefined));
      step.before = before;
      step.dominator = before.reduce(commonDominator);
      for (const route of before) link(route, step);
    }
    return this.current;
  }

  /** A way back to a loop's head changes no dominator. */
  repeat(head: Step): void {
    if (!this.current.reachable) return;
    head.before?.push(this.current);
    link(this.current, head);
  }

  private create(kind: StepKind, node: ts.Node, path: Path | undefined): Step {
    const step = new Step(kind, this.body, node, path);
    step.id = ++this.count;
    this.body.steps.push(step);
    return step;
  }
}

function link(from: Step, to: Step): void {
  if (from.next) (from.otherNext ??= []).push(to);
  else from.next = to;
}

function commonDominator(one: Step, other: Step): Step {
  let [a, b] = [one, other];
  while (a !== b) {
    if (a.id < b.id) [a, b] = [b, a];
    if (!a.dominator) return b;
    a = a.dominator;
  }
  return a;
}
