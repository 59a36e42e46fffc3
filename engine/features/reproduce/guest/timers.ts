import { host, type AnyFunction } from './host';

/** Node fires a timer after 1 ms if its delay is missing, or too long for 32 bits. */
const delayOf = (ms: unknown): number => (Number(ms) >= 1 && Number(ms) < 2 ** 31 ? Math.trunc(Number(ms)) : 1);

const start =
  (repeats: boolean, immediate = false) =>
  (callback: unknown, ms?: unknown, ...values: unknown[]): object => {
    if (typeof callback !== 'function') throw new TypeError('The "callback" argument must be of type function');
    const schedule = (): number =>
      host.schedule(() => (callback as AnyFunction)(...values), immediate ? 0 : delayOf(ms), repeats);
    let id = schedule();
    const timer = {
      ref: () => timer,
      unref: () => timer,
      hasRef: () => true,
      refresh: () => (host.cancel(id), (id = schedule()), timer),
      [Symbol.toPrimitive]: () => id,
    };
    return timer;
  };

const cancel = (timer: unknown): void => host.cancel(Number(timer));

export const timers = {
  setTimeout: start(false),
  setInterval: start(true),
  setImmediate: (callback: unknown, ...values: unknown[]) => start(false, true)(callback, 0, ...values),
  clearTimeout: cancel,
  clearInterval: cancel,
  clearImmediate: cancel,
};
