import path from 'node:path';
import { readCacheFile, writeCacheFile } from '../project/storage';
import type { Layer } from './layers';

/** Content keys start with hex digits; this many of their 256 two-digit values share a shard. */
const PREFIXES_PER_SHARD = 8;

type Shard = Map<string, string>;

/** Facts on disk by content key: a few files a layer, read on first use and rewritten only when they gain something. */
export class FactStore {
  private readonly loaded = new Map<string, Shard>();
  private readonly added = new Map<string, Shard>();

  constructor(private readonly folder: string) {}

  get(layer: Layer, key: string): string | undefined {
    const file = this.shardFile(layer, key);
    const unsaved = this.added.get(file)?.get(key);
    if (unsaved !== undefined) return unsaved;
    let shard = this.loaded.get(file);
    if (!shard) this.loaded.set(file, (shard = readShard(file)));
    return shard.get(key);
  }

  set(layer: Layer, key: string, facts: string): void {
    const file = this.shardFile(layer, key);
    this.added.set(file, (this.added.get(file) ?? new Map<string, string>()).set(key, facts));
  }

  /** Merges with what other processes have written since, drops content that is gone, and frees the memory. */
  save(liveKeys: () => ReadonlySet<string>): void {
    const live = this.added.size > 0 ? liveKeys() : new Set();
    for (const [file, added] of this.added) {
      const rows = [...new Map([...readShard(file), ...added])].filter(([key]) => live.has(key));
      writeCacheFile(file, rows.map(([key, facts]) => `${key}\t${facts}`).join('\n'));
    }
    this.added.clear();
    this.loaded.clear();
  }

  private shardFile(layer: Layer, key: string): string {
    return `${this.folder}${path.sep}${layer}-${Math.floor(parseInt(key.slice(0, 2), 16) / PREFIXES_PER_SHARD)}`;
  }
}

function readShard(file: string): Shard {
  const rows = readCacheFile(file)?.split('\n') ?? [];
  return new Map(rows.map((row) => [row.slice(0, row.indexOf('\t')), row.slice(row.indexOf('\t') + 1)]));
}
