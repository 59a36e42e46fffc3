import type { Wiring } from '../../libraries/wiring';
import type { Via } from '../model';
import { apiOfValue } from './apis';
import type { Evaluation } from './evaluation';
import { gather, isCallable, isEntity, NOTHING, type Lazy, type Value, type Values } from './values';

/** The project's own values as libraries hand them back: from a store, a ref or a service locator. */

export const through = (via: Via, values: Values, deferred?: boolean): Values =>
  values.map((value) => (isEntity(value) ? { ...value, via, deferred } : value));

const native = (
  result: (args: Lazy[]) => Values,
  members?: (name: string) => Values,
  receives: Lazy[] = [],
): Values => [{ is: 'native', result, receives, members }];

/** Undefined where the call is given nothing of the project's. */
export function givenBack(run: Evaluation, gives: Wiring['gives'], args: Lazy[], written?: Lazy): Values | undefined {
  const first = args[0] ?? ((): Values => NOTHING);
  if (gives === 'argument') return first();
  if (gives === 'instance') {
    const classes = run
      .contents(first())
      .filter(isCallable)
      .filter(({ slot }) => slot.is === 'class');
    return through(
      'injection',
      classes.length > 0
        ? classes.map(({ module, slot }) => ({ is: 'instance', module, slot }))
        : (written?.() ?? NOTHING),
    );
  }
  if (gives === 'ref') {
    const held = written ?? first;
    // A template unwraps it, and so reads the members of what it holds.
    return native(
      () => NOTHING,
      (name) => (name === 'value' ? held() : run.member(held(), name)),
    );
  }
  const options = run
    .contents(args.at(-1)?.() ?? NOTHING)
    .filter((value) => value.is === 'itself' && value.slot.is === 'object');
  if (!gives || options.length === 0) return undefined;
  const section = (name: string | undefined, deferred?: boolean): Values =>
    name === undefined ? NOTHING : through('store', run.contents(run.member(options, name)), deferred);
  if ('hook' in gives) return native(() => gather(gives.hook, (name) => section(name)));
  return native(
    () => NOTHING,
    (name) => section(Object.hasOwn(gives.sections, name) ? gives.sections[name] : undefined, name === gives.actions),
  );
}

/** For a function that was made a store: what it is when it is used. A call gives its state, or what a selector picks. */
export function asStore(run: Evaluation, value: Value): Value | undefined {
  if (value.is !== 'itself' || value.slot.is !== 'function' || value.slot.value === undefined) return undefined;
  const { module, slot } = value;
  if (!run.evaluate(module, slot.value).some((made) => apiOfValue(made)?.behaviour.store)) return undefined;
  const state: Lazy = () => through('store', run.contents(run.evaluate(module, slot.returns)));
  const select = ([selector]: Lazy[]): Values => {
    const selectors = run.contents(selector?.() ?? NOTHING).filter(isCallable);
    return selectors.length > 0 ? run.call(selectors, []) : state();
  };
  return native(select, (name) => (name === 'getState' ? native(state) : NOTHING), [state])[0];
}
