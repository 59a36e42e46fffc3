import { describe, expect, test } from 'vitest';
import { analyze, MESSAGE, places, TRACE } from './support';

const json = JSON.stringify;
const T = '2026-03-01T10:00:00.000Z';
const stack = TRACE.join('\n');
const EVENTS = [
  { level: 'info', message: 'order "7" stored, [paid]' },
  { level: 'error', message: stack },
  { level: 'error', message: 'disk full' },
  { level: 'info', message: 'order {8} stored \\' },
];
const pino = ({ level, message }) => ({ level: level === 'info' ? 30 : 50, time: Date.parse(T), msg: message });
const asLine = ({ level, message }) => `${T}\t6f1c2a9e\t${level.toUpperCase()}\t${message}\n`;

async function expectIncidents(log: string): Promise<void> {
  const { anomalies, events, warnings } = await analyze(log);
  expect({ anomalies, events, warnings }).toMatchObject({
    anomalies: [
      { level: 'error', text: MESSAGE, firstSeen: T, frames: [{ file: 'src/orders.js', line: 2 }] },
      { level: 'error', text: 'disk full' },
    ],
    events: 4,
    warnings: undefined,
  });
}

describe.each([0, 2])('JSON indented by %i', (indent) => {
  test.each<[string, unknown]>([
    ['a list', EVENTS.map((event) => ({ timestampInMs: Date.parse(T), ...event }))],
    [
      'whole lines under a key',
      { events: EVENTS.map((event) => ({ timestamp: Date.parse(T), message: asLine(event) })), next: 'a' },
    ],
    [
      'records in envelopes',
      { data: EVENTS.map(({ level, message }) => ({ id: 'A', attributes: { timestamp: T, status: level, message } })) },
    ],
    ['records as objects', EVENTS.map((event) => ({ '@timestamp': T, '@message': pino(event) }))],
    [
      'records as text',
      { hits: { total: 4, hits: EVENTS.map((event) => ({ _source: { time: T, log: json(pino(event)) } })) } },
    ],
    [
      'named cells',
      {
        results: EVENTS.map((event) => [
          { field: '@timestamp', value: T },
          { field: '@message', value: asLine(event) },
        ]),
      },
    ],
    [
      'pairs',
      {
        status: 'success',
        data: {
          result: [
            { stream: { app: 'shop' }, values: EVENTS.map((event) => [`${Date.parse(T)}000000`, json(pino(event))]) },
          ],
        },
      },
    ],
  ])('%s', (_, value) => expectIncidents(json(value, null, indent)));

  const frame = (line: number) => ({ filename: '/app/src/orders.js', function: '?', lineno: line, colno: 3 });
  const said = MESSAGE.slice(11);
  test.each<[string, unknown]>([
    [
      'a list of lines',
      { errorType: 'TypeError', errorMessage: said, trace: [...TRACE, '    at /app/src/orders.js:6:3'] },
    ],
    [
      'a list of places',
      {
        errorType: 'TypeError',
        errorMessage: said,
        stackTrace: ['/app/src/orders.js:2:24', 'Gateway.charge (/app/src/orders.js:6:3)'],
      },
    ],
    [
      'frames, oldest first',
      {
        breadcrumbs: { values: [{ message: 'click' }] },
        exception: { values: [{ type: 'TypeError', value: said, stacktrace: { frames: [frame(6), frame(2)] } }] },
      },
    ],
    [
      'frames, newest first',
      {
        severity: 'error',
        exceptions: [
          {
            errorClass: 'TypeError',
            message: said,
            stacktrace: [2, 6].map((lineNumber) => ({ file: 'src/orders.js', lineNumber })),
          },
        ],
      },
    ],
    [
      'a stack deep in a reply',
      { errors: [{ message: said, extensions: { stacktrace: [...TRACE, '    at /app/src/orders.js:6:3'] } }] },
    ],
  ])('one error with %s', async (_, value) => {
    const { anomalies, events } = await analyze(['The reply:', '```json', json(value, null, indent), '```']);
    expect([events, anomalies]).toMatchObject([2, [{ level: 'error', text: MESSAGE }]]);
    expect(places(anomalies[0].frames)).toEqual(['src/orders.js:2', 'src/orders.js:6']);
  });
});

const cell = (text: string) => `"${text.replaceAll('"', '""')}"`;
test.each<[string, string[]]>([
  [
    'records in a column',
    ['timestamp,message', ...EVENTS.map((event) => `${Date.parse(T)},${cell(json(pino(event)))}`)],
  ],
  [
    'a column of levels',
    [
      '"Date","Host","Status","Content"',
      ...EVENTS.map(({ level, message }) => [T, 'web', level, message].map(cell).join()),
    ],
  ],
  [
    'a title, semicolons and empty rows',
    [
      'sep=;',
      'Failed requests, last 24 hours;;',
      'Exported 2026-03-01;;',
      'Time;Log Level;Log Message',
      ';;',
      ...EVENTS.map(({ level, message }) => `${T};${level};${cell(message)}\r`),
    ],
  ],
])('CSV with %s', (_, rows) => expectIncidents(rows.join('\n')));

test('each record of an indented export has its own lines', async () => {
  expect((await analyze(json(EVENTS, null, 2))).anomalies).toMatchObject([
    { line: 6, endLine: 9 },
    { line: 10, endLine: 13 },
  ]);
});

test('an export on one line is read past the limit for a line', async () => {
  const reply = await analyze(json({ events: Array.from({ length: 5000 }, () => EVENTS).flat() }));
  expect(reply).toMatchObject({
    lines: 1,
    events: 20_000,
    truncated: false,
    anomalies: [{ count: 5000 }, { count: 5000 }],
  });
});

test('an export that is cut short keeps its records, and says so', async () => {
  expect(await analyze(json(EVENTS, null, 2).slice(0, -50))).toMatchObject({
    truncated: true,
    anomalies: [{ text: MESSAGE }, { text: 'disk full' }],
    warnings: [expect.stringContaining('cut short')],
  });
});

test.each(['_p', 'logtag'])("a collector's %s says which records are whole", async (tag) => {
  const record = (mark: string, log: string) => json({ time: T, stream: 'stdout', [tag]: mark, log });
  const reply = await analyze([
    record('F', 'INFO ready'),
    record('P', 'ERROR disk '),
    record('F', 'full'),
    record('F', 'INFO done'),
  ]);
  expect(reply).toMatchObject({ events: 3, anomalies: [{ line: 2, endLine: 3, text: 'disk full' }] });
});
