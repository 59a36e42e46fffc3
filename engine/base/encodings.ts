import iconv from 'iconv-lite';
import { chardet } from 'jschardet';
import { MAX_SOURCE_BYTES } from './limits';

// A bundle of its own: it is over a megabyte, and most projects have no file that needs it.

/** Code has few letters outside ASCII to judge by, so rare encodings would win by chance. */
const ENCODINGS = ['utf-8', 'utf-16', 'utf-16-le', 'utf-16-be', 'cp1252', 'cp1251', 'cp932', 'gb18030', 'cp949'];

const ESCAPE = 0x1b;
const SPACE = 0x20;

/** Undefined for binary data. */
export function guess(bytes: Uint8Array): string | undefined {
  // The library takes a log's colour codes for binary data.
  const sample = bytes.map((byte) => (byte === ESCAPE ? SPACE : byte));
  const { encoding } = chardet.detect(sample, { includeEncodings: ENCODINGS, maxBytes: MAX_SOURCE_BYTES });
  return encoding?.toLowerCase().replace('16-', '16');
}

export const { decode, getDecoder } = iconv;
