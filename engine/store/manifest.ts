import { readCacheFile, writeCacheFile } from '../base/storage';
import type { Content, IndexedFile } from './indexed-file';

export type Manifest = Map<string, { stamp: string; content: Content }>;

/** Stamps and summaries of a project's files: all that a cached scan reads. */
export function readManifest(file: string): Manifest {
  const rows = JSON.parse(readCacheFile(file)?.toString() ?? '[]') as [string, string, Content][];
  return new Map(rows.map(([path, stamp, content]) => [path, { stamp, content }]));
}

export function writeManifest(file: string, files: Iterable<IndexedFile>): void {
  const rows = [...files].flatMap(({ path, stamp, doubtful, content }) =>
    content ? [[path, doubtful ? '' : stamp, content]] : [],
  );
  writeCacheFile(file, JSON.stringify(rows));
}
