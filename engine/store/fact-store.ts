import path from 'node:path';
import { DIGEST_LENGTH, readCacheFile, writeCacheFile } from '../base/storage';
import type { Layer } from './layer';
import type { PackedLayer } from './parse-job';

/** Content keys start with hex digits; this many of their 256 two-digit values share a shard. */
const PREFIXES_PER_SHARD = 8;

type Shard = Map<string, PackedLayer>;

/** A row is a key, a mark, the facts or the cause of their failure, and a line end. JSON has none of its own. */
const MARKS = { facts: '\t', failure: '!' };
const LINE_END = Buffer.from('\n');

/** Facts on disk by content key: a few files a layer, read on first use and rewritten only when they gain something. */
export class FactStore {
  private readonly loaded = new Map<string, Shard>();
  private readonly added = new Map<string, Shard>();

  constructor(private readonly folder: string) {}

  get(layer: Layer, key: string): PackedLayer | undefined {
    const file = this.shardFile(layer, key);
    const unsaved = this.added.get(file)?.get(key);
    if (unsaved !== undefined) return unsaved;
    let shard = this.loaded.get(file);
    if (!shard) this.loaded.set(file, (shard = readShard(file)));
    return shard.get(key);
  }

  set(layer: Layer, key: string, facts: PackedLayer): void {
    const file = this.shardFile(layer, key);
    this.added.set(file, (this.added.get(file) ?? new Map<string, PackedLayer>()).set(key, facts));
  }

  /** Merges with what other processes have written since, drops content that is gone, and frees the memory. */
  save(liveKeys: () => ReadonlySet<string>): void {
    const live = this.added.size > 0 ? liveKeys() : new Set();
    for (const [file, added] of this.added) {
      const rows = [...new Map([...readShard(file), ...added])].filter(([key]) => live.has(key));
      writeCacheFile(
        file,
        rows.flatMap(([key, facts]) => rowOf(key, facts)),
      );
    }
    this.added.clear();
    this.loaded.clear();
  }

  private shardFile(layer: Layer, key: string): string {
    return `${this.folder}${path.sep}${layer}-${Math.floor(parseInt(key.slice(0, 2), 16) / PREFIXES_PER_SHARD)}`;
  }
}

function rowOf(key: string, facts: PackedLayer): Uint8Array[] {
  return typeof facts === 'string'
    ? [Buffer.from(key + MARKS.failure + JSON.stringify(facts)), LINE_END]
    : [Buffer.from(key + MARKS.facts), facts, LINE_END];
}

function readShard(file: string): Shard {
  const shard: Shard = new Map();
  const bytes = readCacheFile(file) ?? Buffer.alloc(0);
  for (let start = 0, end = bytes.indexOf(LINE_END); end >= 0; start = end + 1, end = bytes.indexOf(LINE_END, start)) {
    const head = bytes.toString('latin1', start, start + DIGEST_LENGTH + 1);
    const rest = bytes.subarray(start + head.length, end);
    shard.set(head.slice(0, -1), head.endsWith(MARKS.failure) ? (JSON.parse(rest.toString()) as string) : rest);
  }
  return shard;
}
