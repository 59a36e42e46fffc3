import { isUtf8 } from 'node:buffer';

export type Encoding = 'utf-8' | 'utf-16le' | 'utf-16be';

const SNIFFED_BYTES = 4096;

/** Without a BOM, UTF-16 shows in its zero bytes: code is mostly ASCII, which puts them all on one side. */
export function detectEncoding(bytes: Uint8Array): Encoding {
  if (bytes[0] === 0xff && bytes[1] === 0xfe) return 'utf-16le';
  if (bytes[0] === 0xfe && bytes[1] === 0xff) return 'utf-16be';
  const head = bytes.subarray(0, SNIFFED_BYTES);
  if (!head.includes(0)) return 'utf-8';
  let even = 0;
  let odd = 0;
  for (let i = 0; i + 1 < head.length; i += 2) {
    if (head[i] === 0) even++;
    if (head[i + 1] === 0) odd++;
  }
  if (Math.max(even, odd) < head.length / 8) return 'utf-8';
  return odd > even * 8 ? 'utf-16le' : even > odd * 8 ? 'utf-16be' : 'utf-8';
}

/** The form that all analysis sees: no BOM, and `\n` for every line end. */
export function normalizeText(text: string): string {
  const body = text.charCodeAt(0) === 0xfeff ? text.slice(1) : text;
  return body.includes('\r') ? body.replace(/\r\n?/g, '\n') : body;
}

/** A stray control character in a string is legal source, so it takes a share of them to call a file binary. */
function looksBinary(text: string): boolean {
  const length = Math.min(text.length, SNIFFED_BYTES);
  let controls = 0;
  for (let i = 0; i < length; i++) {
    const code = text.charCodeAt(i);
    if (code < 9 || (code > 13 && code < 27)) controls++;
  }
  return controls > 1 && controls > length / 50;
}

/** Normalised text, or undefined for binary data. Bytes that are not UTF-8 are read as Latin-1. */
export function decodeText(bytes: Buffer): string | undefined {
  const encoding = detectEncoding(bytes);
  const text =
    encoding === 'utf-8' ? bytes.toString(isUtf8(bytes) ? 'utf8' : 'latin1') : new TextDecoder(encoding).decode(bytes);
  return looksBinary(text) ? undefined : normalizeText(text);
}
