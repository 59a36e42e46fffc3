import { host, table, type Host, type Members } from './host';

interface Origin {
  module: string;
  path: string;
}

// Bound now, before a script can replace them.
const origins = new WeakMap<object, Origin>();
const originOf = origins.get.bind(origins) as (value: unknown) => Origin | undefined;
const remember = origins.set.bind(origins);
const { get, has, ownKeys } = Reflect;
const { create } = Object;
const StandIn = Proxy;

export const standInPath = (value: unknown): string | undefined => originOf(value)?.path;

/** Tells the host, if the value is a stand-in. Gives what `Host.standIn` gives. */
export function report(use: Parameters<Host['standIn']>[0], value: unknown): boolean {
  const origin = originOf(value);
  return origin !== undefined && host.standIn(use, origin.module, origin.path);
}

function holdsCallback(values: unknown[]): boolean {
  for (let i = 0; i < values.length; i++) if (typeof values[i] === 'function' && !originOf(values[i])) return true;
  return false;
}

/** The language and the module system probe for these, and must find nothing. */
const isProbe = (key: string | symbol): key is symbol =>
  typeof key === 'symbol' || key === 'then' || key === '$$typeof' || key === 'toJSON';

/**
 * Takes the place of something absent, so that the code around it can load. It has every member, and can be called.
 * Whatever would let it decide an outcome is reported.
 */
export function standIn(module: string, path = module, isResult = false): Members {
  const members = table<unknown>();
  const tested = <T>(result: T): T => (report('tested', proxy), result);
  const called = (values: unknown[]): Members => {
    report(holdsCallback(values) ? 'given-callback' : 'called', proxy);
    return standIn(module, `${path}()`, true);
  };
  const handler: ProxyHandler<() => void> = {
    get(target, key, receiver) {
      if (key === Symbol.toPrimitive) return () => tested('');
      if (key === Symbol.iterator || key === Symbol.asyncIterator) return () => tested([].values());
      if (key === Symbol.hasInstance) return () => false;
      if (key === 'toJSON' && receiver === proxy) return () => tested(undefined);
      if (key === '__esModule') return true;
      if (isProbe(key)) return undefined;
      if (key !== 'name' && key !== 'length' && key !== 'prototype' && has(target, key)) return get(target, key);
      if (isResult) report('used', proxy);
      return (members[key] ??= standIn(module, key === 'default' ? path : `${path}.${key}`));
    },
    has: () => tested(false),
    ownKeys: (target) => tested(ownKeys(target)),
    apply: (_target, _self, values) => called(values),
    construct: (_target, values, subclass) =>
      (subclass as unknown) === proxy ? called(values) : (create(subclass.prototype as object) as object),
  };
  const proxy = new StandIn(function () {}, { __proto__: null, ...handler } as typeof handler) as unknown as Members;
  remember(proxy, { module, path });
  return proxy;
}

/** A stub or a built-in module, with a stand-in for each member that it lacks. It serves as its own default export. */
export function withStandIns<T>(module: string, value: T): T {
  if ((typeof value !== 'object' && typeof value !== 'function') || value === null || Array.isArray(value))
    return value;
  const rest = standIn(module);
  const proxy: T = new StandIn(value, {
    get(target, key) {
      if (has(target, key) || isProbe(key)) return get(target, key);
      return key === 'default' ? proxy : rest[key];
    },
  });
  return proxy;
}
