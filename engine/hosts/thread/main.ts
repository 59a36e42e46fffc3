import { parentPort, workerData } from 'node:worker_threads';
import { createBirpc } from 'birpc';
import { InputError, messageOf } from '../../base/errors';
import { announceReady } from '../../base/supervised-worker';
import { throttled, type Task } from '../../base/task';
import { consistently } from '../../store/consistency';
import { Workspace, type AskEditorModel } from '../../store/workspace';
import type { Query } from '../../toolkit/feature';
import { callTool, type Tool } from '../../toolkit/tool';
import type { CommandLine } from '../cli/program';
import { PULSE, type EngineSide, type HostSide, type ThreadData } from './protocol';
import { explainInEditor } from './wording';

// The thread that holds the index, so that the host's own thread is always free for its protocol and for signals.

const BEAT_MS = 50;

const { headless, pulse, ...state } = workerData as ThreadData;
let heartbeat: NodeJS.Timeout | undefined;
const running = new Map<number, { controller: AbortController; finished: Promise<unknown> }>();
let modelRequests = 0;

const askEditorModel: AskEditorModel = async (request, signal) => {
  const id = ++modelRequests;
  const cancel = (): void => void host.cancelEditorModel(id);
  signal?.addEventListener('abort', cancel);
  return host.askEditorModel(id, request).finally(() => signal?.removeEventListener('abort', cancel));
};

const workspace: Workspace = new Workspace({ ...state, askEditorModel: headless ? undefined : askEditorModel });

async function dispatch(name: string, input: unknown, task: Task): Promise<unknown> {
  if (name === 'commandLine') {
    const { runCommandLine } = await import('../cli/program');
    return runCommandLine(input as CommandLine, {
      workspace,
      task,
      saveStandardInput: (most) => host.saveStandardInput(most),
    });
  }
  const [{ QUERIES, TOOLS }, { MCP_QUERIES }] = await Promise.all([import('../features'), import('../mcp/tools')]);
  const tool: Tool | undefined = TOOLS.find((candidate) => candidate.name === name);
  if (tool) return callTool(tool, input as Record<string, unknown>, workspace, task);
  const query = ({ ...QUERIES, ...MCP_QUERIES } as Record<string, Query>)[name];
  if (!query) throw new Error(`The engine has no call named ${name}.`);
  return consistently(() => query(input as never, workspace, task));
}

const engine: EngineSide = {
  call(id, name, input) {
    Atomics.store(pulse, PULSE.lastBegun, id);
    heartbeat ??= setInterval(() => Atomics.add(pulse, PULSE.beat, 1), BEAT_MS);
    const controller = new AbortController();
    const onProgress = throttled((progress) => void host.progress(id, progress));
    const finished = dispatch(name, input, {
      signal: controller.signal,
      onProgress,
      wording: headless ? undefined : explainInEditor,
    }).then(
      (reply) => ({ reply }),
      (error: unknown) =>
        error instanceof InputError
          ? { problem: error.problem }
          : { error: messageOf(error), stack: (error as Error | undefined)?.stack },
    );
    running.set(id, { controller, finished });
    return finished.finally(() => {
      running.delete(id);
      if (running.size > 0) return;
      clearInterval(heartbeat);
      heartbeat = undefined;
    });
  },
  cancel: (id) => running.get(id)?.controller.abort(),
  configure({ roots, trusted }) {
    workspace.setRoots(roots);
    workspace.trusted = trusted;
  },
  setOverlay: (file, text) => workspace.setOverlay(file, text),
  async dispose() {
    for (const { controller } of running.values()) controller.abort();
    await workspace.dispose();
    await Promise.all([...running.values()].map(({ finished }) => finished));
  },
};

const host = createBirpc<HostSide, EngineSide>(engine, {
  post: (message) => parentPort?.postMessage(message),
  on: (receive) => parentPort?.on('message', receive),
  eventNames: ['progress', 'cancelEditorModel'],
  timeout: -1,
});
announceReady();
