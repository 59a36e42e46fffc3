import fs from 'node:fs';
import path from 'node:path';
import { BUILD_ID } from '../base/build';
import { cacheFolder, digest } from '../base/storage';

const KEEP_MS = 30 * 24 * 60 * 60 * 1000;

const indexFolder = (): string => path.join(cacheFolder(), 'index');

/** Two builds that share a project, such as an editor and an older command line, each keep their own cache. */
export function projectCacheFolder(root: string): string {
  return path.join(indexFolder(), `${digest(root)}-${BUILD_ID}`);
}

/** Removes caches that nothing has written to for a month. Saved verdicts live elsewhere. */
export function removeOldCaches(): void {
  try {
    for (const name of fs.readdirSync(indexFolder())) {
      const folder = path.join(indexFolder(), name);
      if (Date.now() - fs.statSync(folder).mtimeMs > KEEP_MS) fs.rmSync(folder, { recursive: true, force: true });
    }
  } catch {
    // There is no cache yet, or another process is at the same job.
  }
}
