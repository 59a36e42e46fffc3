import { InputError } from '../../base/errors';
import type { Task } from '../../base/task';
import type { AskEditorModel } from '../../store/workspace';
import { Connection } from './connection';
import type { Calls, EngineState, HostSide, Outcome } from './protocol';

export interface EngineOptions extends EngineState {
  /** Given by the editor alone. Without it, problems are worded for those who pass arguments. */
  askEditorModel?: AskEditorModel;
  saveStandardInput?: HostSide['saveStandardInput'];
  /** The engine's thread died. Calls in flight fail, and the next call starts a new one. */
  onCrash?(message: string): void;
}

const lacks = (what: string): Promise<never> => Promise.reject(new Error(`This host has no ${what}.`));

/** The engine as a host sees it. All work happens on other threads. */
export class Engine {
  private state: EngineState;
  private connection?: Connection;
  private readonly overlays = new Map<string, string>();
  private readonly tasks = new Map<number, Task>();
  private calls = 0;

  constructor(private readonly options: EngineOptions) {
    this.state = { roots: options.roots, trusted: options.trusted };
  }

  /** Rejects with an `InputError` for a request that cannot be met, and at once with the signal's reason if cancelled. */
  async call<Name extends keyof Calls>(
    name: Name,
    input: Calls[Name]['input'],
    task: Task = {},
  ): Promise<Calls[Name]['reply']> {
    let outcome: Outcome | undefined;
    while (!outcome) outcome = await this.attempt(name, input, task);
    if ('reply' in outcome) return outcome.reply as Calls[Name]['reply'];
    throw 'problem' in outcome
      ? new InputError(outcome.problem)
      : Object.assign(new Error(outcome.error), { stack: outcome.stack });
  }

  configure(state: Partial<EngineState>): void {
    this.state = { ...this.state, ...state };
    void this.connection?.rpc.configure(this.state);
  }

  /** Unsaved text that stands in for a file until it is taken back with undefined. */
  setOverlay(file: string, text: string | undefined): void {
    if (text === undefined) this.overlays.delete(file);
    else this.overlays.set(file, text);
    void this.connection?.rpc.setOverlay(file, text);
  }

  /** Takes three seconds at most. With `hurry`, saving the cache may take longer until that signal fires. */
  async dispose(hurry?: AbortSignal): Promise<void> {
    const { connection } = this;
    this.connection = undefined;
    await connection?.close(hurry);
  }

  private async attempt(name: string, input: unknown, task: Task): Promise<Outcome | undefined> {
    const { signal } = task;
    signal?.throwIfAborted();
    const connection = (this.connection ??= this.start());
    const id = ++this.calls;
    const done = new AbortController();
    this.tasks.set(id, task);
    try {
      const outcome = await new Promise<Outcome | undefined>((resolve, reject) => {
        connection.call(id, name, input).then(resolve, reject);
        const cancel = (): void => {
          connection.cancel(id);
          resolve(undefined);
        };
        signal?.addEventListener('abort', cancel, { signal: done.signal });
      });
      signal?.throwIfAborted();
      return outcome;
    } finally {
      this.tasks.delete(id);
      done.abort();
    }
  }

  private start(): Connection {
    const { askEditorModel, saveStandardInput } = this.options;
    const modelRequests = new Map<number, AbortController>();
    const host: HostSide = {
      progress: (id, progress) => this.tasks.get(id)?.onProgress?.(progress),
      askEditorModel: (id, request) => {
        const controller = new AbortController();
        modelRequests.set(id, controller);
        const reply = askEditorModel?.(request, controller.signal) ?? lacks('models');
        return reply.finally(() => modelRequests.delete(id));
      },
      cancelEditorModel: (id) => modelRequests.get(id)?.abort(),
      saveStandardInput: (maxBytes) => saveStandardInput?.(maxBytes) ?? lacks('standard input'),
    };
    const connection = new Connection({ ...this.state, headless: !askEditorModel }, host, (message, crashed) => {
      for (const request of modelRequests.values()) request.abort();
      if (this.connection !== connection) return;
      this.connection = undefined;
      if (crashed) this.options.onCrash?.(`${message} It restarts with the next request.`);
    });
    for (const [file, text] of this.overlays) void connection.rpc.setOverlay(file, text);
    return connection;
  }
}
