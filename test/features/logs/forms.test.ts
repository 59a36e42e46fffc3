import { describe, expect, test } from 'vitest';
import { analyze, MESSAGE, places, TRACE } from './support';

const T = '2026-03-01T10:00:00.123Z';
const stack = TRACE.join('\n');
const json = JSON.stringify;
const OUTPUT = ['job 1 done', ...TRACE, 'job 2 done'];

describe('a wrapper around each line', () => {
  test.each<[string, (line: string) => string]>([
    ['pm2 logs', (line) => `0|shop     | ${line}`],
    ['pm2 with times', (line) => `0|shop  | 2026-03-01 10:00 +00:00: ${line}`],
    ['pm2 file', (line) => `2026-03-01T10:00:00: ${line}`],
    ['pm2 JSON', (line) => json({ message: `${line}\n`, timestamp: T, type: 'err', process_id: 0, app_name: 'shop' })],
    ['journalctl', (line) => `Mar  1 10:00:00 web-1 node[812]: ${line}`],
    ['journalctl, ISO times', (line) => `2026-03-01T10:00:00+0000 web-1 node[812]: ${line}`],
    ['journal JSON', (line) => json({ MESSAGE: line, PRIORITY: '6', _PID: '812' })],
    ['syslog', (line) => `<14>Mar  1 10:00:00 web-1 shop: ${line}`],
    ['RFC 5424', (line) => `<14>1 ${T} web-1 shop 812 - - ${line}`],
    ['compose', (line) => `\x1b[36mshop-api-1  |\x1b[0m ${line}`],
    ['compose with times', (line) => `api_1  | ${T} ${line}`],
    ['docker logs -t', (line) => `${T} ${line}`],
    ['kubectl --prefix', (line) => `[pod/shop-7d9f/api] ${line}`],
    ['stern', (line) => `shop-7d9f8b6c5-x2x9z api ${line}`],
    ['Heroku', (line) => `2026-03-01T10:00:00.123456+00:00 app[web.1]: ${line}`],
    ['concurrently', (line) => `[1] ${line}`],
    ['turbo', (line) => `@shop/api:dev: ${line}`],
    ['a header on every line', (line) => `[${T}] [shop] ${line}`],
    ['indented, as pasted', (line) => `    ${line}`],
    ['copied from a web page', (line) => `${line.replaceAll(' ', '\u00a0')}  `],
    ['indentation lost', (line) => line.trim()],
  ])('%s', async (_, wrap) => {
    const { anomalies, events } = await analyze(OUTPUT.map(wrap));
    expect(anomalies).toMatchObject([
      { line: 2, endLine: 5, level: 'error', text: MESSAGE, frames: [{ file: 'src/orders.js', line: 2 }] },
    ]);
    expect(events).toBe(3);
  });
});

