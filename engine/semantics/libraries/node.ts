import { ARRAY, defineLibrary, STRING } from './library';

const FILE_CALLS =
  'readFile|writeFile|appendFile|readdir|mkdir|mkdtemp|rm|rmdir|unlink|rename|copyFile|cp|stat|lstat|access|open|realpath|readlink|symlink|chmod';
const LATER = { runs: 'later', result: 'ignored' } as const;
const ERROR_FIRST = { ...LATER, errorFirst: true } as const;
const LISTENER = { runs: 'later', result: 'ignored' } as const;
const EVENT = { channel: 'emitter', via: 'event' } as const;
const HANDLER = { ...LISTENER, receives: ['http.IncomingMessage#', 'http.ServerResponse#'] };

export const node = defineLibrary({
  name: 'node',
  modules: {
    assert: 'assert',
    'assert/strict': 'assert',
    buffer: '',
    child_process: 'child_process',
    crypto: 'crypto',
    dns: 'dns',
    events: 'EventEmitter',
    fs: 'fs',
    'fs/promises': 'fs.promises',
    http: 'http',
    https: 'http',
    net: 'net',
    path: 'path',
    process: 'process',
    'stream/promises': 'stream.promises',
    timers: '',
    'timers/promises': 'timers.promises',
    url: 'url',
    zlib: 'zlib',
  },
  globals: ['process', 'Buffer', 'setImmediate'],
  api: {
    'process.exit|abort': { neverReturns: true, exits: true },
    'process.env.*': { nullable: 'undefined', when: 'the variable is not set', extends: STRING },
    'process.nextTick': { callback: { ...LISTENER, detached: true } },
    process: { extends: 'EventEmitter#' },
    setImmediate: { callback: { ...LISTENER, detached: true } },
    setTimeout: { is: 'dom:setTimeout' },
    setInterval: { is: 'dom:setInterval' },
    'timers.promises.setTimeout|setImmediate': { promise: true, neverRejects: true },
    'Buffer.from|byteLength': { dereferences: [0] },

    assert: { asserts: 'truthy' },
    'assert.ok': { asserts: 'truthy' },
    'assert.strict': { is: 'assert' },
    'assert.fail': { neverReturns: true },

    'path.join|resolve|relative|dirname|basename|extname|normalize': { returns: STRING, pure: true },
    'path.dirname|basename|extname|normalize|parse|isAbsolute': { dereferences: [0] },
    'path.join|relative': { dereferences: [0, 1, 2, 3] },
    'path.posix|win32': { is: 'path' },
    'url.URL': { is: 'dom:URL' },
    'url.URLSearchParams': { is: 'dom:URLSearchParams' },

    [`fs.${FILE_CALLS}`]: { callback: ERROR_FIRST, dereferences: [0] },
    [`fs.promises.${FILE_CALLS}`]: { promise: true, fails: 'the path is missing or not accessible' },
    [`fs.${FILE_CALLS.replace(/\w+/g, '$&Sync')}`]: {
      dereferences: [0],
      fails: 'the path is missing or not accessible',
    },
    'fs.promises.readdir': { returns: ARRAY },
    'fs.readdirSync': { returns: ARRAY },
    'fs.createReadStream|createWriteStream': { returns: 'Stream#', emitsError: 'the file cannot be opened' },
    'stream.promises.pipeline|finished': { promise: true, fails: 'a stream fails' },
    'child_process.spawn': { returns: 'Stream#', emitsError: 'the program cannot be started' },
    // They throw for bad arguments before they return, so in ordinary use their callbacks get no error.
    'crypto.randomBytes|pbkdf2|scrypt': { callback: LATER },
    // The output is given with an error too.
    'child_process.exec|execFile': { callback: LATER },
    'dns.lookup|resolve|resolve4|resolve6|resolveMx|resolveTxt|reverse': { callback: ERROR_FIRST },
    'dns.promises.lookup|resolve|resolve4|resolve6|resolveMx|resolveTxt|reverse': {
      promise: true,
      fails: 'the name does not resolve',
    },
    'zlib.gzip|gunzip|deflate|inflate|unzip': { callback: ERROR_FIRST },
    'net.connect|createConnection': { returns: 'Stream#', emitsError: 'the connection fails' },

    'EventEmitter.EventEmitter': { is: 'EventEmitter' },
    'EventEmitter#on|once|addListener|prependListener': { callback: LISTENER },
    'EventEmitter#on|addListener': { recognisedBy: 'string', releasedBy: 'EventEmitter#off' },
    'EventEmitter#off': { recognisedBy: 'string', releases: true },
    'EventEmitter#removeListener': { recognisedBy: 'string', releases: true },
    'Stream#pipe': {},
    'Stream#': { extends: 'EventEmitter#' },

    'http.get|request': { returns: 'Stream#', callback: LISTENER, emitsError: 'the connection fails' },
    'http.createServer': { callback: HANDLER, returns: 'EventEmitter#' },
    'http.IncomingMessage|ServerResponse#': { extends: 'EventEmitter#' },
    'http.IncomingMessage#headers.*': {
      input: true,
      nullable: 'undefined',
      when: 'the client leaves the header out',
      extends: STRING,
    },
    // Node itself refuses an HTTP/1.1 request that has no host.
    'http.IncomingMessage#headers.host': { input: true, extends: STRING },
    'http.IncomingMessage#url': { input: true, extends: STRING },
    'http.ServerResponse#setHeader|writeHead|removeHeader|appendHeader': { response: 'heads' },
    'http.ServerResponse#end': { response: 'ends' },

    'EventEmitter#addListener|on|once|prependListener': { receives: { ...EVENT, entry: 'listener' } },
    'EventEmitter#emit': { sends: EVENT },
  },
});
