import os from 'node:os';
import { bundledFile } from '../project/build';
import { FAILED_LAYER, type ParseJob, type ParseResult } from './parse-job';
import { ParserThread, type Death, type ParserLimits } from './parser-thread';

const MAX_WORKERS = 6;
const IDLE_MS = 120_000;

/** A worker takes a quarter of a second to load the compiler and longer to warm up, which few files do not repay. */
const FILES_PER_WORKER = 200;

const CAUSES: Record<Death['cause'], string> = {
  timeout: 'took too long to analyse, and was stopped',
  memory: 'needs more memory to analyse than one file is allowed',
  crash: 'ended the parser twice',
};

interface Waiting {
  urgent: boolean;
  take(thread: ParserThread): void;
}

/** Runs parse jobs on workers that it starts, replaces and retires as needed. A bad file costs that file. */
export class ParserPool {
  readonly size = Math.max(1, Math.min(MAX_WORKERS, os.availableParallelism() - 1));
  private readonly limits: ParserLimits;
  private readonly busy = new Set<ParserThread>();
  private readonly idle: ParserThread[] = [];
  private readonly waiting: Waiting[] = [];
  private allowed = 1;
  private retirement?: NodeJS.Timeout;
  private disposed = false;

  constructor(limits: Partial<ParserLimits> = {}) {
    this.limits = {
      script: bundledFile('parser-worker.js'),
      heapMb: 1024,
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
    const rest = await this.parse({ ...job, layers: job.layers.filter((layer) => layer !== guilty) }, true);
    if (rest.failure === undefined) rest.layers[guilty] = FAILED_LAYER + CAUSES[outcome.cause];
    return rest;
  }

  dispose(): void {
    this.disposed = true;
    this.retire();
    for (const thread of this.busy) thread.end();
  }

  private async attempt(job: ParseJob, urgent: boolean): Promise<ParseResult | Death> {
    if (this.disposed) throw new Error('Faultline is shutting down.');
    const thread = await new Promise<ParserThread>((take) => {
      const firstCalm = urgent ? this.waiting.findIndex((other) => !other.urgent) : -1;
      this.waiting.splice(firstCalm < 0 ? this.waiting.length : firstCalm, 0, { urgent, take });
      this.dispatch();
    });
    try {
      return await thread.run(job);
    } finally {
      this.busy.delete(thread);
      if (thread.alive) this.idle.push(thread);
      this.dispatch();
    }
  }

  private dispatch(): void {
    clearTimeout(this.retirement);
    if (this.disposed) return;
    while (this.waiting.length > 0 && this.busy.size < this.allowed) {
      const thread = this.idle.pop() ?? new ParserThread(this.limits);
      if (!thread.alive) continue;
      this.busy.add(thread);
      this.waiting.shift()?.take(thread);
    }
    if (this.busy.size === 0) this.retirement = setTimeout(() => this.retire(), IDLE_MS).unref();
  }

  private retire(): void {
    clearTimeout(this.retirement);
    for (const thread of this.idle.splice(0)) thread.end();
    this.allowed = 1;
  }
}
