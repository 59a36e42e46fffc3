import { expect, test } from 'vitest';
import { analyze, MESSAGE, TRACE, wordFor } from './support';

const times = (count: number, line: (i: number) => string) => Array.from({ length: count }, (_, i) => line(i));
const ROUTINE = times(200, (i) => `job ${i} done`);
const templates = async (log: string[]) =>
  (await analyze(log, { threshold: 0 })).anomalies.map((row) => `${row.count} ${row.template}`).sort();

test('ten thousand repeats are one row', async () => {
  const log = times(10_000, (i) => `error: could not mail ${wordFor(i)} about order ${i} via 10.0.${i % 9}.1:25`);
  const { anomalies } = await analyze(log);
  expect(anomalies).toMatchObject([
    {
      line: 1,
      count: 10_000,
      template: 'could not mail <*> about order <*> via <*>',
      occurrences: [1, 2, 3, 4, 5, 6, 7, 8, 9, 10],
    },
  ]);
  expect((await analyze(log, { verbose: true })).anomalies[0].occurrences).toEqual(log.map((_, i) => i + 1));
});

test('several words that vary at once are values', async () => {
  expect(await templates(times(60, (i) => `user ${wordFor(i)} added ${wordFor(i + 99)} to the cart`))).toEqual([
    '60 user <*> added <*> to the cart',
  ]);
});

test('outcomes, levels, statuses and routes are kept apart', async () => {
  const log = [
    ...['started', 'finished', 'queued'].map((verb) => `import job ${verb} today`),
    ...['label', 'pay', 'refund'].map((action, i) => `POST /orders/${i}/${action}?from=${action} 500`),
    'POST /orders/7/pay 201',
    'info: cache is cold',
    'warn: cache is cold',
    'sync ended with 0 errors',
    'sync ended with 12 errors',
  ];
  const found = await templates(log);
  expect(found).toHaveLength(log.length);
  expect(found).toEqual(expect.arrayContaining(['1 POST /orders/<*>/pay 500', '1 sync ended with 0 errors']));
});

test('one message thrown in two places is two rows', async () => {
  const other = [MESSAGE, '    at Gateway.charge (/srv/app/src/orders.js:6:11)'];
  const nextRelease = TRACE.map((line) => line.replace('/srv/app', '/srv/releases/2'));
  expect(await templates([...TRACE, ...other, ...nextRelease])).toEqual([
    `1 ${MESSAGE} at src/orders.js:6`,
    `2 ${MESSAGE} at src/orders.js:2`,
  ]);
});

test.each([
  'worker 0 failed to start',
  'cannot handle message 7',
  'error handling request 7',
  'App [shop:1] exited with code [1] via signal [SIGINT]',
  'shop.service: Main process exited, code=exited, status=1/FAILURE',
  'loaded 400 rows, 12 failed records',
  'loading the catalogue failed',
  'checking stock for order 7 failed',
  'search for "boots" failed',
  'upstream said "connection refused"',
  'tax service not reachable',
  'mail batch sent: delivered=233 failed=17',
  'upstream timed out after 30s',
  'child exited with code 137',
  'FATAL ERROR: Reached heap limit Allocation failed - JavaScript heap out of memory',
  'warn: replica is unreachable',
  'info: GET /cart 503 12ms',
  'webhook delivered {"error":"signature rejected"}',
  '{"msg":"done","err":"bad frame"}',
  'error: order 7',
])('flags %s', async (line) => {
  expect((await analyze([...ROUTINE, line])).anomalies).toMatchObject([{ line: 201 }]);
});

test.each([
  'info: payment failed, asking for another card',
  '{"level":"debug","msg":"out of memory handler installed"}',
  'GET /crash/failed 200 500 ms',
  'finished without errors',
  'no failures in the last hour',
  '0 failed, 31 passed',
  'Tests: 31 passed, 0 failed',
  'error handler registered',
  'listening with timeout=30',
  'loaded src/errors.js',
  'loaded error messages for 12 locales',
  'registered handlers for uncaughtException and unhandledRejection',
  'dead-letter queue configured: mail',
  'error reporting is on',
  'found 0 stalled jobs',
  'sent 40 reminders, none failed',
  'user searched for "fatal attraction"',
  'recovered from deadlock',
  'dropped table tmp_import',
  'child exited with code 0',
  'warn: option "legacy" is deprecated',
  'warn: fetch failed, retrying in 2s',
  '{"msg":"order moved","status":500}',
])('does not flag %s', async (line) => {
  expect(await analyze([...ROUTINE, line])).toMatchObject({ events: 201, anomalies: [] });
});

