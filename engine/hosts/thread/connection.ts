import { createBirpc, type BirpcReturn } from 'birpc';
import { bundledFile } from '../../base/build';
import { heapLimits } from '../../base/limits';
import { SupervisedWorker } from '../../base/supervised-worker';
import { PULSE, type EngineSide, type HostSide, type Outcome, type ThreadData } from './protocol';

const TICK_MS = 100;
const SHUTDOWN_MS = 3000;

/** How long the thread may stay silent over a cancelled call. The editor cancels on each keystroke, so it waits longer. */
const STUCK_MS = { headless: 500, editor: 5000, besideOtherCalls: 30_000 };

/** One engine thread. It is ended if a cancelled call keeps it from running anything else. */
export class Connection {
  readonly worker: SupervisedWorker<unknown, unknown>;
  readonly rpc: BirpcReturn<EngineSide, HostSide>;
  private readonly pulse = new Int32Array(new SharedArrayBuffer(8));
  /** The calls that the thread has not finished, and whether each is cancelled. */
  private readonly calls = new Map<number, boolean>();
  private watchdog?: NodeJS.Timeout;
  private isLate?: () => boolean;

  constructor(
    private readonly data: Omit<ThreadData, 'pulse'>,
    host: HostSide,
    onStop: (message: string, crashed: boolean) => void,
  ) {
    let receive: (message: unknown) => void;
    this.worker = new SupervisedWorker({
      script: bundledFile('engine-thread.js'),
      heapMb: heapLimits().engineMb,
      data: { ...data, pulse: this.pulse },
      onMessage: (message) => receive(message),
      onStop: ({ cause, detail }) => {
        const message = `Faultline's engine stopped (${detail}).`;
        clearInterval(this.watchdog);
        onStop(message, cause !== 'ended');
        this.rpc.$close(new Error(message));
      },
    });
    this.rpc = createBirpc<EngineSide, HostSide>(host, {
      post: (message) => this.worker.post(message),
      on: (listener) => void (receive = listener),
      eventNames: ['cancel', 'configure', 'setOverlay'],
      timeout: -1,
    });
  }

  /** Ids must rise. Gives undefined if the thread was ended before it began the call, which can then be made again. */
  async call(id: number, name: string, input: unknown): Promise<Outcome | undefined> {
    this.calls.set(id, false);
    try {
      return await this.rpc.call(id, name, input);
    } catch (error) {
      if (this.worker.stop?.cause === 'ended' && !this.isLate && !this.hasBegun(id)) return undefined;
      throw error;
    } finally {
      this.calls.delete(id);
    }
  }

  cancel(id: number): void {
    if (this.worker.stop || !this.calls.has(id)) return;
    this.calls.set(id, true);
    void this.rpc.cancel(id);
    this.watch();
  }

  /** Cancels all calls and saves the cache. With `hurry`, an idle engine has no time limit until that signal fires. */
  async close(hurry?: AbortSignal): Promise<void> {
    this.isLate = (): boolean => !hurry || hurry.aborted || this.calls.size > 0;
    for (const id of this.calls.keys()) this.calls.set(id, true);
    this.watch();
    await this.rpc.dispose().catch(() => undefined);
    await this.worker.end();
  }

  private hasBegun(id: number): boolean {
    return id <= Atomics.load(this.pulse, PULSE.lastBegun);
  }

  /** A call that waits behind the others cannot be what holds the thread, and loses nothing if that is replaced. */
  private silenceLimit(): number {
    const begun = [...this.calls].filter(([id]) => this.hasBegun(id)).map(([, cancelled]) => cancelled);
    if (!begun.includes(true) && !this.isLate?.()) return Infinity;
    return STUCK_MS[begun.includes(false) ? 'besideOtherCalls' : this.data.headless ? 'headless' : 'editor'];
  }

  private watch(): void {
    let [seen, silent, late] = [Atomics.load(this.pulse, PULSE.beat), 0, 0];
    this.watchdog ??= setInterval(() => {
      const [beat, limit] = [Atomics.load(this.pulse, PULSE.beat), this.silenceLimit()];
      [seen, silent] = [beat, beat === seen && limit < Infinity ? silent + TICK_MS : 0];
      if (this.isLate?.()) late += TICK_MS;
      if (silent >= limit || late >= SHUTDOWN_MS) void this.worker.end('ended', 'a cancelled call would not end');
      if (this.isLate || [...this.calls.values()].includes(true)) return;
      clearInterval(this.watchdog);
      this.watchdog = undefined;
    }, TICK_MS).unref();
  }
}
