import { setImmediate } from 'node:timers/promises';

const pending = new Set<Promise<unknown>>();
let started = 0;

/** Counts the extension as busy until this work has ended. */
export function track<T>(work: Promise<T>): Promise<T> {
  const end = (): boolean => pending.delete(work);
  started++;
  pending.add(work);
  work.then(end, end);
  return work;
}

/** Resolves once nothing is pending, to the amount of work so far: two equal answers mean that none came between. */
export async function idle(): Promise<number> {
  do {
    await Promise.allSettled(pending);
    // What waited for that work may start more.
    await setImmediate();
  } while (pending.size > 0);
  return started;
}

/** A timer that counts as pending work while it runs. */
export class Delay {
  private stop?: () => void;

  constructor(
    private readonly ms: number,
    private readonly onEnd?: () => void,
  ) {}

  /** Does nothing if the timer is running. */
  start(): void {
    if (this.stop) return;
    const wait = new Promise<void>((resolve) => {
      const timer = setTimeout(() => (this.dispose(), this.onEnd?.()), this.ms);
      this.stop = () => resolve(clearTimeout(timer));
    });
    void track(wait);
  }

  restart(): void {
    this.dispose();
    this.start();
  }

  dispose(): void {
    this.stop?.();
    this.stop = undefined;
  }
}
