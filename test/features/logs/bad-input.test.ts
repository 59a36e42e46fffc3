import { execFileSync, spawnSync } from 'node:child_process';
import fs from 'node:fs';
import path from 'node:path';
import { gzipSync } from 'node:zlib';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { bundledFile } from '../../../engine/base/build';
import { digestLog } from '../../../engine/features/logs/digest';
import { partsOf } from '../../../engine/features/logs/frames/logged-path';
import { templateOf } from '../../../engine/features/logs/kinds/kind';
import { makeProject } from '../../support/project';
import { openProject, runCli } from '../../support/tools';
import { analyze, ORDERS, TRACE, wordFor } from './support';

const LOG = 'info: prêt\n\nerror: café is down\n';
const LONG = `error: disk full\n${Array.from({ length: 40_000 }, (_, i) => `info: job ${(i * 7919) % 100_003} is très done\n`).join('')}`;
const utf16 = Buffer.from(LOG, 'utf16le');

test.each<[string, string | Uint8Array]>([
  ['a byte order mark', `\ufeff${LOG}`],
  ['carriage returns alone', LOG.replaceAll('\n', '\r')],
  ['no last line end', LOG.trimEnd()],
  ['Latin-1', Buffer.from(LOG, 'latin1')],
  ['UTF-16 without a mark', utf16],
  ['big-endian UTF-16', Buffer.from(`\ufeff${LOG}`, 'utf16le').swap16()],
  ['gzipped UTF-16', gzipSync(utf16)],
  ['two gzip members', Buffer.concat([gzipSync(LOG.slice(0, 15)), gzipSync(LOG.slice(15))])],
  ['a hole left by truncation', Buffer.concat([Buffer.alloc(100_000), Buffer.from(LOG)])],
  [
    'UTF-16 appended to UTF-8',
    Buffer.concat([Buffer.from('info: ready\n'), Buffer.from('\r\nerror: café is down\r\n', 'utf16le')]),
  ],
])('reads a log with %s', async (_, bytes) => {
  expect(await analyze(bytes)).toMatchObject({
    lines: 3,
    truncated: false,
    anomalies: [{ line: 3, text: 'café is down' }],
  });
});

test('characters and colour codes survive the ends of chunks', async () => {
  const { anomalies } = await analyze('\x1b[32minfo\x1b[39m: 注文が完了しました。\n'.repeat(30_000), { threshold: 0 });
  expect(anomalies).toMatchObject([{ level: 'info', count: 30_000 }]);
});

test.each<[string | Uint8Array, RegExp]>([
  ['', /log is empty/],
  [gzipSync(''), /log is empty/],
  ['\n \n', /log is empty/],
  ['<html>\n<body>Sign in</body>\n</html>', /not understood/],
  [JSON.stringify({ name: 'shop', files: ['dist'] }, null, 2), /not understood/],
  [JSON.stringify([{ sku: 1, created: '2026-03-01T10:00:00Z' }, { sku: 2 }]), /not understood/],
  ['sku,price\n1,20\n', /not understood/],
])('what is empty or not understood gets no all-clear: %#', async (bytes, cause) => {
  expect(await analyze(bytes)).toMatchObject({
    anomalies: [],
    inconclusive: true,
    warnings: [expect.stringMatching(cause)],
  });
});

test('pasted text with no stack says so, and a calm log says nothing', async () => {
  expect(await openProject().call('analyze_logs', { text: 'INFO the page is blank' })).toMatchObject({
    inconclusive: true,
    warnings: [expect.stringContaining('No stack trace')],
  });
  const calm = await analyze(['INFO ready']);
  expect([calm.inconclusive, calm.warnings]).toEqual([undefined, undefined]);
});

test('what is no log is refused with the cause', async () => {
  const { root, call } = openProject({
    'image.png': Uint8Array.from({ length: 5000 }, (_, i) => (i * 37) % 251),
    'logs.zip': 'PK\x03\x04....',
    'bad.gz': Uint8Array.from([0x1f, 0x8b, 9, 9, 9, 9, 9, 9, 9, 9, 9]),
  });
  const causes = {
    'gone.log': /does not exist/,
    '.': /is a folder/,
    'image.png': /binary/,
    'logs.zip': /zip\. Unpack/,
    'bad.gz': /corrupt gzip/,
  };
  if (process.platform !== 'win32') {
    execFileSync('mkfifo', ['pipe'], { cwd: root });
    causes['pipe'] = /is a pipe/;
  }
  for (const [logFile, cause] of Object.entries(causes))
    await expect(call('analyze_logs', { logFile })).rejects.toThrow(cause);
  await expect(call('analyze_logs', {})).rejects.toThrow(/logFile is required/);
  await expect(call('analyze_logs', { logFile: 'bad.gz', text: 'x' })).rejects.toThrow(/not both/);
  await expect(call('analyze_logs', { text: 'x', directory: 'gone' })).rejects.toThrow(/directory: .*does not exist/);
});

test.each([
  ['small', 'error: disk full\ninfo: done\n'],
  ['large', LONG],
])('a damaged %s gzip file keeps what was read', async (_, text) => {
  const whole = gzipSync(text);
  const wrongSum = Buffer.concat([whole.subarray(0, -8), Buffer.alloc(8, 1)]);
  for (const [bytes, cause] of [
    [whole.subarray(0, -12), 'cut short'],
    [wrongSum, 'corrupt gzip'],
  ] as const)
    expect(await analyze(bytes)).toMatchObject({
      truncated: true,
      anomalies: [{ line: 1 }],
      warnings: [expect.stringContaining(cause)],
    });
});

