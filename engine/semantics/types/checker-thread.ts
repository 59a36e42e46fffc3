import { bundledFile } from '../../base/build';
import { heapLimits } from '../../base/limits';
import { SupervisedWorker } from '../../base/supervised-worker';
import type { Task } from '../../base/task';
import {
  COMPILER,
  type CheckRequest,
  type CheckResult,
  type FileCheck,
  type TypeChecker,
  type WorkerMessage,
} from './checker';

export interface CheckerLimits {
  timeoutMs: number;
  heapMb: number;
  idleMs: number;
}

const LIMITS: CheckerLimits = { timeoutMs: 90_000, heapMb: heapLimits().checkerMb, idleMs: 120_000 };

/** The bundled compiler, on a worker that stays warm between calls and can be ended at any moment. */
export class CheckerThread implements TypeChecker {
  readonly compiler = COMPILER;
  private readonly limits: CheckerLimits;
  private worker?: SupervisedWorker<CheckRequest, WorkerMessage>;
  private idle?: NodeJS.Timeout;
  private queue: Promise<unknown> = Promise.resolve();
  private disposed = false;

  constructor(limits: Partial<CheckerLimits> = {}) {
    this.limits = { ...LIMITS, ...limits };
  }

  get running(): boolean {
    return this.worker !== undefined && !this.worker.stop;
  }

  check(request: CheckRequest, task: Task): Promise<CheckResult> {
    const { signal } = task;
    const result = this.queue.then(() => this.run(request, task));
    this.queue = result.catch(() => {});
    // A call that is still waiting for its turn is cancelled at once too.
    return new Promise((resolve, reject) => {
      const cancel = (): void => reject(signal?.reason);
      signal?.addEventListener('abort', cancel);
      result
        .then(resolve, reject)
        .finally(() => signal?.removeEventListener('abort', cancel))
        .catch(reject);
    });
  }

  async dispose(): Promise<void> {
    this.disposed = true;
    clearTimeout(this.idle);
    await this.worker?.end();
  }

  private async run(request: CheckRequest, { signal, onProgress }: Task): Promise<CheckResult> {
    signal?.throwIfAborted();
    if (this.disposed) return { files: [], failure: 'The engine is shutting down.' };
    clearTimeout(this.idle);
    const { heapMb, idleMs } = this.limits;
    const timeoutMs = Math.min(this.limits.timeoutMs, request.timeoutMs ?? Infinity);
    if (this.worker?.stop) this.worker = undefined;
    const worker = (this.worker ??= new SupervisedWorker({
      script: bundledFile('checker-worker.js'),
      heapMb,
      stackMb: 16,
    }));
    const files: FileCheck[] = [];
    const report = (): void =>
      onProgress?.({ message: 'Checking types', done: files.length, total: request.files.length });
    const isLast = (message: WorkerMessage): boolean => {
      if (message === 'done') return true;
      files.push(message);
      report();
      return false;
    };
    report();
    const stop = await worker
      .request(request, isLast, timeoutMs, signal)
      .finally(() => (this.idle = setTimeout(() => void worker.end(), idleMs).unref()));
    const remedy = request.questions
      ? 'Check a smaller folder.'
      : 'Check fewer files, give a smaller project, or run tsc.';
    const failures = {
      timeout: stop?.started ? `passed its time limit of ${timeoutMs / 1000} s. ${remedy}` : `failed: ${stop?.detail}`,
      memory: `passed its memory limit of ${heapMb} MB. ${remedy}`,
      crash: `failed: ${stop?.detail}`,
      ended: 'was stopped.',
    };
    return { files, failure: stop && `The compiler ${failures[stop.cause]}` };
  }
}
