import type { Slot } from '../extract/facts';
import { apiOfValue, apiResult, callbackType } from './apis';
import type { Evaluation } from './evaluation';
import { asStore, givenBack } from './library-values';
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

/** The function or signature that runs when a value is called or constructed. */
export function signatureOf(run: Evaluation, value: Value, depth = 0): Entity | undefined {
  if (!isEntity(value) || depth > MAX_INHERITANCE) return undefined;
  const { module, slot, bind } = value;
  if (value.is === 'itself' && (slot.is === 'function' || slot.is === 'signature')) return value;
  if (slot.is !== (value.is === 'itself' ? 'class' : 'shape')) return undefined;
  if (slot.callable !== undefined) return { is: 'itself', module, slot: module.slot(slot.callable), bind };
  for (const base of run.bases(value)) {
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
  return gather(run.settle(callees), (value) => {
    const callee = asStore(run, value) ?? value;
    if (callee.is === 'native') return callee.result(args);
    const api = apiOfValue(callee);
    if (isForeign(callee))
      return (api?.behaviour.gives && givenBack(run, api.behaviour.gives, args, written)) ?? apiResult(api);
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
    if (isForeign(callee)) return [{ is: 'foreign', api: apiOfValue(callee)?.instance() }];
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
    const native = callee.is === 'native' ? callee : asStore(run, callee);
    if (native) return index === 0 ? [native] : NOTHING;
    const api = apiOfValue(callee);
    if (api) return callbackType(api, api.behaviour.callback);
    return fromSignatures(run, [callee], (signature) =>
      bound(signature, run.evaluate(signature.module, signature.slot.parameters?.[index])),
    );
  });
}

export function receivedBy(run: Evaluation, types: Values, index: number, arity: number): Values {
  return gather(run.settle(types), (type) => {
    if (type.is === 'native') return type.receives[index]?.();
    if (type.is === 'callback') return type.given(index, arity);
    const api = apiOfValue(type);
    if (api) return receivedBy(run, callbackType(api, api.behaviour.signature), index, arity);
    return parameterOf(run, [type], index);
  });
}
