import vm from 'node:vm';
import { codeOf, messageOf } from '../../base/errors';

// A script's time-out is the one way to interrupt synchronous code and keep the thread.
const context = vm.createContext({ work: undefined });
const script = new vm.Script('work()');

function causeOf(error: unknown): string {
  const overflow = error instanceof RangeError && /call stack/.test(error.message);
  return overflow ? 'the code is nested too deeply' : `it failed with "${messageOf(error)}"`;
}

/** Runs the steps in turn, and gives the cause for each that threw or took longer than the limit, if there is one. */
export function runContained(steps: readonly (() => void)[], limitMs?: number): Map<number, string> {
  const failures = new Map<number, string>();
  let next = 0;
  const work = (): void => {
    for (; next < steps.length; next++) {
      try {
        steps[next]?.();
      } catch (error) {
        failures.set(next, causeOf(error));
      }
    }
  };
  if (limitMs === undefined) {
    work();
    return failures;
  }
  context.work = work;
  while (next < steps.length) {
    const first = next;
    try {
      script.runInContext(context, { timeout: Math.ceil(limitMs) });
    } catch (error) {
      if (codeOf(error) !== 'ERR_SCRIPT_EXECUTION_TIMEOUT') throw error;
      // One timer covers all the steps, so a step that had only part of the time starts again with all of it.
      if (next === first) failures.set(next++, 'it took too long, and was stopped');
    }
  }
  context.work = undefined;
  return failures;
}