test('past the limit for a log or a line, the rest is kept and the limit named', async () => {
  const file = path.join(makeProject({ 'a.gz': gzipSync(LONG) }), 'a.gz');
  const digest = await digestLog({ file, maxBytes: 50_000 }, false);
  expect(digest.lines).toBe(Buffer.from(LONG).subarray(0, 50_000).toString().trimEnd().split('\n').length);
  expect(digest.warnings).toEqual([expect.stringContaining('over the limit')]);
  expect(await analyze([`error: huge ${'x'.repeat(3_000_000)}`, 'error: disk full'])).toMatchObject({
    truncated: true,
    anomalies: [{ line: 2 }, { line: 1 }],
    warnings: [expect.stringMatching(/1 MB.*line 1/)],
  });
});

test('reading reports progress and can be cancelled', async () => {
  const file = path.join(makeProject({ 'a.log': LONG }), 'a.log');
  const abort = new AbortController();
  const seen = [];
  const onProgress = (progress) => (seen.push(progress), abort.abort());
  await expect(digestLog({ file }, false, { signal: abort.signal, onProgress })).rejects.toThrow(/abort/);
  expect(seen).toMatchObject([{ done: 1, total: 2 }]);
});

test('any mixture of fragments is read, and every event is in exactly one kind', async () => {
  const sample = fs
    .readFileSync(path.join(import.meta.dirname, 'data/console.cri.log'), 'utf8')
    .split('\n')
    .slice(185);
  const fragments = [
    ...sample,
    ...TRACE,
    ...'\n \n \n \r { } " [ ] ^ \\ a=" level= api| {"log":" {"MESSAGE":[],"PRIORITY":9} <9> ERROR'.split(' '),
    ' ',
  ];
  const keys = fc.constantFrom(
    ...'level msg message err stack cause errors req res status log stream MESSAGE PRIORITY toString'.split(' '),
  );
  const { record } = fc.letrec((tie) => ({
    record: fc.dictionary(keys, fc.oneof({ maxDepth: 2 }, fc.jsonValue({ maxDepth: 1 }), tie('record'))),
  }));
  const piece = fc.oneof(
    fc.constantFrom(...fragments),
    fc.string({ unit: 'binary' }),
    record.map((value) => `\n${JSON.stringify(value)}\n`),
  );
  const property = fc.asyncProperty(fc.array(piece, { maxLength: 40, size: 'max' }), async (pieces) => {
    const { kinds, events, lines } = await digestLog({ text: pieces.join('') }, true);
    expect(kinds.flatMap(({ kind }) => kind.occurrences)).toHaveLength(events);
    for (const { kind, score } of kinds) {
      expect(score >= 0 && score <= 1 && kind.first.line <= kind.first.endLine && kind.first.endLine <= lines).toBe(
        true,
      );
      expect(templateOf(kind)).toBeTypeOf('string');
      expect(partsOf(kind.first.message)).not.toContain('');
    }
  });
  await fc.assert(property, { seed: 7, numRuns: 300 });
});

test('long runs of one fragment do not stall a pattern', async () => {
  const runs = [
    ' ',
    '\t',
    'a',
    '1',
    '[',
    '"',
    '\\',
    '=',
    'a=',
    ' at ',
    'at a:1',
    '1 ',
    '@/',
    'Error',
    'GET /',
    ':',
    '\\n',
    '^',
    '}',
    'a.',
    '\r',
  ];
  const starts = ['', 'ERROR ', '    at ', '{"stack":"', 'level=error msg="', '2026-03-01 10:00:00 ', '<1>1 '];
  const text = runs
    .flatMap((run) => starts.map((start) => `Error: x\n${start}${run.repeat(200_000 / run.length)}!\n${TRACE[1]}\n`))
    .join('');
  expect((await digestLog({ text }, false)).lines).toBe(runs.length * starts.length * 3);
});

test('a default reply stays small', async () => {
  const log = Array.from(
    { length: 30 },
    (_, i) => `error: ${Array.from({ length: 90 }, (_, k) => wordFor(i * 90 + k)).join(' ')}`,
  );
  const reply = await analyze(log);
  expect(reply).toMatchObject({ anomalyCount: 30, returned: 20 });
  expect(JSON.stringify(reply).length).toBeLessThan(10_000);
});

test('the command shows frames, keeps log text inert, and reads a pipe', () => {
  const log = [JSON.stringify({ level: 50, msg: 'bell\x07 \x1bc \x9b2J' }), ...TRACE].join('\n');
  const root = makeProject({ 'src/orders.js': ORDERS, 'app.log': log });
  const { stdout, status } = runCli(root, ['logs', 'app.log']);
  expect(status).toBe(0);
  expect(stdout).toContain('at src/orders.js:2 in shippingLabel');
  expect(stdout).toContain('bell\\u0007 \\u001bc \\u009b2J');
  expect(
    spawnSync(process.execPath, [bundledFile('cli.js'), 'logs', '-'], { cwd: root, input: log, encoding: 'utf8' })
      .stdout,
  ).toBe(stdout);
  expect(runCli(root, ['logs', 'gone.log'])).toMatchObject({
    status: 2,
    stderr: expect.stringContaining('does not exist'),
  });
});
