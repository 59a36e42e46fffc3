import { expect, test } from 'vitest';
import { analyze, MESSAGE, places, TRACE } from './support';

const URL = 'https://shop.example/src/orders.js';
const BOTH = ['src/orders.js:2', 'src/orders.js:6'];
const V8 = [MESSAGE, TRACE[1], TRACE[2], '    at Gateway.charge (/srv/app/src/orders.js:6:11)'];

test.each<[string, string[]]>([
  [
    'Chrome',
    [
      `orders.js:2 Uncaught ${MESSAGE}`,
      '    at shippingLabel (orders.js:2:24)',
      'shippingLabel @ orders.js:2',
      'Promise.then (async)',
      '(anonymous)\t@\torders.js:6',
    ],
  ],
  [
    'Chrome, with no stack of its own',
    [`Uncaught (in promise) ${MESSAGE}`, 'shippingLabel @ orders.js:2', 'await in charge', 'charge @ orders.js:6'],
  ],
  ['Firefox', [MESSAGE, `shippingLabel@${URL}:2:24`, `promise callback*charge@${URL}:6:11`]],
  [
    "Firefox's console",
    [`Uncaught ${MESSAGE}`, `    shippingLabel ${URL}:2`, '    React 12', `    <anonymous> ${URL}:6`],
  ],
  ['Safari', [MESSAGE, `shippingLabel@${URL}:2:24`, 'forEach@[native code]', `module code@${URL}:6:11`]],
  [
    "Safari's console",
    [`[Error] ${MESSAGE}`, '\tshippingLabel (orders.js:2:24)', '\tmap', '\t(anonymous function) (orders.js:6)'],
  ],
  [
    'Vitest, without its heading',
    [MESSAGE, ' ❯ shippingLabel src/orders.js:2:24', '      1| a', '       |  ^', ' ❯ src/orders.js:6:11'],
  ],
  [
    "Next's overlay",
    [MESSAGE, '', 'src/orders.js (2:24) @ shippingLabel', '> 2 |   throw new Error("x")', 'src/orders.js (6:11)'],
  ],
  [
    "a tracker's summary",
    [MESSAGE, '  File "/app/src/orders.js", line 2, in shippingLabel', '  at Gateway.charge(./src/orders.js:6:11)'],
  ],
  ['a line that a terminal wrapped', [MESSAGE, '    at shippingLabel', '(/app/src/orders.js:2:24)', V8[3]]],
  ['a Markdown fence', ['```console', ...V8, '```']],
  ['Markdown backticks', `\`${V8.join('\n')}\``.split('\n')],
  ['a Markdown quotation', V8.map((line) => `> ${line.trim()}`)],
  ['one line with single spaces', [V8.map((line) => line.trim()).join(' ')]],
  ['a prefix of an image build', V8.map((line, i) => `#14 3.${98 + i} ${line}`)],
  ['a prefix in words', V8.map((line) => `remote: worker (eu) ${line.trim()}`)],
  ['a label in brackets', V8.map((line) => `[server] ${line}`)],
  ['lines in bold', V8.map((line) => `**${line.trim()}**`)],
  ['a box', V8.map((line) => `│ ${line.padEnd(90)}│`)],
  ['colour codes that lost their escape', V8.map((line) => `[31m${line.replace('src/', '␛[39msrc/')}[0m`)],
  [
    "a server's error page",
    [`<pre>${V8.join('<br>').replaceAll('    ', ' &nbsp; &nbsp;').replaceAll("'", '&#39;')}</pre>`],
  ],
  ['slashes that a CI service masked', V8.map((line) => line.replaceAll('/', '***'))],
  ['a first line that lacks the prefix', [V8[0], ...V8.slice(1).map((line) => `api-1  | ${line}`)]],
  ['tags that a web page swallowed', [V8[0], V8[1], 'at new Promise ()', V8[3]].map((line) => line.trim())],
  [
    'columns with the level last',
    [`shop.0\t2026-03-01 10:00:00.123\terror\t${V8.map((line) => line.trim()).join(' ')}`],
  ],
  ['Bun', ['2 |   throw new Error("failed");', '          ^', ...V8]],
  ['Deno', [`error: Uncaught ${MESSAGE}`, 'await label();', '^', ...V8.slice(1)]],
  [
    "React Native's components",
    [
      ` ERROR  ${MESSAGE}`,
      '',
      'This error is located at:',
      '    in Label (at orders.js:2)',
      '    in Cart (at orders.js:6)',
      '    in App (created by Root)',
    ],
  ],
  ["a CI service's error mark", [`##[error]${V8[0]}`, ...V8.slice(1)]],
])('%s', async (_, lines) => {
  const { anomalies, events } = await analyze(lines);
  expect(anomalies).toMatchObject([{ level: 'error', text: expect.stringContaining(MESSAGE) }]);
  expect([events, places(anomalies[0].frames)]).toEqual([1, BOTH]);
});