describe('one error in the form of each logger', () => {
  const error = { name: 'TypeError', message: MESSAGE.slice(11), stack };
  test.each<[string, string]>([
    ['winston printf', `2026-03-01 10:00:00 error: ${stack}`],
    ['winston with a label', `${T} [orders] ERROR: label failed\n${stack}`],
    ['winston metadata', json({ level: 'error', message: 'label failed', metadata: { error } })],
    ['winston colour in JSON', json({ level: '\x1b[31merror\x1b[39m', message: stack })],
    [
      'winston uncaught',
      json({
        level: 'error',
        message: `uncaughtException: ${error.message}\n${stack}`,
        exception: true,
        error: {},
        stack,
      }),
    ],
    [
      'winston prettyPrint',
      `{\n  level: 'error',\n  message: 'label failed',\n  stack: "${MESSAGE}\\n" +\n    '${TRACE[1]}\\n' +\n    '${TRACE[2]}'\n}`,
    ],
    ['indented JSON', json({ level: 'error', message: 'label failed', error }, null, 2)],
    ['an exported array', json([{ severity: 'ERROR', textPayload: stack }], null, 2)],
    ['JSON that was cut short', json({ level: 50, msg: 'label failed', err: error }).slice(0, -40)],
    [
      'pino-http',
      json({
        level: 30,
        time: 1,
        req: { method: 'GET', url: '/label' },
        res: { statusCode: 500 },
        err: error,
        msg: 'request errored',
      }),
    ],
    ['ECS', json({ 'log.level': 'error', message: 'label failed', error: { type: 'TypeError', stack_trace: stack } })],
    [
      'Lambda',
      `${T}\t6f1c2a9e-1b2c-4d3e-8f4a-0a1b2c3d4e5f\tERROR\tInvoke Error \t${json({ errorType: 'TypeError', errorMessage: error.message, stack: TRACE })}`,
    ],
    ['Lambda with carriage returns', `${T}\t6f1c2a9e\tERROR\t${TRACE.join('\r')}`],
    ['log4js', `[2026-03-01T10:00:00.123] [ERROR] default - ${stack}`],
    ['logfmt with escapes', `ts=${T} level=error msg="label failed" stack=${json(stack)}`],
    ['rsyslog', `Mar  1 10:00:00 web-1 shop[8]: ${TRACE.join('#012')}`],
    ['the journal, one message', `Mar 01 10:00:00 web-1 shop[8]: ${TRACE.join(`\n${' '.repeat(31)}`)}`],
    ['flattened', `${T} ERROR ${TRACE.join(' ')}`],
    ['consola', json({ type: 'error', level: 0, args: ['label failed', error] })],
    ['tslog', json({ 0: 'label failed', 1: error, _meta: { logLevelId: 5, logLevelName: 'ERROR' } })],
    ['log4js JSON', json({ data: ['label failed', error], level: { level: 40000, levelStr: 'ERROR' } })],
    ['Roarr', json({ context: { logLevel: 50, error }, message: 'label failed', sequence: '1' })],
    ['OpenTelemetry', json({ severityNumber: 17, body: 'failed', attributes: { 'exception.stacktrace': stack } })],
    ['npm', ['code 1', ...TRACE].map((line) => `npm error ${line}`).join('\n')],
    ['Next.js', ` ⨯ ${stack} {\n  digest: '1'\n}`],
    ['Firefox', `${MESSAGE}\nshippingLabel@https://shop.example:8443/src/orders.js?t=1:2:24`],
  ])('%s', async (_, log) => {
    const { anomalies, events } = await analyze([log]);
    expect(anomalies).toMatchObject([{ level: 'error', text: expect.stringContaining("reading 'postcode'") }]);
    expect(places(anomalies[0].frames)).toEqual(['src/orders.js:2']);
    expect(events).toBe(1);
  });
});

test.each([
  ['warn', '2026-03-01 10:00:00 - shop - WARNING - stock moved'],
  ['error', '2026-03-01 10:00:00 shop-api error: stock moved'],
  ['error', `${T} shop ERROR stock moved`],
  ['warn', `${T} mailer[12:0] warning: stock moved`],
  ['warn', `${T} imap(ann)<7><x9>: Warning: stock moved`],
  ['warn', 'W0301 10:00:00.123456       1 main.go:12] stock moved'],
  ['info', json({ type: 'info', level: 3, args: ['stock', 'moved'] })],
  ['error', json({ Level: 'Error', Message: 'stock moved' })],
  ['debug', json({ level: { label: 'debug' }, msg: 'stock moved' })],
  ['warn', json({ severityNumber: 13, body: 'stock moved' })],
])('the level %s is read from %s', async (level, line) => {
  expect((await analyze([line], { threshold: 0 })).anomalies).toMatchObject([{ level, text: 'stock moved' }]);
});

test("V8's own stack belongs to its fatal error, and Koa's requests to nothing before them", async () => {
  const { anomalies, events } = await analyze([
    'FATAL ERROR: Reached heap limit Allocation failed - JavaScript heap out of memory',
    '----- Native stack trace -----',
    '',
    ' 1: 0xb8ced1 node::OOMErrorHandler(char const*) [node]',
    '10: 0xf06747 v8::internal::V8::FatalProcessOutOfMemory(char const*) [node]',
    'listening',
    '  <-- GET /cart',
    '  --> GET /cart 500 12ms -',
  ]);
  expect(anomalies).toMatchObject([
    { line: 1, endLine: 5 },
    { line: 8, reason: expect.stringContaining('HTTP 500') },
  ]);
  expect(events).toBe(4);
});

test('the stacks of interleaved containers stay apart', async () => {
  const { anomalies } = await analyze([
    `api  | ${TRACE[0]}`,
    'pay  | Error: declined',
    `api  | ${TRACE[1]}`,
    'db   | checkpoint complete',
    'pay  |     at Gateway.charge (/app/src/orders.js:6:11)',
  ]);
  expect(anomalies.map((row) => [row.line, row.endLine, ...places(row.frames)])).toEqual([
    [1, 3, 'src/orders.js:2'],
    [2, 5, 'src/orders.js:6'],
  ]);
});

