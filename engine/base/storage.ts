import { createHash, randomUUID } from 'node:crypto';
import fs from 'node:fs';
import path from 'node:path';
import envPaths from 'env-paths';

/** Where caches and saved verdicts live. Never inside a project. */
export function cacheFolder(): string {
  return path.resolve(process.env.FAULTLINE_CACHE_DIR || envPaths('faultline', { suffix: '' }).cache);
}

export const DIGEST_LENGTH = 24;

/** A short name for content, safe as a file name. */
export function digest(...parts: (string | Uint8Array)[]): string {
  const hash = createHash('sha1');
  for (const part of parts) hash.update(part).update('\0');
  return hash.digest('hex').slice(0, DIGEST_LENGTH);
}

export interface WriteOptions {
  /** Also survives a power cut. */
  durable?: boolean;
  mode?: number;
  /** The file whose owner and permissions the new one takes. */
  like?: fs.Stats;
}

/** Readers see the old content or the new, whatever happens to this process. */
export function writeAtomically(
  file: string,
  content: string | Uint8Array,
  { durable = false, mode, like }: WriteOptions = {},
): void {
  fs.mkdirSync(path.dirname(file), { recursive: true, mode: 0o700 });
  const temporary = `${file}.${randomUUID()}.tmp`;
  try {
    fs.writeFileSync(temporary, content, { flush: durable, mode });
    if (like) {
      fs.chownSync(temporary, like.uid, like.gid);
      fs.chmodSync(temporary, like.mode);
    }
    fs.renameSync(temporary, file);
  } catch (error) {
    fs.rmSync(temporary, { force: true });
    throw error;
  }
}

/** For disposable data: undefined when the file is missing, cut short or altered. */
export function readCacheFile(file: string): Buffer | undefined {
  try {
    const content = fs.readFileSync(file);
    const body = content.subarray(DIGEST_LENGTH + 1);
    return content.toString('latin1', 0, DIGEST_LENGTH) === digest(body) ? body : undefined;
  } catch {
    return undefined;
  }
}

/** For disposable data: false when the disk is full or read-only, which costs speed and nothing else. */
export function writeCacheFile(file: string, body: string | Uint8Array[]): boolean {
  try {
    const bytes = Buffer.concat([
      Buffer.alloc(DIGEST_LENGTH + 1, '\n'),
      ...(typeof body === 'string' ? [Buffer.from(body)] : body),
    ]);
    bytes.write(digest(bytes.subarray(DIGEST_LENGTH + 1)));
    writeAtomically(file, bytes);
    return true;
  } catch {
    return false;
  }
}
