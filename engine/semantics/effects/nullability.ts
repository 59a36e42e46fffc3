import ts from 'typescript';
import { unwrap, type FunctionNode } from '../../syntax/nodes';
import type { Source } from '../../syntax/parse';
import { scopesOf } from '../../syntax/scopes';
import { writtenSignature } from '../../syntax/signature';
import { flowOf } from '../flow/build-cfg';
import { controlsOf, type Cfg, type CfgNode } from '../flow/cfg';
import { readsOf } from '../flow/correlation';
import { Evaluator } from '../flow/evaluate';
import { isCall, nullishName, receiverOf, seenThrough } from '../flow/expressions';
import { NULLISH } from '../flow/facts';
import { findSinks } from '../flow/nullness';
import { declaresEmpty, outcomes } from '../flow/origins';
import { isAsserted, isGuarded, mayBeKnown } from '../flow/results';
import { behaviourOf } from '../symbols/api';
import { calleeOf } from './callee-refs';
import { isPlainlyPromise, swallowedFailure } from './promises';
import type { CallSite, FunctionSummary, Nullability } from './summary';

type Nullable = NonNullable<FunctionSummary['nullable']>;

const STRENGTH: Record<Nullability, number> = { explicit: 0, declared: 1, lookup: 2, conditional: 3 };
const MAX_CONTROLS = 12;
const MAX_WRITES = 4;
const MAX_RETURNED = 8;

const withoutAwait = (value: ts.Expression): ts.Expression =>
  ts.isAwaitExpression(value) ? unwrap(value.expression) : value;

/** A table that is written out has the keys that its author meant it to. */
function isFixedTable(source: Source, table: ts.Expression): boolean {
  const value = seenThrough(source, table);
  return (
    (ts.isObjectLiteralExpression(value) && value.properties.length > 0) ||
    (ts.isArrayLiteralExpression(value) && value.elements.length > 0)
  );
}

/** The value comes from outside the function's arguments: from a request, a search or a table. */
function isFetched(source: Source, value: ts.Expression): boolean {
  if (ts.isAwaitExpression(value)) {
    const call = unwrap(value.expression);
    // A call that is given nothing looks for nothing, so a test of its result may be mere caution.
    if (!isCall(call) || call.arguments.length > 0 || behaviourOf(source, call).nullable) return true;
    const receiver = receiverOf(call);
    return !!receiver && isCall(receiver);
  }
  if (ts.isElementAccessExpression(value))
    return !ts.isLiteralExpression(value.argumentExpression) && !isFixedTable(source, value.expression);
  const receiver = isCall(value) && receiverOf(value);
  if (!receiver || isFixedTable(source, receiver)) return false;
  const { nullable, input, pure } = behaviourOf(source, value);
  if (input ?? nullable) return true;
  const root = flowOf(source).paths.of(receiver)?.root;
  const isOwnState = root?.kind === 'this' || (!!root?.binding && root.binding.kind !== 'parameter');
  return isOwnState && !pure && value.arguments.some((argument) => !ts.isLiteralExpression(argument));
}

/** Whether an exit is taken when a search or a request fails, or only for some arguments or in some state. */
function gradeOf(source: Source, exit: CfgNode, place: ts.Node): Nullability {
  if (isAsserted(place)) return 'conditional';
  if (ts.findAncestor(place, (outer) => (outer === exit.cfg.ast ? 'quit' : ts.isCatchClause(outer)))) return 'explicit';
  const choice = ts.findAncestor(place.parent, (outer) => !ts.isParenthesizedExpression(outer));
  let subjects: (ts.Expression | undefined)[];
  if (place !== exit.ast && choice && ts.isConditionalExpression(choice))
    subjects = [unwrap(choice.condition)].map((it) => (ts.isPrefixUnaryExpression(it) ? it.operand : it));
  else if (place !== exit.ast && choice && ts.isBinaryExpression(choice)) subjects = [choice.left];
  else {
    const controls = controlsOf(exit, MAX_CONTROLS).filter(({ test }) => test.cfg === exit.cfg);
    const around = controls.find(({ construct }) => construct.end >= exit.id);
    // What comes after a loop with an exit in it is the end of a search.
    if (!around && controls.slice(0, MAX_WRITES).some(({ construct }) => construct.loop)) return 'explicit';
    const { construct } = around ?? controls[0] ?? {};
    subjects = controls.flatMap((each) =>
      each.construct === construct && !each.test.predicate?.key ? each.test.predicate?.subject : [],
    );
  }
  return subjects.some((subject) => subject && isFetched(source, seenThrough(source, subject)))
    ? 'explicit'
    : 'conditional';
}

/** Its end is reached only by a value that has no case, whatever the cases hold. */
function endsInSwitch({ body }: FunctionNode): boolean {
  const last = body && ts.isBlock(body) ? body.statements.at(-1) : undefined;
  return !!last && ts.isSwitchStatement(last);
}

function isOverloaded(source: Source, { name, parent }: FunctionNode): boolean {
  if (!name || !source.typed || !ts.isIdentifier(name)) return false;
  if (!ts.isClassLike(parent)) return (scopesOf(source).bindingOf(name)?.declarations.length ?? 1) > 1;
  const before = parent.members[parent.members.findIndex((member) => member.name === name) - 1];
  return (
    !!before && ts.isMethodDeclaration(before) && !before.body && (before.name as ts.Identifier).text === name.text
  );
}

