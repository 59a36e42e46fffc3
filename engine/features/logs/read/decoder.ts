import { decodeAs, encodingOf, encodings, isPlainUtf8 } from '../../../base/decode';
import { MAX_LINE_LENGTH } from './lines';

const SAMPLE_BYTES = 4096;
const MIN_SAMPLE_BYTES = 8;
const [CR, LF] = [13, 10];

/** Zeros are left by a crash, or by PowerShell appending UTF-16 to a UTF-8 file. */
const withoutZeros = (bytes: Buffer): Buffer =>
  bytes.includes(0) ? Buffer.from(bytes.toString('latin1').replace(/\0+|\xff\xfe/g, ''), 'latin1') : bytes;

const linesOf = (bytes: Buffer): Buffer[] =>
  bytes
    .toString('latin1')
    .split(/(?<=\n)/)
    .map((line) => Buffer.from(line, 'latin1'));

/** Turns a log's chunks into text. */
export class ChunkDecoder {
  encoding?: string;
  binary = false;
  private wide?: ReturnType<ReturnType<typeof encodings>['getDecoder']>;
  /** The encoding of the lines that are not UTF-8. Several programs write to one log, each in its own. */
  private other?: string;
  private rest: Buffer = Buffer.alloc(0);
  private sawZeros = false;

  write(chunk: Buffer): string {
    let bytes = chunk;
    if (!this.encoding) {
      // A log that was truncated under its writer begins with a hole of zeros.
      const start = bytes.findIndex((byte) => byte !== 0);
      if (start > 3 || start < 0) this.sawZeros ||= bytes.length > 0;
      if (start < 0) return '';
      if (start > 3) bytes = bytes.subarray(start);
      this.open(bytes.subarray(0, SAMPLE_BYTES));
    }
    if (this.binary) return '';
    if (this.wide) return this.wide.write(bytes);
    bytes = Buffer.concat([this.rest, bytes]);
    const lineEnd = Math.max(bytes.lastIndexOf(LF), bytes.lastIndexOf(CR)) + 1;
    const end = bytes.length - lineEnd > MAX_LINE_LENGTH ? bytes.length : lineEnd;
    this.rest = bytes.subarray(end);
    return this.decodeLines(withoutZeros(bytes.subarray(0, end)));
  }

  end(): string {
    if (!this.encoding && this.sawZeros) this.binary = true;
    return this.wide?.end() ?? this.decodeLines(withoutZeros(this.rest));
  }

  private decodeLines(bytes: Buffer): string {
    if (isPlainUtf8(bytes)) return bytes.toString();
    const lines = linesOf(bytes);
    const other = (this.other ??= encodingOf(Buffer.concat(lines.filter((line) => !isPlainUtf8(line)))));
    return lines.map((line) => decodeAs(line, other && !isPlainUtf8(line) ? other : 'utf-8')).join('');
  }

  /** Whatever was appended later, the first line shows how the file was begun. */
  private open(head: Buffer): void {
    const first = encodingOf(head.subarray(0, head.indexOf(LF, MIN_SAMPLE_BYTES) + 1 || undefined));
    this.encoding = first?.startsWith('utf-16') ? first : 'utf-8';
    if (this.encoding !== 'utf-8') this.wide = encodings().getDecoder(this.encoding);
    else this.binary = encodingOf(first ? withoutZeros(head) : head) === undefined;
  }
}
