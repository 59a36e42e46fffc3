import fs from 'node:fs';
import { pipeline } from 'node:stream';
import zlib from 'node:zlib';
import { codeOf, diskProblem, InputError, messageOf } from '../../project/errors';
import type { Task } from '../../project/task';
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

export const unreadableLog = (file: string, problem: string, remedy = 'Give the path of a text log.'): InputError =>
  new InputError(`logFile: ${file} ${problem}. ${remedy}`);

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
    : unreadableLog(file, 'is a pipe or a device, not a regular file', 'Save its output to a file first.');
}

function describeFailure(error: unknown): string {
  if (codeOf(error) === 'Z_BUF_ERROR') return 'is a gzip file that is cut short';
  return codeOf(error)?.startsWith('Z_') ? `is a corrupt gzip file (${messageOf(error)})` : diskProblem(error);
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
    if (archive) throw unreadableLog(file, `is compressed with ${archive}`, 'Unpack it first; only gzip is read.');
    const gzip = head[0] === 0x1f && head[1] === 0x8b;
    if (size === 0) return { gzip };

    // Reading ends at the present size, or a log that is being written would never end.
    const raw = handle.createReadStream({ start: 0, end: size - 1, highWaterMark: CHUNK_BYTES, autoClose: false });
    const stream = gzip ? pipeline(raw, zlib.createGunzip(), () => {}) : raw;
    const total = Math.ceil(size / MEGABYTE);
    let read = 0;
    let reported = -1;
    // Events and not iteration: an iterator drops what is buffered when the stream fails, and that part is to be kept.
    const problem = await new Promise<string | undefined>((resolve, reject) => {
      const consume = (bytes: Buffer): void => {
        task.signal?.throwIfAborted();
        const wanted = take(bytes.subarray(0, maxBytes - read));
        read += bytes.length;
        const done = Math.floor(raw.bytesRead / MEGABYTE);
        if (done > reported) task.onProgress?.({ message: 'Reading the log (MB)', done: (reported = done), total });
        if (wanted && read <= maxBytes) return;
        stream.destroy();
        resolve(wanted ? `is over the limit of ${maxBytes / 1024 ** 3} GB for one log` : undefined);
      };
      stream.on('data', (bytes: Buffer | string) => {
        try {
          if (!stream.destroyed) consume(bytes as Buffer);
        } catch (error) {
          stream.destroy();
          reject(error);
        }
      });
      stream.on('end', () => resolve(undefined)).on('error', (error: unknown) => resolve(describeFailure(error)));
    });
    return { gzip, problem };
  } finally {
    await handle.close();
  }
}