/** Reads what a function returns, value by value. */
class Results {
  readonly nullables: Nullable[] = [];
  readonly returned: CallSite[] = [];
  /** How many of the values are not written-out nulls, how many can be missing at all, and how many are no call. */
  values = 0;
  unknown = 0;
  others = 0;

  constructor(
    private readonly source: Source,
    private readonly evaluator: Evaluator,
  ) {}

  addExit(exit: CfgNode): void {
    const { source } = this;
    for (const place of exit.value ? outcomes(exit.value) : [exit.ast]) {
      const empty = exit.value ? nullishName(place as ts.Expression) : 'undefined';
      if (empty) {
        this.others++;
        this.nullables.push([gradeOf(source, exit, place), source.lineOf(place), empty]);
      } else this.addValue(exit, place as ts.Expression);
    }
  }

  private addValue(exit: CfgNode, value: ts.Expression): void {
    this.values++;
    if (this.evaluator.kindsOf(value, []) & NULLISH) this.unknown++;
    const isCallOrPromise =
      this.addSource(withoutAwait(value), exit, isAsserted(value)) || isPlainlyPromise(this.source, value);
    if (!isCallOrPromise) this.others++;
    const path = value === exit.value && exit.path?.kind === 'variable' && !isAsserted(value) ? exit.path : undefined;
    for (const write of path?.writes?.slice(0, MAX_WRITES) ?? []) {
      const empty = write.value ? nullishName(write.value) : declaresEmpty(write) ? 'undefined' : undefined;
      const sink = path && write.cfg === exit.cfg && findSinks(this.source, write, path, empty).returned;
      if (!sink || sink.at !== exit) continue;
      if (empty) this.nullables.push(['conditional', this.source.lineOf(exit.ast), empty]);
      else if (write.value) this.addSource(withoutAwait(write.value), write, !sink.certain || isAsserted(write.value));
    }
  }

  /** True for a call that may be of a project function. */
  private addSource(value: ts.Expression, at: CfgNode, excused: boolean): boolean {
    const { source } = this;
    const line = source.lineOf(value);
    const swallowed = swallowedFailure(source, value);
    if (swallowed) this.nullables.push([swallowed.sure ? 'explicit' : 'conditional', source.lineOf(swallowed.at)]);
    const isEntry = ts.isElementAccessExpression(value) && isFetched(source, value);
    if (!isCall(value) && !isEntry && !(value.flags & ts.NodeFlags.OptionalChain)) return false;
    const isKnown = excused || isGuarded(source, flowOf(source).paths.of(value), at) || mayBeKnown(source, value, at);
    const { nullable, promise, input } = isCall(value) ? behaviourOf(source, value) : { nullable: undefined };
    if (!isKnown && (nullable ?? (isEntry || value.flags & ts.NodeFlags.OptionalChain)))
      this.nullables.push([nullable && (promise ?? input) ? 'explicit' : 'lookup', line, nullable ?? 'undefined']);
    const callee = isCall(value) ? calleeOf(source, value) : undefined;
    if (callee === undefined || !isCall(value) || this.returned.length >= MAX_RETURNED) return false;
    // A function that chooses all the arguments itself may know that they find something.
    const handsOn = value.arguments.some((argument) =>
      [...readsOf(source, argument).all].some(({ binding }) => binding?.kind === 'parameter'),
    );
    this.returned.push(handsOn && !isKnown ? [callee, line] : [callee, line, true]);
    return true;
  }
}

/** Adds what a function that returns values says of them: by its code, and by its written type. */
export function addResults(source: Source, fn: FunctionNode, cfg: Cfg, summary: FunctionSummary): void {
  const results = new Results(source, new Evaluator(source, flowOf(source).paths));
  for (const exit of cfg.exits) if (exit.kind === 'return') results.addExit(exit);
  const { returns } = writtenSignature(source, fn);
  const type = (returns?.awaited ?? returns)?.alternatives ?? [];
  const declared = type.filter((each) => each === 'null' || each === 'undefined');
  const isVague = type.length === 0 || type.some((each) => each === 'any' || each === 'unknown' || each === 'void');
  const excludesNull = !isVague && declared.length === 0;
  // The compiler accepts a function that runs past its end only after an exhaustive `switch`.
  if (cfg.end && !excludesNull) {
    const how = endsInSwitch(fn) ? 'conditional' : gradeOf(source, cfg.end, cfg.end.ast);
    results.nullables.push([how, source.lineOf(fn.end - 1), 'undefined']);
  }
  const found = results.nullables.filter(([how]) => !excludesNull || how === 'explicit');
  const isOwnDoing = found.some(([how]) => how === 'conditional');
  if (declared.length > 0 && results.unknown > 0 && !isOwnDoing && fn.type)
    found.push(['declared', source.lineOf(fn.type), declared.length === 1 ? declared[0] : undefined]);
  const [strongest] = found.sort(([a], [b]) => STRENGTH[a] - STRENGTH[b]);
  // A method that only ever returns null is there to be overridden.
  if (strongest && results.values > 0) {
    const [how, line, value] = strongest;
    // Overloads tie the result to the arguments.
    summary.nullable = [isOverloaded(source, fn) ? 'conditional' : how, line];
    if (value && found.every((each) => each[2] === value)) summary.nullable.push(value);
  } else if (!strongest && (excludesNull || results.unknown === 0)) summary.present = true;
  if (results.returned.length > 0) summary.returned = results.returned;
  if (cfg.end || results.others > 0) return;
  if (results.returned.length === 0) summary.promise = true;
  else summary.forwards = true;
}
