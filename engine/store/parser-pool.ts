import os from 'node:os';
import { bundledFile } from '../base/build';
import type { ParseJob, ParseResult } from './parse-job';
import { ParserThread, type Death, type Outcome, type ParserLimits } from './parser-thread';

const MAX_WORKERS = 6;
const IDLE_MS = 120_000;

/** A worker takes a quarter of a second to load the compiler and longer to warm up, which few files do not repay. */
const FILES_PER_WORKER = 200;

/** A worker holds jobs ahead, so that it never waits for us, but so little text that an urgent job is soon reached. */
export const JOBS_AHEAD = 12;
const CHARACTERS_AHEAD = 200_000;

const CAUSES: Record<Death['cause'], string> = {
  timeout: 'took too long to analyse, and was stopped',
  memory: 'needs more memory to analyse than one file is allowed',
  crash: 'ended the parser twice',
};

interface Waiting {
  job: ParseJob;
  urgent: boolean;
  settle(outcome: Outcome | Promise<Outcome>): void;
}

/** Runs parse jobs on workers that it starts, replaces and retires as needed. A bad file costs that file. */
export class ParserPool {
  readonly size = Math.max(1, Math.min(MAX_WORKERS, os.availableParallelism() - 1));
  private readonly limits: ParserLimits;
  private threads: ParserThread[] = [];
  private readonly waiting: Waiting[] = [];
  private allowed = 1;
  private retirement?: NodeJS.Timeout;
  private disposed = false;

  constructor(limits: Partial<ParserLimits> = {}) {
    this.limits = {
      script: bundledFile('parser-worker.js'),
      heapMb: 1024,
      // A larger stack only makes an overflow slower and dearer.
      stackMb: 16,
      timeoutMs: (characters) => 5000 + characters / 100,
      ...limits,
    };
  }

  /** Says how many files are about to come, which decides how many workers are worth starting. */
  expect(files: number): void {
    this.allowed = Math.max(this.allowed, Math.min(this.size, Math.ceil(files / FILES_PER_WORKER)));
  }

  /** `urgent` goes ahead of all that is not. Rejects only if no worker can start. */
  async parse(job: ParseJob, urgent = false): Promise<ParseResult> {
    let outcome = await this.attempt(job, urgent);
    // A worker can be killed for reasons that are not the file's.
    if ('cause' in outcome && outcome.cause === 'crash') outcome = await this.attempt(job, true);
    if (!('cause' in outcome)) return outcome;
    const guilty = job.layers[outcome.stage];
    if (!guilty) return { failure: CAUSES[outcome.cause] };
    if (guilty === 'claims' && outcome.cause === 'timeout' && !job.timed)
      return this.parse({ ...job, timed: true }, true);
    const rest = await this.parse({ ...job, layers: job.layers.filter((layer) => layer !== guilty) }, true);
    if (rest.failure === undefined) rest.layers[guilty] = CAUSES[outcome.cause];
    return rest;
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

  private async attempt(job: ParseJob, urgent: boolean): Promise<ParseResult | Death> {
    if (this.disposed) throw new Error('Faultline is shutting down.');
    const outcome = await new Promise<Outcome>((settle) => {
      const firstCalm = urgent ? this.waiting.findIndex((other) => !other.urgent) : -1;
      this.waiting.splice(firstCalm < 0 ? this.waiting.length : firstCalm, 0, { job, urgent, settle });
      this.dispatch();
    }).finally(() => this.dispatch());
    return outcome === 'unstarted' || this.disposed ? this.attempt(job, urgent) : outcome;
  }

  private dispatch(): void {
    clearTimeout(this.retirement);
    if (this.disposed) return;
    this.threads = this.threads.filter((thread) => !thread.worker.stop);
    for (let next = this.waiting[0]; next; next = this.waiting[0]) {
      const thread = this.threadWithRoom();
      if (!thread) return;
      this.waiting.shift();
      next.settle(thread.run(next.job));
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
