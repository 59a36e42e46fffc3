import { Worker } from 'node:worker_threads';
import { codeOf, messageOf } from '../base/errors';
import { PARSING_STAGE, type ParseJob, type ParseResult } from './parse-job';

export interface ParserLimits {
  script: string;
  heapMb: number;
  /** How long a file of this many characters may take in one stage. */
  timeoutMs(characters: number): number;
}

/** The worker is gone, and `stage` is what it was doing. */
export interface Death {
  cause: 'timeout' | 'memory' | 'crash';
  stage: number;
}

/** `unstarted`: the worker died on an earlier job. */
export type Outcome = ParseResult | Death | 'unstarted';

interface Held {
  characters: number;
  resolve(outcome: Outcome): void;
  reject(error: Error): void;
}

/** The watchdog counts its own ticks and not the clock, so a laptop that slept does not condemn a file. */
const TICK_MS = 250;

/** One disposable worker, which does the jobs that it holds in order. */
export class ParserThread {
  alive = true;
  private started = false;
  private readonly held: Held[] = [];
  private readonly stage = new Int32Array(new SharedArrayBuffer(4)).fill(PARSING_STAGE);
  private readonly worker: Worker;
  private watchdog?: NodeJS.Timeout;
  private watched?: { job: Held; stage: number; ticks: number };

  constructor(private readonly limits: ParserLimits) {
    this.worker = new Worker(limits.script, {
      workerData: this.stage,
      execArgv: [],
      // A larger stack only makes an overflow slower and dearer.
      resourceLimits: { stackSizeMb: 16, maxOldGenerationSizeMb: limits.heapMb },
    });
    this.worker.on('message', (message: ParseResult | 'ready') => {
      if (message === 'ready') this.started = true;
      else this.held.shift()?.resolve(message);
      if (this.held.length === 0) this.rest();
    });
    this.worker.on('error', (error) => this.fail(error)).on('exit', (code) => this.fail(`exit code ${code}`));
  }

  get jobs(): number {
    return this.held.length;
  }

  get characters(): number {
    return this.held.reduce((sum, job) => sum + job.characters, 0);
  }

  /** Rejects only if the worker cannot start. */
  run(job: ParseJob): Promise<Outcome> {
    this.worker.ref();
    this.watchdog ??= setInterval(() => this.watch(), TICK_MS);
    this.worker.postMessage(job);
    return new Promise((resolve, reject) => this.held.push({ characters: job.text.length, resolve, reject }));
  }

  async end(cause: Death['cause'] = 'crash'): Promise<void> {
    this.alive = false;
    const stage = Atomics.load(this.stage, 0);
    this.held.splice(0).forEach((job, place) => job.resolve(place === 0 ? { cause, stage } : 'unstarted'));
    this.rest();
    await this.worker.terminate();
  }

  private fail(error: unknown): void {
    for (const job of this.started ? [] : this.held.splice(0))
      job.reject(new Error(`Faultline's parser could not start (${messageOf(error)}). Reinstall Faultline.`));
    void this.end(codeOf(error) === 'ERR_WORKER_OUT_OF_MEMORY' ? 'memory' : 'crash');
  }

  private watch(): void {
    const [job] = this.held;
    if (!job || !this.started) return;
    const stage = Atomics.load(this.stage, 0);
    if (this.watched?.job !== job || this.watched.stage !== stage) this.watched = { job, stage, ticks: 0 };
    if (++this.watched.ticks * TICK_MS >= this.limits.timeoutMs(job.characters)) void this.end('timeout');
  }

  private rest(): void {
    clearInterval(this.watchdog);
    this.watchdog = undefined;
    this.worker.unref();
  }
}
