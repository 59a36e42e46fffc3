import { host, table, type AnyFunction, type Members } from './host';
import LIBRARIES from './libraries.json';
import { standIn, withStandIns } from './stand-ins';
import { timers } from './timers';

const loaded = table<{ exports: Members }>();

const pick = (...names: string[]): Members =>
  Object.fromEntries(names.map((name) => [name, Reflect.get(globalThis, name)]));

/** One of the bundled libraries, parsed when first needed. They require each other through this. */
export function library(name: string): Members {
  if (name === 'process') return process as unknown as Members;
  if (name === 'abort-controller') return pick('AbortController', 'AbortSignal');
  if (loaded[name]) return loaded[name].exports;
  const module = (loaded[name] = { exports: {} });
  host.library(name)(module, module.exports, library);
  ADDITIONS[name]?.(module.exports);
  return module.exports;
}

function addBase64Url(Class: typeof Buffer): void {
  const { from } = Class;
  const { toString } = Class.prototype as Buffer;
  // The library's base64 reader takes both alphabets.
  Class.from = ((value: string, encoding: BufferEncoding, length: number) =>
    Reflect.apply(from, Class, [value, encoding === 'base64url' ? 'base64' : encoding, length])) as typeof from;
  (Class.prototype as Buffer).toString = function (this: Buffer, encoding, ...range) {
    if (encoding !== 'base64url') return toString.call(this, encoding, ...range);
    return toString
      .call(this, 'base64', ...range)
      .replace(/=+$/, '')
      .replaceAll('+', '-')
      .replaceAll('/', '_');
  };
}

function isDeepStrictEqual(a: unknown, b: unknown): boolean {
  try {
    (library('assert').deepStrictEqual as AnyFunction)(a, b);
    return true;
  } catch {
    return false;
  }
}

function completeFetch(exports: Members): void {
  const { Response: Reply, Request: Call } = exports as unknown as Pick<typeof globalThis, 'Response' | 'Request'>;
  Reply.json = (data, init) => {
    const reply = new Reply(JSON.stringify(data), init);
    if (reply.headers.get('content-type')?.startsWith('text/plain'))
      reply.headers.set('content-type', 'application/json');
    return reply;
  };
  // The library keeps a body as text, and has no stream of it.
  function get(this: { _noBody?: boolean; text(): Promise<string> }): ReadableStream | null {
    if (this._noBody) return null;
    const pull = async (stream: ReadableStreamDefaultController): Promise<void> => {
      stream.enqueue(new TextEncoder().encode(await this.text()));
      stream.close();
    };
    const value = new ReadableStream({ pull }, { highWaterMark: 0 });
    Object.defineProperty(this, 'body', { value });
    return value;
  }
  for (const { prototype } of [Reply, Call]) Object.defineProperty(prototype, 'body', { get });
}

/** What Node has gained since each library was written. */
const ADDITIONS: Record<string, ((exports: Members) => void) | undefined> = {
  buffer: (exports) => addBase64Url(exports.Buffer as typeof Buffer),
  util: (exports) => Object.assign(exports, pick('TextEncoder', 'TextDecoder'), { isDeepStrictEqual }),
  'web/fetch': completeFetch,
  path: (exports) => delete exports.win32,
  url: (exports) =>
    Object.assign(exports, pick('URL', 'URLSearchParams'), {
      fileURLToPath: (url: string) => decodeURIComponent(new URL(url).pathname),
      pathToFileURL: (file: string) =>
        new URL(`file://${encodeURI((library('path').resolve as AnyFunction)(file) as string)}`),
    }),
};

function createHash(algorithm: string, key?: string | Uint8Array): object {
  const hex = (data: string | Uint8Array, encoding?: BufferEncoding): string =>
    Buffer.from(data as string, encoding).toString('hex');
  let data = '';
  const hash = {
    update: (more: string | Uint8Array, encoding?: BufferEncoding) => ((data += hex(more, encoding)), hash),
    digest(encoding?: BufferEncoding) {
      const bytes = Buffer.from(host.digest(algorithm, data, key === undefined ? key : hex(key)), 'hex');
      return encoding ? bytes.toString(encoding) : bytes;
    },
  };
  return hash;
}

function randomBytes(size: number, callback?: AnyFunction): Buffer | void {
  const bytes = crypto.getRandomValues(Buffer.alloc(size));
  return callback ? process.nextTick(callback, null, bytes) : bytes;
}

/** Built-in modules that are a view of the globals, of a library or of the host. */
const VIEWS: Record<string, (() => unknown) | undefined> = {
  'assert/strict': () => library('assert').strict,
  'path/posix': () => library('path'),
  'stream/promises': () => library('stream').promises,
  'stream/web': () => library('web/streams'),
  'util/types': () => library('util').types,
  console: () => console,
  process: () => process,
  perf_hooks: () => pick('performance'),
  timers: () => timers,
  'timers/promises': () => ({
    setTimeout: (ms: number, value: unknown) => new Promise((resolve) => setTimeout(resolve, ms, value)),
    setImmediate: (value: unknown) => new Promise((resolve) => setImmediate(resolve, value)),
  }),
  os: () => ({ EOL: '\n', platform: () => process.platform, tmpdir: () => '/tmp', homedir: () => '/home/user' }),
  crypto: () => ({
    createHash: (algorithm: string) => createHash(algorithm),
    createHmac: createHash,
    randomBytes,
    randomUUID: () => crypto.randomUUID(),
    randomFillSync: (bytes: Uint8Array) => crypto.getRandomValues(bytes),
    getRandomValues: (bytes: Uint8Array) => crypto.getRandomValues(bytes),
    webcrypto: crypto,
    subtle: crypto.subtle,
  }),
};

/** A module of Node's. Those that reach the disk, the network or a process are stand-ins throughout. */
export function builtin(name: string): unknown {
  const exports = VIEWS[name]?.() ?? (name in LIBRARIES ? library(name) : undefined);
  // A function is compared with the `constructor` of its instances, and so cannot stand behind a proxy.
  if (typeof exports === 'function') return exports;
  return exports === undefined ? standIn(name) : withStandIns(name, exports);
}
