import fs from 'node:fs';
import { pipeline, Readable } from 'node:stream';
import zlib from 'node:zlib';
import { badArgument, codeOf, diskProblem, InputError, messageOf, type WayOut } from '../../../base/errors';
import type { Task } from '../../../base/task';
import { MAX_LOG_BYTES } from '../report';

const CHUNK_BYTES = 64 * 1024;
const MEGABYTE = 1024 * 1024;

const ARCHIVES = Object.entries({
  '504b0304': 'zip',
  '28b52ffd': 'zstd',
  fd377a585a00: 'xz',
  '425a68': 'bzip2',
  '377abcaf271c': '7z',
  '04224d18': 'lz4',
});

export interface ByteStream {
  gzip: boolean;
  /** Why the reading stopped early, worded to follow the file's name. */
  problem?: string;
}

export const unreadableLog = (
  file: string,
  problem: string,
  wayOut: WayOut = { give: 'the path of a text log' },
): InputError => badArgument('logFile', `${file} ${problem}.`, wayOut);

async function openRegular(file: string): Promise<{ handle: fs.promises.FileHandle; size: number }> {
  // A plain open of a named pipe waits for a writer, and nothing can end that wait.
  const flags = fs.constants.O_RDONLY | (fs.constants.O_NONBLOCK ?? 0);
  const handle = await fs.promises.open(file, flags).catch((error: unknown) => {
    throw unreadableLog(file, diskProblem(error));
  });
  const stats = await handle.stat();
  if (stats.isFile()) return { handle, size: stats.size };
  await handle.close();
  throw stats.isDirectory()
    ? unreadableLog(file, 'is a folder, not a file')
    : unreadableLog(file, 'is a pipe or a device, not a regular file', 'save its output to a file first');
}

function describeFailure(error: unknown): string {
  if (codeOf(error) === 'Z_BUF_ERROR') return 'is a gzip file that is cut short';
  return codeOf(error)?.startsWith('Z_') ? `is a corrupt gzip file (${messageOf(error)})` : diskProblem(error);
}

/** The file up to `size`, so that a log that is being written has an end. From `slowFrom` on, a byte at a time. */
async function* chunksOf(
  handle: fs.promises.FileHandle,
  size: number,
  slowFrom: number,
  onRead: (at: number) => void,
): AsyncGenerator<Buffer> {
  const readAt = async (at: number): Promise<Buffer> => {
    const length = Math.min(MEGABYTE, size - at, at < slowFrom ? slowFrom - at : 1);
    const { buffer, bytesRead } = await handle.read(Buffer.allocUnsafe(length), 0, length, at);
    return buffer.subarray(0, bytesRead);
  };
  for (let at = 0; at < size;) {
    const bytes = await readAt(at);
    if (bytes.length === 0) return;
    onRead((at += bytes.length));
    // Large reads are cheap, but small pieces of text stay in the processor's cache and die young.
    for (let from = 0; from < bytes.length; from += CHUNK_BYTES) yield bytes.subarray(from, from + CHUNK_BYTES);
  }
}

/** Settles when the bytes end or `take` returns false, with the error that ended them, if one did. */
function drain(stream: Readable, take: (bytes: Buffer) => boolean): Promise<unknown> {
  // Events and not iteration: an iterator drops what is buffered when the stream fails, and that part is to be kept.
  return new Promise((resolve, reject) => {
    stream.on('end', resolve).on('error', resolve);
    stream.on('data', (bytes: Buffer) => {
      try {
        if (stream.destroyed || take(bytes)) return;
        resolve(undefined);
      } catch (error) {
        reject(error);
      }
      stream.destroy();
    });
  });
}

/** Hands a log's bytes to `take`, decompressed, until they end or it returns false. */
export async function readBytes(
  file: string,
  take: (bytes: Buffer) => boolean,
  task: Task,
  maxBytes = MAX_LOG_BYTES,
): Promise<ByteStream> {
  const { handle, size } = await openRegular(file);
  try {
    const { buffer: head } = await handle.read(Buffer.alloc(6), 0, 6, 0);
    const archive = ARCHIVES.find(([magic]) => head.toString('hex').startsWith(magic))?.[1];
    if (archive) throw unreadableLog(file, `is compressed with ${archive}`, 'unpack it first; only gzip is read');
    const gzip = head[0] === 0x1f && head[1] === 0x8b;

    let reported = -1;
    const report = (at: number): void => {
      const done = Math.floor(at / MEGABYTE);
      if (done > reported)
        task.onProgress?.({
          message: 'Reading the log (MB)',
          done: (reported = done),
          total: Math.ceil(size / MEGABYTE),
        });
    };
    let taken = 0;
    const pass = async (slowFrom: number): Promise<{ error: unknown; soundBytes: number }> => {
      const raw = Readable.from(chunksOf(handle, size, slowFrom, report), { highWaterMark: 4 });
      const gunzip = gzip ? pipeline(raw, zlib.createGunzip(), () => {}) : undefined;
      let position = 0;
      const error = await drain(gunzip ?? raw, (bytes) => {
        task.signal?.throwIfAborted();
        const fresh = bytes.subarray(Math.min(bytes.length, taken - position), maxBytes - position);
        position += bytes.length;
        taken = Math.max(taken, position);
        return take(fresh) && position <= maxBytes;
      });
      return { error, soundBytes: gunzip?.bytesWritten ?? 0 };
    };
    const { error, soundBytes } = await pass(Infinity);
    // zlib throws away what it unpacked in the step that failed, so that step is taken again in small ones.
    if (codeOf(error) === 'Z_DATA_ERROR') await pass(soundBytes);
    if (taken > maxBytes) return { gzip, problem: `is over the limit of ${maxBytes / 1024 ** 3} GB for one log` };
    return { gzip, problem: error ? describeFailure(error) : undefined };
  } finally {
    await handle.close();
  }
}
