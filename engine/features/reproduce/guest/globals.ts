import { library } from './builtins';
import { host, type AnyFunction, type Members } from './host';
import { installIntl } from './intl';
import { ROOT } from './modules';
import { standIn, standInPath, withStandIns } from './stand-ins';
import { timers } from './timers';

/** Globals of Node's that reach outside, or that no library here provides. */
export const ABSENT_GLOBALS = ['fetch', 'WebSocket', 'Blob', 'File', 'BroadcastChannel'];

const FROM_LIBRARIES = {
  buffer: ['Buffer'],
  'web/abort': ['AbortController', 'AbortSignal'],
  'web/events': ['Event', 'EventTarget'],
  'web/fetch': ['Headers', 'Request', 'Response'],
  'web/form-data': ['FormData'],
  'web/streams': ['ReadableStream', 'WritableStream', 'TransformStream'],
  'web/url': ['URL', 'URLSearchParams'],
};

export function setGlobal(name: string, value: unknown): void {
  Object.defineProperty(globalThis, name, { value, writable: true, configurable: true });
}

/** Some libraries export their members and others install them, where they find none. */
function lazyMembers(holder: object, source: string, names: string[]): void {
  const define = (name: string, value: unknown): void =>
    void Object.defineProperty(holder, name, { value, writable: true, configurable: true });
  const install = (): void => {
    const missing = names.filter((name) => Object.getOwnPropertyDescriptor(holder, name)?.get !== undefined);
    for (const name of missing) Reflect.deleteProperty(holder, name);
    const exports = library(source);
    for (const name of missing) define(name, exports[name] ?? Reflect.get(holder, name));
  };
  for (const name of names) {
    const get = (): unknown => (install(), Reflect.get(holder, name));
    Object.defineProperty(holder, name, { configurable: true, get, set: (value) => define(name, value) });
  }
}

/** Runs no stand-in's traps, so that logging decides nothing. */
export function show(value: unknown): string {
  const named = (each: unknown): unknown =>
    standInPath(each) === undefined ? each : `[stand-in ${standInPath(each)}]`;
  try {
    if (typeof named(value) !== 'object' || value instanceof Error) return String(named(value));
    const entries = Object.entries(value ?? {}).slice(0, 20);
    const shown = entries.map(
      ([key, each]) => `${key}: ${typeof named(each) === 'object' && each ? '{…}' : String(named(each))}`,
    );
    return value === null ? 'null' : `{ ${shown.join(', ')} }`;
  } catch {
    return '[unprintable]';
  }
}

const log = (...values: unknown[]): void => host.log(values.map(show).join(' '));
const ignore = (): void => undefined;

function newProcess(): Members {
  const started = Date.now();
  const hrtime = ([seconds, nanos] = [0, 0]): number[] => {
    const ms = Date.now() - started - seconds * 1000 - nanos / 1e6;
    return [Math.floor(ms / 1000), (ms % 1000) * 1e6];
  };
  const stream = { write: (text: unknown) => (log(text), true), isTTY: false };
  const process: Members = {
    env: {},
    argv: ['node', `${ROOT}/index.js`],
    execArgv: [],
    platform: 'linux',
    arch: 'x64',
    pid: 1,
    version: 'v20.19.0',
    versions: { node: '20.19.0' },
    stdout: stream,
    stderr: stream,
    cwd: () => ROOT,
    uptime: () => (Date.now() - started) / 1000,
    hrtime: Object.assign(hrtime, { bigint: () => BigInt(Date.now() - started) * 1_000_000n }),
    nextTick: (callback: AnyFunction, ...values: unknown[]) => host.nextTick(() => callback(...values)),
    emitWarning: log,
    exit(code: unknown) {
      throw new Error(`process.exit(${show(code ?? 0)}) was called`);
    },
  };
  // Libraries test these to learn where they run.
  for (const name of ['browser', 'type', 'noDeprecation', 'throwDeprecation', 'traceDeprecation'])
    process[name] = undefined;
  return withStandIns('process', process);
}

export function installGlobals(): void {
  Error.stackTraceLimit = 40;
  const printing = ['log', 'info', 'warn', 'error', 'debug', 'trace', 'dir', 'table'].map((name) => [name, log]);
  const silent = ['group', 'groupCollapsed', 'groupEnd', 'time', 'timeEnd', 'count', 'assert'].map((name) => [
    name,
    ignore,
  ]);
  const console: unknown = Object.fromEntries([...printing, ...silent]);
  const navigator = { userAgent: 'Node.js/20', language: 'en-US' };
  for (const [name, value] of Object.entries({
    ...timers,
    global: globalThis,
    console,
    navigator,
    process: newProcess(),
  }))
    setGlobal(name, value);
  for (const name of ABSENT_GLOBALS) {
    // A getter, since core-js wraps a `fetch` that is a plain value.
    const value = standIn(name);
    Object.defineProperty(globalThis, name, {
      configurable: true,
      get: () => value,
      set: (given) => setGlobal(name, given),
    });
  }
  for (const [source, names] of Object.entries(FROM_LIBRARIES)) lazyMembers(globalThis, source, names);
  // An application that uses these imports the polyfill in its entry, which no script runs.
  lazyMembers(Reflect, 'reflect-metadata', ['defineMetadata', 'getMetadata', 'getOwnMetadata', 'hasMetadata']);
  installIntl();
}
