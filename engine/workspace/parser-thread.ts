import { Worker } from 'node:worker_threads';
import { codeOf, messageOf } from '../project/errors';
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

/** The watchdog counts its own ticks and not the clock, so a laptop that slept does not condemn a file. */
const TICK_MS = 250;

/** One disposable worker that does one job at a time. */
export class ParserThread {
  alive = true;
  private readonly stage = new Int32Array(new SharedArrayBuffer(4));
  private readonly worker: Worker;
  private readonly ready: Promise<void>;
  private settle?: (outcome: ParseResult | Death) => void;

  constructor(private readonly limits: ParserLimits) {
    this.worker = new Worker(limits.script, {
      workerData: this.stage,
      execArgv: [],
      // A larger stack only makes an overflow slower and dearer.
      resourceLimits: { stackSizeMb: 16, maxOldGenerationSizeMb: limits.heapMb },
    });
    this.ready = new Promise((resolve, reject) => {
      const die = (error: unknown): void => {
        this.alive = false;
        reject(new Error(`Faultline's parser could not start (${messageOf(error)}). Reinstall Faultline.`));
        this.settle?.({
          cause: codeOf(error) === 'ERR_WORKER_OUT_OF_MEMORY' ? 'memory' : 'crash',
          stage: Atomics.load(this.stage, 0),
        });
      };
      this.worker.on('message', (message: ParseResult | 'ready') =>
        message === 'ready' ? resolve() : this.settle?.(message),
      );
      this.worker.on('error', die).on('exit', (code) => die(`exit code ${code}`));
    });
  }

  async run(job: ParseJob): Promise<ParseResult | Death> {
    this.worker.ref();
    await this.ready;
    if (!this.alive) return { cause: 'crash', stage: PARSING_STAGE };
    let stage = PARSING_STAGE;
    let ticks = 0;
    const watchdog = setInterval(() => {
      const now = Atomics.load(this.stage, 0);
      ticks = now === stage ? ticks + 1 : 0;
      stage = now;
      if (ticks * TICK_MS < this.limits.timeoutMs(job.text.length)) return;
      this.settle?.({ cause: 'timeout', stage });
      this.end();
    }, TICK_MS);
    try {
      return await new Promise((resolve) => {
        this.settle = resolve;
        this.worker.postMessage(job);
      });
    } finally {
      clearInterval(watchdog);
      this.settle = undefined;
      this.worker.unref();
    }
  }

  end(): void {
    this.alive = false;
    void this.worker.terminate();
  }
}
