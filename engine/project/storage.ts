import { createHash, randomUUID } from 'node:crypto';
import fs from 'node:fs';
import path from 'node:path';
import envPaths from 'env-paths';

/** Where caches and saved verdicts live. Never inside a project. */
export function cacheFolder(): string {
  return path.resolve(process.env.FAULTLINE_CACHE_DIR || envPaths('faultline', { suffix: '' }).cache);
}

/** A short name for content, safe as a file name. */
export function digest(...parts: string[]): string {
  const hash = createHash('sha1');
  for (const part of parts) hash.update(part).update('\0');
  return hash.digest('hex').slice(0, 24);
}

/** Readers see the old content or the new, whatever happens to this process. `durable` also survives a power cut. */
export function writeAtomically(file: string, content: string, { durable = false } = {}): void {
  fs.mkdirSync(path.dirname(file), { recursive: true, mode: 0o700 });
  const temporary = `${file}.${randomUUID()}.tmp`;
  try {
    fs.writeFileSync(temporary, content, { flush: durable });
    fs.renameSync(temporary, file);
  } catch (error) {
    fs.rmSync(temporary, { force: true });
    throw error;
  }
}

/** For disposable data: undefined when the file is missing, cut short or altered. */
export function readCacheFile(file: string): string | undefined {
  try {
    const content = fs.readFileSync(file, 'utf8');
    const split = content.indexOf('\n');
    const body = content.slice(split + 1);
    return content.slice(0, split) === digest(body) ? body : undefined;
  } catch {
    return undefined;
  }
}

/** For disposable data: false when the disk is full or read-only, which costs speed and nothing else. */
export function writeCacheFile(file: string, body: string): boolean {
  try {
    writeAtomically(file, `${digest(body)}\n${body}`);
    return true;
  } catch {
    return false;
  }
}
