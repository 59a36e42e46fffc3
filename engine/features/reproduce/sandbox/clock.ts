/** Every run starts at this moment, so that it gives the same result whenever it is made. */
const START = Date.UTC(2026, 0, 1);

interface Timer<Callback> {
  due: number;
  /** For an interval. */
  every?: number;
  callback: Callback;
}

/** Time that moves only when a timer fires. */
export class VirtualClock<Callback> {
  now = START;
  private lastId = 0;
  private readonly timers = new Map<number, Timer<Callback>>();

  schedule(callback: Callback, ms: number, repeats: boolean): number {
    this.timers.set(++this.lastId, { due: this.now + ms, every: repeats ? ms : undefined, callback });
    return this.lastId;
  }

  cancel(id: number): void {
    this.timers.delete(id);
  }

  /** True if a timer that fires once is due by then. */
  hasTimeoutBy(time: number): boolean {
    return [...this.timers.values()].some(({ due, every }) => every === undefined && due <= time);
  }

  /** Moves to the next timer and gives its callback. Of two that are due together, the older fires first. */
  advance(): Callback | undefined {
    let next: [number, Timer<Callback>] | undefined;
    for (const entry of this.timers) if (!next || entry[1].due < next[1].due) next = entry;
    if (!next) return undefined;
    const [id, timer] = next;
    this.now = timer.due;
    if (timer.every === undefined) this.timers.delete(id);
    else timer.due += timer.every;
    return timer.callback;
  }
}
