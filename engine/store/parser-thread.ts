import { SupervisedWorker, type Stop, type WorkerLimits } from '../base/supervised-worker';
import { PARSING_STAGE, type ParseJob, type ParseResult } from './parse-job';

export interface ParserLimits extends WorkerLimits {
  /** How long a file of this many characters may take in one stage. */
  timeoutMs(characters: number): number;
}

/** The worker is gone, and `stage` is what it was doing. */
export interface Death {
  cause: 'timeout' | 'memory' | 'crash';
  stage: number;
}

/** `unstarted`: the worker died on an earlier job, or was ended. */
export type Outcome = ParseResult | Death | 'unstarted';

interface Held {
  characters: number;
  signal?: AbortSignal;
  resolve(outcome: Outcome): void;
  reject(error: Error): void;
}

/** One disposable worker, which does the jobs that it holds in order. */
export class ParserThread {
  private readonly held: Held[] = [];
  private readonly stage = new Int32Array(new SharedArrayBuffer(4)).fill(PARSING_STAGE);
  readonly worker: SupervisedWorker<ParseJob, ParseResult>;

  constructor(private readonly limits: ParserLimits) {
    this.worker = new SupervisedWorker({
      ...limits,
      data: this.stage,
      onMessage: (result) => {
        this.held.shift()?.resolve(result);
        this.watchFirst();
      },
      onStop: (stop) => this.abandon(stop),
    });
  }

  get jobs(): number {
    return this.held.length;
  }

  get characters(): number {
    return this.held.reduce((sum, job) => sum + job.characters, 0);
  }

  /** Rejects only if the worker cannot start. */
  run(job: ParseJob, signal?: AbortSignal): Promise<Outcome> {
    this.worker.post(job);
    return new Promise((resolve, reject) => {
      if (this.held.push({ characters: job.text.length, signal, resolve, reject }) === 1) this.watchFirst();
    });
  }

  private watchFirst(): void {
    const [job] = this.held;
    if (job) this.worker.watch(this.limits.timeoutMs(job.characters), () => Atomics.load(this.stage, 0), job.signal);
    else this.worker.rest();
  }

  private abandon({ cause, detail, started }: Stop): void {
    for (const [place, job] of this.held.splice(0).entries()) {
      if (cause === 'ended') job.resolve('unstarted');
      else if (!started) job.reject(new Error(`Faultline's parser could not start (${detail}). Reinstall Faultline.`));
      else job.resolve(place === 0 ? { cause, stage: Atomics.load(this.stage, 0) } : 'unstarted');
    }
  }
}