test.each<[string, (text: string, last: boolean) => string]>([
  ['CRI', (text, last) => `${T} stdout ${last ? 'F' : 'P'} ${text}`],
  ['Docker', (text, last) => json({ log: last ? `${text}\n` : text, stream: 'stdout', time: T })],
])('a line that %s split is joined again', async (_, wrap) => {
  const record = json({ level: 50, time: 1, err: { stack }, msg: `label failed at ${T} again` });
  const cut = record.indexOf(T);
  const { anomalies } = await analyze([
    wrap(record.slice(0, 90), false),
    wrap(record.slice(90, cut), false),
    wrap(record.slice(cut), true),
  ]);
  expect(anomalies).toMatchObject([{ line: 1, endLine: 3, text: expect.stringContaining(T), frames: [{ line: 2 }] }]);
});

test('an AggregateError is one event, told by its first member', async () => {
  const { anomalies, events } = await analyze([
    'AggregateError [ECONNREFUSED]: ',
    '    at internalConnectMultiple (node:net:1122:18) {',
    "  code: 'ECONNREFUSED',",
    '  [errors]: [',
    '    Error: connect ECONNREFUSED ::1:5432',
    '        at Gateway.charge (/srv/app/src/orders.js:6:11) {',
    '      port: 5432',
    '    },',
    ...TRACE.map((line) => `    ${line}`),
    '  ]',
    '}',
  ]);
  expect(events).toBe(1);
  expect(anomalies).toMatchObject([{ endLine: 14, text: expect.stringContaining('::1:5432'), frames: [] }]);
  expect(places(anomalies[0].causeFrames)).toEqual(['src/orders.js:6', 'src/orders.js:2']);
});

test('a message of several lines stays with its frames', async () => {
  const log = [
    'ready',
    'PrismaClientKnownRequestError: ',
    'Invalid `order.create()` invocation:',
    '',
    'Unique constraint failed',
    TRACE[1],
    'ready',
  ];
  const { anomalies, events } = await analyze(log);
  expect(anomalies).toMatchObject([
    { line: 2, endLine: 6, text: expect.stringContaining('order.create'), frames: [{ line: 2 }] },
  ]);
  expect(events).toBe(3);
});

test('a syntax error that ends the process is placed by the line above its stack', async () => {
  const log = [
    '/srv/app/src/orders.js:4',
    'export class {',
    '             ^',
    '',
    'SyntaxError: Unexpected token',
    '    at wrapSafe (node:internal/modules/cjs/loader:1378:20)',
    '',
    'Node.js v22.1.0',
  ];
  expect((await analyze(log)).anomalies).toMatchObject([
    { line: 1, endLine: 8, level: 'fatal', text: 'SyntaxError: Unexpected token', frames: [{ line: 4 }] },
  ]);
});

test('an error is not joined to an unrelated line before it', async () => {
  const { anomalies } = await analyze([
    `${T} INFO job done`,
    ...TRACE,
    json({ level: 50, msg: 'disk full' }),
    ...TRACE,
    'Error: no stack',
    'Error: no stack',
  ]);
  expect(anomalies.map((row) => row.occurrences)).toEqual([[2, 7], [6], [11, 12]]);
});

test('formats may be mixed in one file', async () => {
  const { format, anomalies } = await analyze([
    json({ level: 30, time: 1, msg: 'retry failed, 3 left' }),
    '10.0.0.1 - - [01/Mar/2026:10:00:00 +0000] "GET /stock HTTP/1.1" 502 19',
    '',
    'at=error code=H12 desc="Request timeout" method=GET path=/cart status=503',
    'GET /stock 200 3.120 ms - 500',
    '(node:12) [DEP0040] DeprecationWarning: The `punycode` module is deprecated.',
    'npm ERR! code ELIFECYCLE',
  ]);
  expect(anomalies.map((row) => row.line).sort()).toEqual([2, 4, 7]);
  expect(format).toMatch(/pino.*access log.*logfmt/);
});

test.each([
  ['under a caption that is spelled like a level', ['Trace:', ...TRACE]],
  ['with both places of a mapped frame', [MESSAGE, '    at total (/tmp/3fa9.bundle:2051:25 <- src/orders.js:2:0)']],
  [
    'as a list',
    [
      MESSAGE,
      '- run resource://gre/a.mjs:9',
      '- (Async: promise callback)',
      '- total http://localhost/src/orders.js:2',
    ],
  ],
])('a stack %s', async (_, log) => {
  const { anomalies } = await analyze(log);
  expect(anomalies).toMatchObject([
    { text: expect.stringContaining(MESSAGE), frames: [{ file: 'src/orders.js', line: 2 }] },
  ]);
});
