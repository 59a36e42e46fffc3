import { bundledFile } from '../../../base/build';
import { SupervisedWorker } from '../../../base/supervised-worker';
import type { Task } from '../../../base/task';
import type { Snapshot } from '../../../store/snapshot';
import { blocked, type Observation, type ProjectListing, type Run, type WorkerMessage } from './protocol';

/** How long a run may go without loading another module. The engine's own limit does not reach into a native call. */
const STALL_MS = 10_000;
const HEAP_MB = 768;

/** Runs scripts against one snapshot, on a worker that starts with the first run and can be ended at any moment. */
export class Sandbox {
  private worker?: SupervisedWorker<Run, WorkerMessage>;

  constructor(
    private readonly snapshot: Snapshot,
    private readonly task: Task = {},
    private readonly stallMs = STALL_MS,
  ) {}

  async run(run: Run): Promise<Observation> {
    const { root, files, listing } = this.snapshot;
    if (!this.worker || this.worker.stop) {
      const { configs, skipped } = listing;
      const data: ProjectListing = { root, files: [...files.keys()], listing: { configs, skipped } };
      const script = bundledFile('sandbox-worker.js');
      this.worker = new SupervisedWorker({ script, heapMb: HEAP_MB, stackMb: 32, data });
    }
    const { worker, stallMs } = this;
    const unsaved = [...files].flatMap(([path, { overlay }]) =>
      overlay === undefined ? [] : [[path, overlay] as const],
    );
    let observation = blocked();
    const isLast = (message: WorkerMessage): boolean => {
      if (message === 'alive') worker.watch(stallMs);
      else observation = message;
      return message !== 'alive';
    };
    const texts = new Map([...unsaved, ...run.texts]);
    const stop = await worker.request({ ...run, texts }, isLast, stallMs, this.task.signal);
    if (!stop) return observation;
    if (stop.cause === 'timeout' && stop.started) return blocked(`It passed the time limit of ${stallMs / 1000} s.`);
    if (stop.cause === 'memory') return blocked(`It passed the memory limit of ${HEAP_MB} MB.`);
    return blocked(`The sandbox stopped: ${stop.detail}.`);
  }

  async dispose(): Promise<void> {
    await this.worker?.end();
  }
}
