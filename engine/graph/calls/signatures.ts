import type { Slot, TermId } from '../../syntax/symbols/facts';
import type { Evaluation } from './evaluation';
import { basesOf } from './members';
import { shortName, type Module } from './module';
import {
  bindArguments,
  bound,
  gather,
  isCallable,
  isEntity,
  isForeign,
  NOTHING,
  type Entity,
  type Lazy,
  type Value,
  type Values,
} from './values';

/** What goes into a function and what comes out. */

const MAX_INHERITANCE = 16;
const MAX_PASSES = 120;
const MAX_PASSED_VALUES = 6;

/** The function or signature that runs when a value is called or constructed. */
export function signatureOf(run: Evaluation, value: Value, depth = 0): Entity | undefined {
  if (!isEntity(value) || depth > MAX_INHERITANCE) return undefined;
  const { module, slot, bind } = value;
  if (value.is === 'itself' && (slot.is === 'function' || slot.is === 'signature')) return value;
  if (slot.is !== (value.is === 'itself' ? 'class' : 'shape')) return undefined;
  if (slot.callable !== undefined) return { is: 'itself', module, slot: module.slot(slot.callable), bind };
  for (const base of basesOf(run, value)) {
    const inherited = signatureOf(run, base, depth + 1);
    if (inherited) return { ...inherited, bind: (values) => bound(value, bound(inherited, values)) };
  }
  return undefined;
}

/** The signatures of a function's holder come first: its written type says more than its body. */
function fromSignatures(run: Evaluation, callees: Values, read: (signature: Entity) => Values, depth = 0): Values {
  return gather(run.settle(callees), (callee) => {
    const signature = signatureOf(run, callee);
    if (!signature) return NOTHING;
    const outer =
      depth < 2 ? fromSignatures(run, run.evaluate(signature.module, signature.slot.value), read, depth + 1) : NOTHING;
    return outer.some((value) => value.is !== 'generic') ? outer : read(signature);
  });
}

/** A type argument as the arguments show it, where a parameter is `T`, `T[]` or a constructor of `T`. */
function inferred(run: Evaluation, { module, slot }: Entity, owner: Slot, args: Lazy[], index: number): Values {
  const isIt = (values: Values): boolean =>
    values.some((value) => value.is === 'generic' && value.owner === owner && value.index === index);
  for (const [position, term] of slot.parameters?.entries() ?? []) {
    const argument = args[position];
    const types = argument ? run.evaluate(module, term) : NOTHING;
    if (!argument) break;
    if (isIt(types)) return argument();
    for (const type of types) {
      if (type.is === 'list' && isIt(type.of()))
        return gather(run.settle(argument()), (list) => (list.is === 'list' ? list.of() : NOTHING));
      const maker = signatureOf(run, type);
      if (maker && isIt(bound(maker, run.evaluate(maker.module, maker.slot.returns))))
        return gather(run.settle(argument()), (given) =>
          isCallable(given) && given.slot.is === 'class' ? construct(run, [given], []) : run.call([given], []),
        );
    }
  }
  return NOTHING;
}

export function resultOf(run: Evaluation, callees: Values, args: Lazy[], written?: Lazy): Values {
  return gather(run.settle(callees), (callee) => {
    if (callee.is === 'native') return callee.result(args);
    return fromSignatures(run, [callee], (signature) => {
      const result = bound(signature, run.evaluate(signature.module, signature.slot.returns));
      if (!signature.slot.parameters && !written) return result;
      const argument = (index: number): Values =>
        written && index === 0 ? written() : inferred(run, signature, signature.slot, args, index);
      return bindArguments(signature.slot, argument)(result);
    });
  });
}

export function construct(run: Evaluation, callees: Values, args: Lazy[]): Values {
  return gather(run.settle(callees), (callee) => {
    if (isForeign(callee)) return [{ is: 'foreign' }];
    if (!isCallable(callee)) return resultOf(run, [callee], args);
    const { module, slot } = callee;
    const maker = args.length > 0 && slot.callable !== undefined ? signatureOf(run, callee) : undefined;
    const bind = maker?.slot.parameters && bindArguments(slot, (index) => inferred(run, maker, slot, args, index));
    const returned = slot.is === 'function' ? resultOf(run, [callee], args).filter(isEntity) : NOTHING;
    return [{ is: 'instance', module, slot, bind, exact: true }, ...returned];
  });
}

/** The type of one parameter. A container's method stands for the type of its callback. */
export function parameterOf(run: Evaluation, callees: Values, index: number): Values {
  return gather(run.settle(callees), (callee) => {
    if (callee.is === 'native') return index === 0 ? [callee] : NOTHING;
    return fromSignatures(run, [callee], (signature) =>
      bound(signature, run.evaluate(signature.module, signature.slot.parameters?.[index])),
    );
  });
}

export function receivedBy(run: Evaluation, types: Values, index: number): Values {
  return gather(run.settle(types), (type) =>
    type.is === 'native' ? type.receives[index]?.() : parameterOf(run, [type], index),
  );
}

/** The objects that a function's callers pass at one position. Tests pass stand-ins, and are not asked. */
export function passedTo(run: Evaluation, home: Module, slot: Slot, index: number): Values {
  const definition = home.definitionOf(slot);
  if (!definition) return NOTHING;
  const ownerId = slot.declared?.[7];
  const owner = ownerId !== undefined && home.slot(ownerId).callable !== undefined ? home.slot(ownerId) : undefined;
  const isConstructor = owner !== undefined && shortName(definition) === 'constructor';
  const name = shortName((isConstructor && definition.owner) || definition);
  const keys = [isConstructor ? owner : slot, name, `/${home.path}`];
  const callers = [home, ...run.project.passers(home, keys).filter(({ info }) => home.info.test || !info.test)];
  const calls = callers.flatMap((module) =>
    keys.flatMap((key) => module.passes.get(key) ?? []).map((id) => ({ module, id })),
  );
  if (calls.length > MAX_PASSES) return NOTHING;
  const values = gather(calls, ({ module, id }) => {
    const [, callee, ...args] = module.term(id) as [string, TermId, ...TermId[]];
    const isCalled =
      args[index] && run.settle(run.evaluate(module, callee)).some((value) => signatureOf(run, value)?.slot === slot);
    return isCalled ? run.contents(run.evaluate(module, args[index])).filter((value) => !isForeign(value)) : NOTHING;
  });
  return values.length > MAX_PASSED_VALUES
    ? NOTHING
    : values.map((value) => (isCallable(value) ? { ...value, passed: true } : value));
}
