import { parentPort, Worker } from 'node:worker_threads';
import { codeOf, messageOf } from './errors';

/** Why a worker is gone. `ended` is by its owner's wish. */
export interface Stop {
  cause: 'timeout' | 'memory' | 'crash' | 'ended';
  detail: string;
  /** False if it never became ready, which is no fault of its work. */
  started: boolean;
}

export interface WorkerLimits {
  script: string;
  heapMb: number;
  stackMb?: number;
  /** How long it may take to call `announceReady`. */
  startMs?: number;
}

export interface WorkerOptions<Reply> extends WorkerLimits {
  data?: unknown;
  onMessage?(message: Reply): void;
  /** Called once, however it ends. */
  onStop?(stop: Stop): void;
}

const READY = 'ready';
const START_MS = 60_000;
const CANCELLED_MS = 500;

/** The watchdog counts its own ticks and not the clock, so a laptop that slept does not condemn a job. */
const TICK_MS = 250;

/** A worker's script calls this once it has loaded and listens. */
export const announceReady = (): void => parentPort?.postMessage(READY);

/** A worker thread with limits on its start, time and memory. Once stopped it stays so, and its owner starts another. */
export class SupervisedWorker<Job, Reply> {
  stop?: Stop;
  private started = false;
  private readonly worker: Worker;
  private watchdog?: NodeJS.Timeout;
  private limit?: { ms: number; progress?: () => unknown; signal?: AbortSignal };
  private requester?: Pick<WorkerOptions<Reply>, 'onMessage' | 'onStop'>;

  constructor(private readonly options: WorkerOptions<Reply>) {
    const resourceLimits = { stackSizeMb: options.stackMb ?? 4, maxOldGenerationSizeMb: options.heapMb };
    this.worker = new Worker(options.script, { workerData: options.data, execArgv: [], resourceLimits })
      .on('message', (message: Reply | typeof READY) => {
        if (this.stop) return;
        if (message !== READY) return (this.requester ?? options).onMessage?.(message);
        this.started = true;
        this.rewind();
      })
      .on(
        'error',
        (error) => void this.end(codeOf(error) === 'ERR_WORKER_OUT_OF_MEMORY' ? 'memory' : 'crash', messageOf(error)),
      )
      .on('exit', (code) => void this.end('crash', `exit code ${code}`));
    this.rewind();
  }

  post(job: Job): void {
    this.worker.postMessage(job);
  }

  /** Runs one job, and hands its replies to `isLast` until that says so. Gives the stop that cut it short, if any. */
  async request(
    job: Job,
    isLast: (reply: Reply) => boolean,
    timeoutMs: number,
    signal?: AbortSignal,
  ): Promise<Stop | undefined> {
    signal?.throwIfAborted();
    if (this.stop) return this.stop;
    const cancel = (): void => void this.end();
    this.post(job);
    this.watch(timeoutMs);
    signal?.addEventListener('abort', cancel);
    await new Promise((resolve) => {
      this.requester = { onMessage: (reply) => isLast(reply) && resolve(reply), onStop: resolve };
    });
    this.requester = undefined;
    signal?.removeEventListener('abort', cancel);
    this.rest();
    signal?.throwIfAborted();
    return this.stop;
  }

  /**
   * Ends the worker after this long, counted from when it is ready, and afresh whenever `progress` gives a new value.
   * Once `signal` has fired, the job has only as long as a new worker would take to start.
   */
  watch(ms: number, progress?: () => unknown, signal?: AbortSignal): void {
    this.limit = { ms, progress, signal };
    this.worker.ref();
    if (this.started) this.rewind();
  }

  /** Lifts the time limit, and lets the process exit without waiting for the worker. */
  rest(): void {
    this.limit = undefined;
    this.worker.unref();
    if (this.started) this.rewind();
  }

  async end(cause: Stop['cause'] = 'ended', detail = 'it was ended'): Promise<void> {
    clearInterval(this.watchdog);
    if (!this.stop) {
      this.stop = { cause, detail, started: this.started };
      this.requester?.onStop?.(this.stop);
      this.options.onStop?.(this.stop);
    }
    await this.worker.terminate();
  }

  private rewind(): void {
    clearInterval(this.watchdog);
    const { ms, progress, signal } = (this.started ? this.limit : { ms: this.options.startMs ?? START_MS }) ?? {};
    if (ms === undefined || this.stop) return;
    const tick = Math.min(TICK_MS, ms);
    let [seen, waited, spent] = [progress?.(), 0, 0];
    this.watchdog = setInterval(() => {
      const now = progress?.();
      [seen, waited] = [now, now === seen ? waited + tick : 0];
      spent += tick;
      if (signal?.aborted && spent >= CANCELLED_MS) void this.end();
      else if (waited >= ms) void this.end('timeout', `not ${this.started ? 'done' : 'ready'} after ${ms / 1000} s`);
    }, tick).unref();
  }
}
