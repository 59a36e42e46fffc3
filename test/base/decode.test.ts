import iconv from 'iconv-lite';
import { expect, test } from 'vitest';
import { decodeText } from '../../engine/base/decode';
import { ChunkDecoder } from '../../engine/features/logs/read/decoder';
import { openProject } from '../support/tools';

const code = (comment: string): string =>
  `export function total(a) {\n  if (a) { for (const b of a) { if (b > 1) return b; } }\n  return 0;\n}\n// ${comment}\n`;

test.each([
  ['utf8', `BM = 1;\n${code('✓')}`],
  ['utf8', code('a stray \x01 in größe')],
  ['utf8', code('a stray \0 zero')],
  ['utf8', `${'// x\n'.repeat(60_000)}${code('größe')}`],
  ['latin1', `${'// x\n'.repeat(60_000)}${code('größe')}`],
  ['latin1', code('señal inválida')],
  ['latin1', '\x1b[32minfo\x1b[39m: café is down\n'.repeat(20)],
  ['win1252', code('it’s “quoted”')],
  ['win1251', code('Проверка суммы заказа')],
  ['gbk', code('检查订单的总金额是否正确')],
  ['sjis', code('注文の合計を表示する')],
  ['utf16le', code('注文が完了しました。')],
  ['utf16be', code('größe')],
  ['utf16', 'a\n'],
])('reads %s (%#)', (encoding, text) => {
  expect(decodeText(iconv.encode(text, encoding)) === text).toBe(true);
});

test('the lines of a log keep their own encodings, wherever its chunks end', () => {
  const lines = ['info: 注文 ✓ accepted\n', '\x1b[31merror\x1b[39m: café is down\n', 'info: prêt'];
  const bytes = Buffer.concat(lines.map((line, i) => Buffer.from(line, i === 1 ? 'latin1' : 'utf8')));
  for (let cut = 12; cut < bytes.length; cut += 3) {
    const decoder = new ChunkDecoder();
    expect(decoder.write(bytes.subarray(0, cut)) + decoder.write(bytes.subarray(cut)) + decoder.end()).toBe(
      lines.join(''),
    );
  }
});

test('a syntax error names the encoding if that was guessed, and only then', async () => {
  const broken = `${code('größe')}let = = 1;\n`;
  const { call } = openProject({ 'old.js': Buffer.from(broken, 'latin1'), 'new.js': broken });
  expect((await call('analyze_file', { file: 'old.js' })).parseError).toMatch(/not UTF-8.*windows-1252/);
  expect((await call('analyze_file', { file: 'new.js' })).parseError).not.toMatch(/UTF-8/);
});
