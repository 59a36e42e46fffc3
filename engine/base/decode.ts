import { isUtf8 } from 'node:buffer';
import { createRequire } from 'node:module';
import { bundledFile } from './build';
import type * as Encodings from './encodings';

let loaded: typeof Encodings | undefined;

export function encodings(): typeof Encodings {
  const file = bundledFile('encodings.js');
  return (loaded ??= createRequire(file)(file) as typeof Encodings);
}

/** Such bytes need no guess. UTF-16 of ASCII text is valid UTF-8 too, but for its zeros. */
export const isPlainUtf8 = (bytes: Uint8Array): boolean => isUtf8(bytes) && !bytes.includes(0);

const FIRST_USED_CONTROL = 7;
const HEAD_BYTES = 256;

/** Undefined for binary data. Control codes that no text uses are valid UTF-8, so a head that has one gets a guess too. */
export const encodingOf = (bytes: Uint8Array): string | undefined =>
  isPlainUtf8(bytes) && bytes.subarray(0, HEAD_BYTES).every((byte) => byte >= FIRST_USED_CONTROL)
    ? 'utf-8'
    : encodings().guess(bytes);

export const decodeAs = (bytes: Buffer, encoding: string): string =>
  encoding === 'utf-8' ? bytes.toString() : encodings().decode(bytes, encoding);

/** The form that all analysis sees: no BOM, and `\n` for every line end. */
export function normalizeText(text: string): string {
  const body = text.charCodeAt(0) === 0xfeff ? text.slice(1) : text;
  return body.includes('\r') ? body.replace(/\r\n?/g, '\n') : body;
}

/** Normalised text, or undefined for binary data. */
export function decodeText(bytes: Buffer, encoding = encodingOf(bytes)): string | undefined {
  return encoding === undefined ? undefined : normalizeText(decodeAs(bytes, encoding));
}
