import { setTimeout } from 'node:timers/promises';
import { createBirpc, type BirpcReturn } from 'birpc';
import { bundledFile } from '../../base/build';
import { InputError } from '../../base/errors';
import { SupervisedWorker } from '../../base/supervised-worker';
import type { Task } from '../../base/task';
import type { AskEditorModel } from '../../store/workspace';
import type { Calls, EngineSide, EngineState, HostSide } from './protocol';

export interface EngineOptions extends EngineState {
  askEditorModel: AskEditorModel;
  /** The engine's thread died. Calls in flight fail, and the next call starts a new one. */
  onCrash(message: string): void;
}

interface Connection {
  worker: SupervisedWorker<unknown, unknown>;
  rpc: BirpcReturn<EngineSide, HostSide>;
}

const HEAP_MB = 3072;
const SHUTDOWN_MS = 3000;

/** The engine as the editor sees it. All work happens on other threads. */
export class Engine {
  private state: EngineState;
  private connection?: Connection;
  private readonly overlays = new Map<string, string>();
  private readonly tasks = new Map<number, Task>();
  private readonly modelRequests = new Map<number, AbortController>();
  private calls = 0;

  constructor(private readonly options: EngineOptions) {
    this.state = { roots: options.roots, trusted: options.trusted };
  }

  /** Rejects with an `InputError` for a request that cannot be met, and with the signal's reason once cancelled. */
  async call<Name extends keyof Calls>(
    name: Name,
    input: Calls[Name]['input'],
    task: Task = {},
  ): Promise<Calls[Name]['reply']> {
    task.signal?.throwIfAborted();
    const { rpc } = (this.connection ??= this.start());
    const id = ++this.calls;
    const cancel = (): void => void this.connection?.rpc.cancel(id);
    this.tasks.set(id, task);
    task.signal?.addEventListener('abort', cancel);
    try {
      const outcome = await rpc.call(id, name, input);
      task.signal?.throwIfAborted();
      if ('reply' in outcome) return outcome.reply as Calls[Name]['reply'];
      throw 'problem' in outcome
        ? new InputError(outcome.problem)
        : Object.assign(new Error(outcome.error), { stack: outcome.stack });
    } finally {
      this.tasks.delete(id);
      task.signal?.removeEventListener('abort', cancel);
    }
  }

  configure(state: EngineState): void {
    this.state = state;
    void this.connection?.rpc.configure(state);
  }

  /** Unsaved text that stands in for a file until it is taken back with undefined. */
  setOverlay(file: string, text: string | undefined): void {
    if (text === undefined) this.overlays.delete(file);
    else this.overlays.set(file, text);
    void this.connection?.rpc.setOverlay(file, text);
  }

  async dispose(): Promise<void> {
    const { connection } = this;
    this.connection = undefined;
    await Promise.race([connection?.rpc.dispose(), setTimeout(SHUTDOWN_MS, undefined, { ref: false })]);
    await connection?.worker.end();
  }

  private start(): Connection {
    let receive: (message: unknown) => void;
    const worker: Connection['worker'] = new SupervisedWorker({
      script: bundledFile('engine-thread.js'),
      heapMb: HEAP_MB,
      data: this.state,
      onMessage: (message) => receive(message),
      onStop: ({ detail }) => {
        const message = `Faultline's engine stopped (${detail}). It restarts with the next request.`;
        rpc.$close(new Error(message));
        if (this.connection?.worker !== worker) return;
        this.connection = undefined;
        this.options.onCrash(message);
      },
    });
    const host: HostSide = {
      progress: (id, progress) => this.tasks.get(id)?.onProgress?.(progress),
      askEditorModel: (id, request) => {
        const controller = new AbortController();
        this.modelRequests.set(id, controller);
        return this.options.askEditorModel(request, controller.signal).finally(() => this.modelRequests.delete(id));
      },
      cancelEditorModel: (id) => this.modelRequests.get(id)?.abort(),
    };
    const rpc = createBirpc<EngineSide, HostSide>(host, {
      post: (message) => worker.post(message),
      on: (listener) => void (receive = listener),
      eventNames: ['cancel', 'configure', 'setOverlay'],
      timeout: -1,
    });
    for (const [file, text] of this.overlays) void rpc.setOverlay(file, text);
    return { worker, rpc };
  }
}
