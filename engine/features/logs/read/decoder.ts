import { isUtf8 } from 'node:buffer';
import { TextDecoder } from 'node:util';
import { decodeText, detectEncoding, type Encoding } from '../../../base/decode';

const SNIFFED_BYTES = 4096;

/** Where the last character that may be incomplete begins. */
function wholeLength(bytes: Buffer): number {
  for (let back = 1; back <= Math.min(3, bytes.length); back++) {
    const byte = bytes[bytes.length - back] ?? 0;
    if (byte < 0x80) break;
    if (byte >= 0xc0) return bytes.length - back;
  }
  return bytes.length;
}

/** Line by line, because several programs write to one log, each in its own encoding. */
function decodeMixed(bytes: Buffer): string {
  let text = '';
  for (let start = 0; start < bytes.length;) {
    const end = bytes.indexOf(10, start) + 1 || bytes.length;
    const line = bytes.subarray(start, end);
    text += line.toString(isUtf8(line) ? 'utf8' : 'latin1');
    start = end;
  }
  return text;
}

/** Turns a log's chunks into text. The first bytes settle the encoding. */
export class ChunkDecoder {
  encoding?: Encoding;
  binary = false;
  private wide?: TextDecoder;
  private rest?: Buffer;
  private sawZeros = false;

  write(chunk: Buffer): string {
    let bytes = chunk;
    if (!this.encoding) {
      // A log that was truncated under its writer begins with a hole of zeros.
      const start = bytes.findIndex((byte) => byte !== 0);
      if (start > 3 || start < 0) this.sawZeros ||= bytes.length > 0;
      if (start < 0) return '';
      if (start > 3) bytes = bytes.subarray(start);
      this.sniff(bytes.subarray(0, SNIFFED_BYTES));
    }
    if (this.binary) return '';
    if (this.wide) return this.wide.decode(bytes, { stream: true });
    if (this.rest) bytes = Buffer.concat([this.rest, bytes]);
    const length = wholeLength(bytes);
    this.rest = length < bytes.length ? bytes.subarray(length) : undefined;
    const whole = bytes.subarray(0, length);
    const text = isUtf8(whole) ? whole.toString() : decodeMixed(whole);
    // Zeros are left by a crash, or by PowerShell appending UTF-16 to a UTF-8 file.
    return whole.includes(0) ? text.replace(/\0+|\xff\xfe/g, '') : text;
  }

  end(): string {
    if (!this.encoding && this.sawZeros) this.binary = true;
    return this.wide?.decode() ?? (this.rest ? decodeMixed(this.rest) : '');
  }

  private sniff(head: Buffer): void {
    const firstLine = head.indexOf(10);
    // Whatever was appended later, a first line of plain ASCII shows what the file is.
    const startsAsText = firstLine > 8 && /^[ -~\t\r]+$/.test(head.toString('latin1', 0, firstLine));
    this.encoding = startsAsText ? 'utf-8' : detectEncoding(head);
    if (this.encoding !== 'utf-8') this.wide = new TextDecoder(this.encoding);
    const sample = startsAsText ? Buffer.from(head.filter((byte) => byte !== 0)) : head;
    this.binary = decodeText(sample) === undefined;
  }
}
