import path from 'node:path';
import { DIGEST_LENGTH, readCacheFile, writeCacheFile } from '../base/storage';
import type { Layer } from './layer';
import type { PackedLayer } from './parse-job';

/** Content keys start with hex digits; this many of their 256 two-digit values share a shard. */
const PREFIXES_PER_SHARD = 8;

type Shard = Map<string, PackedLayer>;

/** A row is a key, a mark, a length in four bytes, and the facts or the cause of their failure. */
const MARKS = { facts: '\t', failure: '!' };
const HEAD_BYTES = DIGEST_LENGTH + 5;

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
  const [mark, body] = typeof facts === 'string' ? [MARKS.failure, Buffer.from(facts)] : [MARKS.facts, facts];
  const head = Buffer.alloc(HEAD_BYTES, key + mark);
  head.writeUInt32LE(body.length, DIGEST_LENGTH + 1);
  return [head, body];
}

function readShard(file: string): Shard {
  const shard: Shard = new Map();
  const bytes = readCacheFile(file) ?? Buffer.alloc(0);
  for (let start = 0; start < bytes.length;) {
    const head = bytes.toString('latin1', start, start + DIGEST_LENGTH + 1);
    const end = start + HEAD_BYTES + bytes.readUInt32LE(start + head.length);
    const body = bytes.subarray(start + HEAD_BYTES, end);
    shard.set(head.slice(0, -1), head.endsWith(MARKS.failure) ? body.toString() : body);
    start = end;
  }
  return shard;
}
