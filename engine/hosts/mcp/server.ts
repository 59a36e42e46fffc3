import { Server } from '@modelcontextprotocol/sdk/server/index.js';
import { StdioServerTransport } from '@modelcontextprotocol/sdk/server/stdio.js';
import { CallToolRequestSchema, ListToolsRequestSchema, type CallToolResult } from '@modelcontextprotocol/sdk/types.js';
import { VERSION } from '../../base/build';
import { InputError, messageOf } from '../../base/errors';
import type { Progress, Task } from '../../base/task';
import type { Engine } from '../thread/client';
import { clientRoots } from './roots';

async function answer(
  name: string,
  input: Record<string, unknown>,
  connect: () => Promise<Engine>,
  task: Task,
): Promise<CallToolResult> {
  try {
    return await (await connect()).call('mcpCall', { name, input }, task);
  } catch (error) {
    const text = error instanceof InputError ? error.message : `${name} failed: ${messageOf(error)}`;
    return { content: [{ type: 'text', text }], isError: true };
  }
}

/** Serves the tools on standard input and output until the client goes away or `stop` fires. With no roots, the client's are used. */
export async function serve(engine: Engine, roots: string[], stop: AbortSignal): Promise<void> {
  const { tools, instructions } = await engine.call('mcpCatalog', {});
  // The SDK's high-level server would check arguments itself, with messages that do not say what is valid.
  const server = new Server(
    { name: 'faultline', title: 'Faultline', version: VERSION },
    { capabilities: { tools: {} }, instructions },
  );
  const askRoots = roots.length === 0 ? clientRoots(server) : undefined;
  const connect = async (): Promise<Engine> => {
    const folders = (await askRoots?.()) ?? roots;
    engine.configure({ roots: folders.length > 0 ? folders : ['.'] });
    return engine;
  };
  server.setRequestHandler(ListToolsRequestSchema, () => ({ tools }));
  server.setRequestHandler(CallToolRequestSchema, ({ params }, { signal, sendNotification }) => {
    const progressToken = params._meta?.progressToken;
    let progress = 0;
    const notify = ({ message, done, total }: Progress): void => {
      if (progressToken === undefined) return;
      // The protocol wants a number that only rises, and a call may count through several phases.
      const counted = done !== undefined && done > progress;
      progress = counted ? done : progress + 1;
      const text = total === undefined ? message : `${message} (${done} of ${total})`;
      const update = { progressToken, progress, total: counted ? total : undefined, message: text };
      sendNotification({ method: 'notifications/progress', params: update }).catch(() => undefined);
    };
    return answer(params.name, params.arguments ?? {}, connect, { signal, onProgress: notify });
  });

  const gone = new Promise((resolve) => {
    process.stdin.once('end', resolve).once('close', resolve);
    process.stdout.on('error', resolve);
    stop.addEventListener('abort', resolve);
    if (stop.aborted) resolve(undefined);
  });
  // Overlapping replies each wait for the pipe to drain.
  process.stdout.setMaxListeners(0);
  await server.connect(new StdioServerTransport());
  await gone;
  // Closing cancels every call, and each then ends the processes it started.
  await server.close();
}
