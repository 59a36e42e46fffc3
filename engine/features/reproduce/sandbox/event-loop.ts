import type { JSValueHandle, QuickJS } from 'quickjs-wasi';
import { VirtualClock } from './clock';
import type { Ledger } from './ledger';

const MAX_TIMERS = 20_000;

/** After a part has settled, its timers still fire for this long, since what they start can fail. */
const AFTERMATH_MS = 60_000;

export const PROMISE = { pending: 0, fulfilled: 1, rejected: 2 };

/** Runs `process.nextTick` callbacks, microtasks and timers in Node's order, until the ledger closes. */
export class EventLoop {
  readonly clock = new VirtualClock<JSValueHandle>();
  readonly ticks: JSValueHandle[] = [];
  /** Each with its promise, held so that its identity is not given to another. */
  private readonly rejections = new Map<number, [reason: JSValueHandle, promise: JSValueHandle]>();
  private fired = 0;

  constructor(
    private readonly ledger: Ledger,
    private readonly onUnhandled: (reason: JSValueHandle) => void,
  ) {}

  trackRejection(promise: JSValueHandle, reason: JSValueHandle, isHandled: boolean): void {
    if (isHandled) this.rejections.delete(promise.identity);
    else this.rejections.set(promise.identity, [reason.dup(), promise.dup()]);
  }

  /** Returns with the promise still pending if nothing is left that could settle it. */
  settle(vm: QuickJS, promise: JSValueHandle): void {
    this.runUntil(vm, () => promise.promiseState !== PROMISE.pending, promise);
  }

  finish(vm: QuickJS): void {
    const end = this.clock.now + AFTERMATH_MS;
    this.runUntil(vm, () => !this.clock.hasTimeoutBy(end));
  }

  private runUntil(vm: QuickJS, isDone: () => boolean, awaited?: JSValueHandle): void {
    const { ledger, ticks } = this;
    while (!ledger.closed) {
      do {
        for (let tick; !ledger.closed && (tick = ticks.shift()); tick.dispose())
          vm.callFunction(tick, vm.undefined).dispose();
        vm.executePendingJobs();
      } while (ticks.length > 0 && !ledger.closed);
      if (awaited) this.rejections.delete(awaited.identity);
      // While a module loads, the code that imports it has not had its turn to attach a handler.
      const [unhandled] = ledger.loading > 0 ? [] : this.rejections.values();
      if (unhandled) this.onUnhandled(unhandled[0]);
      const callback = ledger.closed || isDone() ? undefined : this.clock.advance();
      if (!callback) return;
      if (++this.fired > MAX_TIMERS) return ledger.block(`It passed the limit of ${MAX_TIMERS} timers.`);
      vm.callFunction(callback, vm.undefined).dispose();
    }
  }
}
