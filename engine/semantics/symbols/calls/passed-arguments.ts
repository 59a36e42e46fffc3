import type { Slot, TermId } from '../extract/facts';
import { Evaluator } from './evaluator';
import { shortName, type Module } from './module';
import type { ProjectView } from './project-view';
import { signatureOf } from './signatures';
import { gather, isCallable, isEntity, isSame, NOTHING, type Value, type Values } from './values';

/** A function with more callers, or more kinds of argument, than this is a general one: its parameters stay unknown. */
const MAX_CALLS = 60;
const MAX_VALUES = 6;

const NONE: readonly Values[] = [];

/** A value without anything lazy in it, which would keep its evaluator alive. */
function detached(value: Value): Values {
  if (value.is === 'global') return value.ours ? [value] : NOTHING;
  return isEntity(value)
    ? [{ is: value.is, module: value.module, slot: value.slot, exact: value.exact, passed: isCallable(value) }]
    : NOTHING;
}

/** By position, the objects that a function's callers pass. Tests pass stand-ins, and are not asked. */
export function passedArguments(project: ProjectView, home: Module, slot: Slot, hops: number): readonly Values[] {
  const definition = home.definitionOf(slot);
  if (!definition) return NONE;
  const ownerId = shortName(definition) === 'constructor' ? slot.declared?.owner : undefined;
  const callee = ownerId === undefined ? slot : home.slot(ownerId);
  const keys = [callee, shortName(home.definitionOf(callee) ?? definition), `/${home.path}`];
  const callers = [home, ...project.passers(home, keys).filter(({ info }) => home.info.test || !info.test)];
  const calls = callers.flatMap((module) =>
    keys.flatMap((key) => module.passes.get(key) ?? []).map((id) => ({ module, id })),
  );
  if (calls.length === 0 || calls.length > MAX_CALLS) return NONE;

  const run = new Evaluator(project, undefined, hops - 1);
  const given = calls.map(({ module, id }) => {
    const [, target, ...args] = module.term(id) as [string, TermId, ...TermId[]];
    const isCalled = run.ask(
      () => run.settle(run.evaluate(module, target)).some((value) => signatureOf(run, value)?.slot === slot),
      false,
    );
    return isCalled
      ? args.map((arg) => run.ask(() => gather(run.contents(run.evaluate(module, arg)), detached), NOTHING))
      : NONE;
  });
  const all = Array.from({ length: Math.max(...given.map((args) => args.length)) }, (_, index) => {
    const values = gather(given, (args) => args[index]);
    return values.length > 0 && values.length <= MAX_VALUES ? [...values] : NOTHING;
  });
  return all.every((values) => values === NOTHING) ? NONE : all;
}

export function sameArguments(a: readonly Values[], b: readonly Values[]): boolean {
  const isEqual = (x: Value, y: Value | undefined): boolean =>
    y !== undefined && isSame(x, y) && (!isEntity(x) || (isEntity(y) && x.module === y.module && x.exact === y.exact));
  return (
    a.length === b.length &&
    a.every((values, i) => values.length === b[i]?.length && values.every((x, j) => isEqual(x, b[i]?.[j])))
  );
}
