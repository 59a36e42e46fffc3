// A loopback model service that speaks as much of three APIs as the claude, codex and copilot CLIs need.
import http from 'node:http';
import type net from 'node:net';
import zlib from 'node:zlib';
import { ROUTES, type Turn } from './mock-model-apis';

export interface MockRequest {
  url: string;
  headers: http.IncomingHttpHeaders;
  body: any;
  /** Every string in the body, one after another, for asking what was and was not sent. */
  text: string;
}

export interface Behaviour extends Turn {
  /** Never answer, or fail with this status. */
  fail?: 'hang' | keyof typeof ERRORS;
}

export type Script = Behaviour | ((request: MockRequest, index: number) => Behaviour);

const ERRORS = {
  400: ['invalid_request_error', 'context_length_exceeded', 'prompt is too long: 300000 tokens > 200000 maximum'],
  401: ['authentication_error', 'invalid_api_key', 'mock: invalid key'],
  404: ['not_found_error', 'model_not_found', 'mock: the model does not exist'],
  429: ['rate_limit_error', 'rate_limit_exceeded', 'mock: rate limited'],
  500: ['api_error', 'server_error', 'mock: internal error'],
};

const stringsIn = (value): string[] =>
  typeof value === 'string'
    ? [value]
    : value && typeof value === 'object'
      ? Object.values(value).flatMap(stringsIn)
      : [];

const frame = (event) =>
  `${event.type ? `event: ${event.type}\n` : ''}data: ${typeof event === 'string' ? event : JSON.stringify(event)}\n\n`;

async function bodyOf(request: http.IncomingMessage) {
  const raw = Buffer.concat(await request.toArray());
  return JSON.parse((request.headers['content-encoding'] === 'gzip' ? zlib.gunzipSync(raw) : raw).toString());
}

/** Set `script` at any time. `socket` is a listening server to take over, such as one inside a network namespace. */
export async function startMock(script: Script = {}, socket?: net.Server) {
  const state = {
    script,
    requests: [] as MockRequest[],
    /** Whatever else arrived. With the mock as HTTPS_PROXY, an attempt to reach another host shows as `CONNECT host`. */
    others: [] as string[],
  };
  const server = http.createServer(async (incoming, response) => {
    const { method, url, headers } = incoming;
    const json = (status, value, more = {}) =>
      response.writeHead(status, { 'content-type': 'application/json', ...more }).end(JSON.stringify(value));
    const route = method === 'POST' && ROUTES.find(({ ending }) => url.split('?')[0].endsWith(ending));
    const body = route && (await bodyOf(incoming).catch(() => undefined));
    if (!body) {
      state.others.push(`${method} ${url}`);
      return json(404, { error: { message: 'mock: no such route' } });
    }
    const request = { url, headers, body, text: stringsIn(body).join('\n') };
    const index = state.requests.push(request) - 1;
    const { fail, ...turn } = typeof state.script === 'function' ? state.script(request, index) : state.script;
    if (fail === 'hang') return;
    if (fail) {
      const [type, code, message] = ERRORS[fail];
      // Without this header, copilot backs off for a minute.
      return json(fail, { type: 'error', error: { type, code, message } }, { 'retry-after': '1' });
    }
    const { whole, events } = route.answer(body, turn);
    if (!body.stream) return json(200, whole);
    response.writeHead(200, { 'content-type': 'text/event-stream' }).end(events.map(frame).join(''));
  });
  const refuse = (label: string, status: string) => (request, connection) => {
    state.others.push(`${label} ${request.url}`);
    connection.on('error', () => {}).end(`HTTP/1.1 ${status}\r\ncontent-length: 0\r\nconnection: close\r\n\r\n`);
  };
  server.requestTimeout = 0;
  // codex tries a WebSocket first, and on 426 goes on to HTTP at once.
  server.on('upgrade', refuse('UPGRADE', '426 Upgrade Required')).on('connect', refuse('CONNECT', '403 Forbidden'));
  await new Promise<void>((resolve) =>
    socket ? server.listen(socket, resolve) : server.listen(0, '127.0.0.1', resolve),
  );
  return Object.assign(state, {
    url: `http://127.0.0.1:${(server.address() as net.AddressInfo).port}`,
    close: () => new Promise((resolve) => server.close(resolve).closeAllConnections()),
  });
}
