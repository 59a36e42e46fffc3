import { Worker } from 'node:worker_threads';
import { bundledFile } from '../../base/build';
import { codeOf, messageOf } from '../../base/errors';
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

const LIMITS: CheckerLimits = { timeoutMs: 90_000, heapMb: 2048, idleMs: 120_000 };
const TICK_MS = 1000;

/** The bundled compiler, on a worker that stays warm between calls and can be ended at any moment. */
export class CheckerThread implements TypeChecker {
  readonly compiler = COMPILER;
  private readonly limits: CheckerLimits;
  private worker?: Worker;
  private idle?: NodeJS.Timeout;
  private queue: Promise<unknown> = Promise.resolve();
  private disposed = false;

  constructor(limits: Partial<CheckerLimits> = {}) {
    this.limits = { ...LIMITS, ...limits };
  }

  get running(): boolean {
    return this.worker !== undefined;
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
    await this.release();
  }

  private async release(): Promise<void> {
    clearTimeout(this.idle);
    const { worker } = this;
    this.worker = undefined;
    await worker?.terminate();
  }

  private start(): Worker {
    const resourceLimits = { stackSizeMb: 16, maxOldGenerationSizeMb: this.limits.heapMb };
    const worker = new Worker(bundledFile('checker-worker.js'), { execArgv: [], resourceLimits });
    const forget = (): void => {
      if (this.worker === worker) this.worker = undefined;
    };
    return worker.on('error', forget).on('exit', forget);
  }

  private async run(request: CheckRequest, { signal, onProgress }: Task): Promise<CheckResult> {
    signal?.throwIfAborted();
    if (this.disposed) return { files: [], failure: 'The engine is shutting down.' };
    clearTimeout(this.idle);
    const { timeoutMs, heapMb, idleMs } = this.limits;
    const worker = (this.worker ??= this.start());
    const files: FileCheck[] = [];
    const report = (): void =>
      onProgress?.({ message: 'Checking types', done: files.length, total: request.files.length });
    const remedy = 'Check fewer files, give a smaller project, or run tsc.';

    const failure = await new Promise<string | undefined>((resolve) => {
      const finish = (problem?: string): void => {
        clearInterval(watchdog);
        worker.off('message', onMessage).off('error', onError).off('exit', onStop);
        signal?.removeEventListener('abort', onStop);
        resolve(problem);
      };
      const onMessage = (message: WorkerMessage): void => {
        if (message === 'done') return finish();
        files.push(message);
        report();
      };
      const onError = (error: unknown): void =>
        finish(
          codeOf(error) === 'ERR_WORKER_OUT_OF_MEMORY'
            ? `The compiler passed its memory limit of ${heapMb} MB. ${remedy}`
            : `The compiler failed: ${messageOf(error)}`,
        );
      const onStop = (): void => finish('The compiler was stopped.');
      // Ticks and not the clock, so a laptop that slept does not fail the check.
      const tick = Math.min(TICK_MS, timeoutMs);
      let waited = 0;
      const watchdog = setInterval(() => {
        if ((waited += tick) >= timeoutMs)
          finish(`The compiler passed its time limit of ${timeoutMs / 1000} s. ${remedy}`);
      }, tick);
      worker.on('message', onMessage).on('error', onError).on('exit', onStop);
      signal?.addEventListener('abort', onStop);
      worker.postMessage(request);
      report();
    });

    if (failure === undefined) {
      worker.unref();
      this.idle = setTimeout(() => void this.release(), idleMs).unref();
    } else await this.release();
    signal?.throwIfAborted();
    return { files, failure };
  }
}
