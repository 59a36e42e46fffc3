import { bundledFile } from '../../../base/build';
import { SupervisedWorker } from '../../../base/supervised-worker';
import type { Task } from '../../../base/task';
import type { Snapshot } from '../../../store/snapshot';
import type { TestRequest, WrittenTest } from '../regression/plan';
import { blocked, type Job, type Observation, type ProjectListing, type Run, type WorkerMessage } from './protocol';

/** How long a run may go without loading another module. The engine's own limit does not reach into a native call. */
const STALL_MS = 10_000;
const HEAP_MB = 768;

/** Runs scripts against one snapshot, on a worker that starts with the first run and can be ended at any moment. */
export class Sandbox {
  private worker?: SupervisedWorker<Job, WorkerMessage>;

  constructor(
    private readonly snapshot: Snapshot,
    private readonly task: Task = {},
    private readonly stallMs = STALL_MS,
  ) {}

  async run(run: Run): Promise<Observation> {
    const unsaved = [...this.snapshot.files].flatMap(([path, { overlay }]) =>
      overlay === undefined ? [] : [[path, overlay] as const],
    );
    const reply = await this.request<Observation>({ ...run, texts: new Map([...unsaved, ...run.texts]) });
    return typeof reply === 'string' ? blocked(reply) : reply;
  }

  /** It runs nothing, but needs the compiler, which only workers load. */
  writeTest(request: TestRequest): Promise<WrittenTest | string> {
    return this.request(request);
  }

  async dispose(): Promise<void> {
    await this.worker?.end();
  }

  /** Gives the reply, or why there is none. */
  private async request<Reply extends WorkerMessage>(job: Job): Promise<Reply | string> {
    if (!this.worker || this.worker.stop) {
      const { root, files, listing } = this.snapshot;
      const { configs, skipped } = listing;
      const data: ProjectListing = { root, files: [...files.keys()], listing: { configs, skipped } };
      const script = bundledFile('sandbox-worker.js');
      this.worker = new SupervisedWorker({ script, heapMb: HEAP_MB, stackMb: 32, data });
    }
    const { worker, stallMs } = this;
    let reply: WorkerMessage = 'alive';
    const isLast = (message: WorkerMessage): boolean => {
      if (message === 'alive') worker.watch(stallMs);
      return (reply = message) !== 'alive';
    };
    const stop = await worker.request(job, isLast, stallMs, this.task.signal);
    if (!stop) return reply as Reply;
    if (stop.cause === 'timeout' && stop.started) return `It passed the time limit of ${stallMs / 1000} s.`;
    return stop.cause === 'memory'
      ? `It passed the memory limit of ${HEAP_MB} MB.`
      : `The sandbox stopped: ${stop.detail}.`;
  }
}
