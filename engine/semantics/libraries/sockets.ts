import { defineLibrary } from './library';

const TO_SERVER = { channel: 'socket.io server', via: 'event', entry: 'listener' } as const;
const TO_CLIENT = { ...TO_SERVER, channel: 'socket.io client' };

export const sockets = defineLibrary({
  name: 'socket.io',
  modules: { 'socket.io': 'server', 'socket.io-client': 'client' },
  api: {
    server: { returns: 'server.Server#' },
    'server.Server|Namespace|Socket#emit|emitWithAck': { sends: TO_CLIENT },
    'server.Server|Namespace|Socket#to|in|except|of|timeout': { returns: 'server.Server#' },
    'server.Server#sockets': { is: 'server.Server#' },
    'server.Socket#broadcast': { is: 'server.Server#' },
    'server.Server|Namespace#on': { callback: { runs: 'later', receives: ['server.Socket#'] } },
    'server.Socket#on|once': { receives: TO_SERVER },
    client: { returns: 'client.Socket#' },
    'client.io|connect': { returns: 'client.Socket#' },
    'client.Socket#emit|emitWithAck': { sends: TO_SERVER },
    'client.Socket#on|once': { receives: TO_CLIENT },
  },
});