test('a routine warning is not flagged, but an outage is however often it is logged', async () => {
  const { anomalies } = await analyze([
    ...ROUTINE,
    ...times(50, (i) => `warn: probe ${i} failed`),
    ...times(500, () => 'warn: pool exhausted'),
  ]);
  expect(anomalies).toMatchObject([
    { count: 500, reason: 'level warn; failure wording "exhausted"; frequent (500 times)' },
  ]);
});

test('a one-off warning counts after start-up, but less than a failure', async () => {
  const log = ['warn: running without TLS', ...ROUTINE, 'warn: disk is at 98%', 'warn: replica is unreachable'];
  expect((await analyze(log)).anomalies.map((row) => row.line)).toEqual([203, 202]);
});

test('among errors, real failures come before harmless ones', async () => {
  const log = [
    'error: invalid password for a user',
    'error: GET /old 404',
    'error: order 7',
    'error: database connection lost',
    'error: disk full',
  ];
  expect((await analyze(log)).anomalies.map((row) => row.line)).toEqual([5, 4, 3, 1, 2]);
});

test('threshold and limit', async () => {
  const log = [...ROUTINE, 'error: disk full', 'error: order 7'];
  expect(await analyze(log, { limit: 1 })).toMatchObject({ anomalyCount: 2, returned: 1, truncated: true });
  expect(await analyze(log, { threshold: 0 })).toMatchObject({ anomalyCount: 3, returned: 3, truncated: false });
  await expect(analyze(log, { threshold: 2 })).rejects.toThrow(/threshold/);
});

test('when every line differs, late failures are kept and the loss is counted', async () => {
  const noise = times(30_000, (i) => `info: ${times(4, (k) => wordFor(i * 4 + k)).join(' ')}`);
  const reply = await analyze([...noise, 'error: disk full', ...noise.slice(0, 9000), 'error: disk full']);
  expect(reply).toMatchObject({ truncated: true, anomalies: [{ occurrences: [30_001, 39_002] }] });
  expect(reply.warnings).toEqual([expect.stringMatching(/limit of 8,000 kinds.*scoring at most 0\.[0-4]/)]);
});

test('a message that repeats its own fields is counted once', async () => {
  const line = `replicas ${times(20, (i) => `${i} ok`).join(' ')}`;
  expect((await analyze([line], { threshold: 0 })).anomalies).toMatchObject([{ count: 1, occurrences: [1] }]);
});

test.each([
  ['lease on <*> renewed for <*>', ['lease on eth0 renewed for web1', 'lease on wlan1 renewed for 10.0.0.7']],
  [
    'client left flags=<*> mode=fast cmd=<*>',
    ['client left flags=N mode=fast cmd=get', 'client left flags=SA mode=fast cmd=ping'],
  ],
  ['saved the list "<*>" to disk', ['saved the list "weekly shop" to disk', 'saved the list "gifts" to disk']],
  ['tunnel to <*> is open', ['tunnel to shop.example:443 is open', 'tunnel to fe80::ab:cd is open']],
  ['job done by="<*>" tags=<*>', ['job done by="night shift" tags=red,green,blue', 'job done by="day" tags=gold']],
  [
    'peer went away, zone: <*>, pool: <*>',
    ['peer went away, zone: north, pool: main', 'peer went away, zone: south, pool: spare, referrer: relay'],
  ],
  ['seat <*> was sold', ['seat aisle was sold', 'seat 14 was sold']],
  ['sent <*> bytes to the peer', ['sent 40 bytes to the peer', 'sent 4096 bytes (4 KB) to the peer']],
  ['lookup[<*>] was answered', ['lookup[MX] was answered', 'lookup[TXT] was answered']],
  ['session(<*>) began', ['session(ann,red) began', 'session(bea,blue) began']],
  ['link <*> was set up', ['link ann/shop@10.0.0.1 was set up', 'link (none)/(none)@10.0.0.2 was set up']],
  ['peer sent "<*>"', ['peer sent "hello"', 'peer sent "7,{"room":"lobby","seat":"aisle"}"']],
  [
    'no route for <*>: giving it back',
    ['no route for shop.lan: giving it back', 'no route for wiki.lan: giving it back'],
  ],
  ['frame sent (<*>)', ['frame sent (a0 b0 c0 d0)', 'frame sent (a1 b1 c1 d1)']],
])('what looks like data is a value after two sightings: %s', async (template, log) => {
  expect(await templates(log)).toEqual([`2 ${template}`]);
});