test.each([
  [[' ⨯ src/orders.js (2:24) @ postcode', ` ⨯ ${MESSAGE}`, '  1 | a', '> 2 |   throw new Error("x")', '    |  ^']],
  [[`orders.js:2 Uncaught ${MESSAGE}`]],
  [[`ERROR /app/src/orders.js: ${MESSAGE} (2:24)`]],
  [[`ERROR src/orders.js(2,24): ${MESSAGE}`]],
  [[`Uncaught ${MESSAGE} (at orders.js?t=17:2:24)`]],
  [[`[71:71:0301/100000.738170:INFO:CONSOLE:2] "Uncaught ${MESSAGE}", source: ${URL} (2)`]],
  [[`Unhandled Rejection (TypeError): ${MESSAGE}`, 'shippingLabel', 'src/orders.js:2', '  1 | a', '> 2 | b']],
  [['ERROR in ./src/orders.js', `Module build failed: ${MESSAGE} (2:24)`, '', '> 2 | b', '    | ^']],
  [[`ERROR ${MESSAGE}`, '  Plugin: labels', '  File: /app/src/orders.js:2:24', TRACE[3]]],
  [['ERROR [Handler] ', `${MESSAGE} in`, '/app/src/orders.js:2:24', '', '  1 a', '→ 2   await find({', '    })']],
  [['QueryError: ', MESSAGE, '/app/src/orders.js:2:24', '', '→ 2   await find(', TRACE[3]]],
])('a place that an error names outside a stack is its frame: %#', async (lines) => {
  const { anomalies, events } = await analyze(lines);
  expect([events, anomalies]).toMatchObject([1, [{ text: expect.stringContaining(MESSAGE), frames: [{ line: 2 }] }]]);
});

test('a long message with a place and code in it is one event, told with its last line', async () => {
  const lines = [
    'QueryError: ',
    'Invalid call in',
    '/srv/app/src/orders.js:6:3',
    '',
    '→ 6 find({',
    '',
    'Argument id is missing.',
    TRACE[1],
  ];
  const { anomalies, events } = await analyze(lines);
  expect([events, anomalies]).toMatchObject([
    1,
    [{ text: 'QueryError: Invalid call in Argument id is missing.', frames: [{ line: 2 }] }],
  ]);
});

test.each([2, 0])("JSON in an error's message, indented by %i, does not part it from its frames", async (indent) => {
  const issues = JSON.stringify([{ path: ['zip'], message: 'Required' }], null, 2).replace(/^ +/gm, (spaces) =>
    indent ? spaces : '',
  );
  const { anomalies, events } = await analyze([`SchemaError: ${issues}`, TRACE[1]]);
  expect([events, anomalies]).toMatchObject([
    1,
    [{ text: expect.stringMatching(/^SchemaError: .*Required/), frames: [{ line: 2 }] }],
  ]);
});

test('a duration in brackets is no colour code', async () => {
  expect((await analyze(['[31mERROR[39m rate(jobs[5m]) failed'])).anomalies).toMatchObject([
    { level: 'error', text: 'rate(jobs[5m]) failed' },
  ]);
});

test("Next's development server gives each failure once, without its code", async () => {
  const code = ['  1 | export function shippingLabel(order) {', '> 2 |   return order.address.postcode;', '    |    ^'];
  const lines = [
    ` ⨯ ${MESSAGE}`,
    '    at shippingLabel (src/orders.js:2:24)',
    ...code,
    '  3 | } {',
    "  digest: '5'",
    '}',
  ];
  expect(await analyze([...lines, ' GET / 500 in 48ms'])).toMatchObject({
    events: 2,
    anomalies: [{ text: MESSAGE, frames: [{ line: 2 }] }, { text: 'GET / 500 in 48ms' }],
  });
});

test('a line that ends in a place is a message unless an error stands above it', async () => {
  expect(await analyze(['INFO ready', 'loaded src/orders.js:2', 'listening shop.example:8080'])).toMatchObject({
    events: 3,
    anomalies: [],
  });
  expect((await analyze([...TRACE, 'listening shop.example:8080', ...TRACE])).events).toBe(3);
});

test.each([
  ['2026-03-01', '2026-03-01'],
  ['[01/03/2026]', '01/03/2026'],
  ['1.3.2026 10.00.00', '1.3.2026 10.00.00'],
  ['01-Mar-2026', '01-Mar-2026'],
  ['March 1, 2026 at 10:00 AM', 'March 1, 2026 at 10:00 AM'],
  ['Sun, 1 Mar 2026', 'Sun, 1 Mar 2026'],
  ['03-01 10:00:00.123', '03-01 10:00:00.123'],
  ['20260301T100000Z', '20260301T100000Z'],
  ['2026-03-01 10:00:00 CET [812] shop@orders', '2026-03-01 10:00:00 CET'],
  ['812:M 01 Mar 2026 10:00:00.123', '01 Mar 2026 10:00:00.123'],
  ['2026-03-01 11:00:00+01:00,', '2026-03-01T10:00:00.000Z'],
  ['1772359200', '2026-03-01T10:00:00.000Z'],
])('a level is read after %s', async (date, firstSeen) => {
  expect((await analyze([`${date} ERROR stock moved`])).anomalies).toMatchObject([
    { level: 'error', text: 'stock moved', firstSeen },
  ]);
});

test('a kind has the times of its first and latest event, and none from its message', async () => {
  const at = (minute: number) => `2026-03-01T10:0${minute}:00.000Z`;
  const { anomalies } = await analyze([
    ...[1, 2, 3].map((minute) => `${at(minute)} ERROR disk full`),
    ...[6, 5, 4].map((minute) => JSON.stringify({ level: 50, msg: 'pool is slow', time: Date.parse(at(minute)) })),
    `ERROR job due at ${at(9)}`,
  ]);
  expect(
    anomalies.toSorted((a, b) => a.line - b.line).map((row) => [row.firstSeen, row.lastSeen, row.lastLine]),
  ).toEqual([
    [at(1), at(3), 3],
    [at(4), at(6), 6],
    [undefined, undefined, undefined],
  ]);
});
