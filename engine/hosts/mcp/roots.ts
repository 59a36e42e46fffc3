import { fileURLToPath } from 'node:url';
import type { Server } from '@modelcontextprotocol/sdk/server/index.js';
import { RootsListChangedNotificationSchema } from '@modelcontextprotocol/sdk/types.js';
import { InputError, messageOf } from '../../base/errors';

const TIMEOUT_MS = 10_000;

/** Gives the client's folders, asked for on first need and again after a change. Empty if it offers none. */
export function clientRoots(server: Server): () => Promise<string[]> {
  let known: Promise<string[]> | undefined;
  const ask = async (): Promise<string[]> => {
    try {
      const { roots } = await server.listRoots(undefined, { timeout: TIMEOUT_MS });
      return roots.map(({ uri }) => fileURLToPath(uri));
    } catch (error) {
      known = undefined;
      throw new InputError({
        kind: 'state',
        cause: 'The client passed a variable as --root, and did not list its roots.',
        waysOut: ['start the server with --root and the path of the project'],
        detail: messageOf(error),
      });
    }
  };
  server.setNotificationHandler(RootsListChangedNotificationSchema, () => (known = undefined));
  return async () => (server.getClientCapabilities()?.roots ? (known ??= ask()) : []);
}