test('a name is a value although the data beside it differs too', async () => {
  const log = ['ann (q0 r0)', 'ann (q1 r0)', 'bea (q0 r1)', 'cid (q2 r1)'].map((to) => `sent the parcel to ${to}`);
  expect(await templates(log)).toEqual(['4 sent the parcel to <*> (<*>)']);
});

const QUEUES = ['mail', 'audit', 'export', 'thumbs', 'search'];

test('a word that is a name in one kind of message is a value in the others', async () => {
  const failures = ['error: cannot move mail behind audit today', 'error: cannot move export behind thumbs today'];
  expect(await templates(failures)).toHaveLength(2);
  expect(await templates([...QUEUES.map((name) => `woke the ${name} worker`), ...failures])).toEqual([
    '2 cannot move <*> behind <*> today',
    '5 woke the <*> worker',
  ]);
});

test('reasons and outcomes are not taken for names', async () => {
  const log = [
    ...['quota', 'virus', 'size', 'format', 'owner'].map((why) => `file was held reason=${why}`),
    ...['start', 'stop', 'list', 'copy', 'show'].map((verb) => `got a request cmd=${verb}`),
    ...['quota', 'virus'].map((why) => `error: the upload failed: ${why}`),
    ...['start', 'stop'].map((verb) => `told the pump to ${verb} now`),
  ];
  expect((await templates(log)).map((row) => parseInt(row))).toEqual([1, 1, 1, 1, 5, 5]);
});

test('outcomes, errors and sentences in brackets or quotes stay apart', async () => {
  const log = [
    ...['hit', 'miss', 'skipped'].map((outcome) => `asked the cache(${outcome}) for it`),
    ...['Busy', 'Locked', 'Stale'].map((name) => `error: the write gave Err(${name})`),
    ...['your plan ends next week', 'a newer version exists now'].map((text) => `warn: upstream said "${text}"`),
    ...['up', 'down', 'out'].map((way) => `the lift went ${way} again`),
  ];
  expect(await templates(log)).toHaveLength(log.length);
});

test('a template that is little more than its labels does not take in sentences', async () => {
  const picks = times(40, (i) => `${wordFor(i)} ${wordFor(i + 50)} ${wordFor(i + 100)} shelf`);
  const log = [...picks, '12 13', '12 spare 13', 'belt was serviced'];
  const rows = await templates(log.map((text) => `depot[7:0] floor: ${text}`));
  expect(rows).toContain('1 depot[<*>] floor: belt was serviced');
});

test('labels, states and routes that differ stay apart', async () => {
  const log = [
    ...['reads', 'writes', 'scans'].map((label) => `table stats ${label}: 5`),
    ...['open', 'half-open'].map((state) => `the valve is ${state}`),
    ...['OPEN', 'FLUSH', 'CLOSE'].map((verb) => `sent ${verb} to the peer`),
    ...['read', 'wrote', 'lost'].map((verb) => `store[7]: ${verb} the whole index`),
    ...['bad seal', 'too long'].map((why) => `error: upload stopped here file=7 reason="it was ${why}"`),
    ...['', '/7'].map((id) => `GET /shop/orders${id}/items 200`),
  ];
  expect(await templates(log)).toHaveLength(log.length);
});
