import { once } from 'node:events';
import net from 'node:net';
import readline from 'node:readline';

/** The tests' end of the line to the probe extension. A window that reloads connects again. */
export async function openBridge(address) {
  const waiting = new Map();
  let socket;
  let calls = 0;
  const server = net.createServer((connection) => {
    socket = connection;
    const lines = readline.createInterface({ input: connection }).on('error', () => undefined);
    lines.on('line', (line) => {
      const { id, value, error } = JSON.parse(line);
      if (error) waiting.get(id)?.reject(new Error(error));
      else waiting.get(id)?.resolve(value);
      waiting.delete(id);
    });
    connection.on('close', () => {
      if (socket === connection) socket = undefined;
      for (const call of waiting.values())
        if (call.socket === connection) call.reject(new Error('The extension host ended.'));
    });
  });
  await once(server.listen(address), 'listening');
  const nextConnection = () => once(server, 'connection', { signal: AbortSignal.timeout(300_000) });
  return {
    nextConnection,
    /** Runs `code(vscode, probe, argument)` in the extension host. It sees nothing around it, and only JSON passes. */
    async run(code, argument) {
      if (!socket) await nextConnection();
      const id = ++calls;
      socket.write(`${JSON.stringify({ id, source: String(code), argument })}\n`);
      return new Promise((resolve, reject) => waiting.set(id, { resolve, reject, socket }));
    },
    close() {
      socket?.destroy();
      server.close();
    },
  };
}
