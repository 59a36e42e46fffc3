import os from 'node:os';
import { bundledFile } from '../base/build';
import { heapLimits } from '../base/limits';
import type { ParseJob, ParseResult } from './parse-job';
import { ParserThread, type Death, type Outcome, type ParserLimits } from './parser-thread';

const IDLE_MS = 120_000;

/** A worker takes a quarter of a second to load the compiler and longer to warm up, which few files do not repay. */
const FILES_PER_WORKER = 200;

/** The last core runs our own thread and V8's. Only a long analysis gains by sharing it, and the editor needs it for typing. */
const FILES_FOR_LAST_CORE = process.versions.electron ? Infinity : 1000;

/** A worker holds jobs ahead, so that it never waits for us, but so little text that a small request is soon reached. */
export const JOBS_AHEAD = 12;
const CHARACTERS_AHEAD = 200_000;

const CAUSES: Record<Death['cause'], string> = {
  timeout: 'took too long to analyse, and was stopped',
  memory: 'needs more memory to analyse than one file is allowed',
  crash: 'ended the parser twice',
};

interface Waiting {
  job: ParseJob;
  requestSize: number;
  signal?: AbortSignal;
  settle(outcome: Outcome | Promise<Outcome>): void;
}

/** Runs parse jobs on workers that it starts, replaces and retires as needed. A bad file costs that file. */
export class ParserPool {
  private readonly cores = os.availableParallelism();
  readonly size = Math.min(heapLimits().parsers, this.cores);
  private readonly limits: ParserLimits;
  private threads: ParserThread[] = [];
  private readonly waiting: Waiting[] = [];
  private allowed = 1;
  private retirement?: NodeJS.Timeout;
  private disposed = false;

  constructor(limits: Partial<ParserLimits> = {}) {
    this.limits = {
      script: bundledFile('parser-worker.js'),
      heapMb: heapLimits().parserMb,
      // A larger stack only makes an overflow slower and dearer.
      stackMb: 16,
      timeoutMs: (characters) => 5000 + characters / 100,
      ...limits,
    };
  }

  /** Says how many files are about to come and for how many layers, which decides how many workers are worth starting. */
  expect(files: number, layers = 0): void {
    const spared = layers > 1 && files > FILES_FOR_LAST_CORE ? 0 : 1;
    const most = Math.min(this.size, this.cores - spared, Math.ceil(files / FILES_PER_WORKER));
    this.allowed = Math.max(this.allowed, most);
  }

  /** The jobs of a smaller request go first. Rejects only if no worker can start, or with the signal's reason. */
  async parse(job: ParseJob, requestSize = 0, signal?: AbortSignal): Promise<ParseResult> {
    let outcome = await this.attempt(job, requestSize, signal);
    // A worker can be killed for reasons that are not the file's.
    if ('cause' in outcome && outcome.cause === 'crash') outcome = await this.attempt(job, 0, signal);
    return 'cause' in outcome ? { ...(await this.salvage(job, outcome, signal)), provisional: true } : outcome;
  }

  /** Ends the workers that have nothing to do, and gives their memory back. */
  async release(): Promise<void> {
    await Promise.all(this.threads.filter((thread) => thread.jobs === 0).map((thread) => thread.worker.end()));
  }

  dispose(): void {
    this.disposed = true;
    this.retire();
    for (const { settle } of this.waiting.splice(0)) settle('unstarted');
  }

  /** What can be had of a job that ended its worker. */
  private async salvage(job: ParseJob, { cause, stage }: Death, signal?: AbortSignal): Promise<ParseResult> {
    const guilty = job.layers[stage];
    if (!guilty) return { failure: CAUSES[cause] };
    if (guilty === 'claims' && cause === 'timeout' && !job.timed) return this.parse({ ...job, timed: true }, 0, signal);
    const rest = await this.parse({ ...job, layers: job.layers.filter((layer) => layer !== guilty) }, 0, signal);
    if (rest.failure === undefined) rest.layers[guilty] = CAUSES[cause];
    return rest;
  }

  private async attempt(job: ParseJob, requestSize: number, signal?: AbortSignal): Promise<ParseResult | Death> {
    signal?.throwIfAborted();
    if (this.disposed) throw new Error('Faultline is shutting down.');
    const outcome = await new Promise<Outcome>((settle) => {
      const place = this.waiting.findLastIndex((other) => other.requestSize <= requestSize) + 1;
      this.waiting.splice(place, 0, { job, requestSize, signal, settle });
      this.dispatch();
    }).finally(() => this.dispatch());
    return outcome === 'unstarted' || this.disposed ? this.attempt(job, requestSize, signal) : outcome;
  }

  private dispatch(): void {
    clearTimeout(this.retirement);
    if (this.disposed) return;
    this.threads = this.threads.filter((thread) => !thread.worker.stop);
    for (let next = this.waiting[0]; next; next = this.waiting[0]) {
      const thread = this.threadWithRoom();
      if (!thread) return;
      this.waiting.shift();
      next.settle(next.signal?.aborted ? 'unstarted' : thread.run(next.job, next.signal));
    }
    if (this.threads.every((thread) => thread.jobs === 0))
      this.retirement = setTimeout(() => this.retire(), IDLE_MS).unref();
  }

  private threadWithRoom(): ParserThread | undefined {
    const [least] = this.threads.sort((a, b) => a.characters - b.characters);
    if (least?.jobs === 0) return least;
    if (this.threads.length < this.allowed) {
      this.threads.push(new ParserThread(this.limits));
      return this.threads.at(-1);
    }
    return this.threads.find((thread) => thread.jobs < JOBS_AHEAD && thread.characters < CHARACTERS_AHEAD);
  }

  private retire(): void {
    clearTimeout(this.retirement);
    for (const thread of this.threads.splice(0)) void thread.worker.end();
    this.allowed = 1;
  }
}
