import fs from 'node:fs';
import { decodeText, encodingOf } from './decode';
import { diskProblem } from './errors';
import { MAX_SOURCE_BYTES } from './limits';

/** `problem` is worded to follow the file's name: "is a folder, not a file". */
export type ReadResult =
  | { text: string; encoding?: string; problem?: undefined }
  | { text?: undefined; encoding?: undefined; problem: string };

export function tooLarge(bytes: number): string {
  const megabytes = Math.ceil((bytes / 1024 / 1024) * 10) / 10;
  return `is ${megabytes} MB, over the limit of ${MAX_SOURCE_BYTES / 1024 / 1024} MB for one file`;
}

/** Reads a source or settings file of the project, whatever really stands at that path. Never throws or blocks. */
export function readText(file: string): ReadResult {
  let descriptor: number | undefined;
  try {
    // A plain open of a named pipe waits for a writer, and a thread that waits there cannot be ended.
    descriptor = fs.openSync(file, fs.constants.O_RDONLY | (fs.constants.O_NONBLOCK ?? 0));
    const stats = fs.fstatSync(descriptor);
    if (stats.isDirectory()) return { problem: 'is a folder, not a file' };
    if (!stats.isFile()) return { problem: 'is a pipe or a device, not a regular file' };
    if (stats.size > MAX_SOURCE_BYTES) return { problem: tooLarge(stats.size) };
    const bytes = fs.readFileSync(descriptor);
    const encoding = encodingOf(bytes);
    const text = decodeText(bytes, encoding);
    return text === undefined ? { problem: 'holds binary data, not text' } : { text, encoding };
  } catch (error) {
    return { problem: diskProblem(error) };
  } finally {
    if (descriptor !== undefined) fs.closeSync(descriptor);
  }
}
