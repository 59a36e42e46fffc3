import fs from 'node:fs';
import path from 'node:path';
import { dialectOf } from './dialect';
import { readGitConfig } from './git-config';

const MAX_INDEX_BYTES = 256 * 1024 * 1024;
const STAT_BYTES = 40;
const EXTENDED_FLAG = 0x4000;

export interface IndexEntry {
  /** From the top of the work tree. In a sparse index, one that ends in `/` stands for a whole tree. */
  path: string;
  /** Its stats, object id and flags, which `detailsOf` decodes. */
  record: Buffer;
  hashBytes: number;
}

export interface IndexDetails {
  mode: string;
  id: string;
  /** Left out of a sparse checkout. */
  absent: boolean;
  conflicted: boolean;
  stats?: { size: bigint; changedNs: bigint; modifiedNs: bigint };
}

export function detailsOf({ record, hashBytes }: IndexEntry): IndexDetails {
  const flags = STAT_BYTES + hashBytes;
  const field = (at: number): bigint => BigInt(record.readUInt32BE(at));
  const time = (at: number): bigint => field(at) * 1_000_000_000n + field(at + 4);
  return {
    mode: field(24).toString(8),
    id: record.toString('hex', STAT_BYTES, flags),
    absent: ((record[flags + 2] ?? 0) & 0x40) !== 0,
    conflicted: (record.readUInt16BE(flags) & 0x3000) !== 0,
    stats: { size: field(36), changedNs: time(0), modifiedNs: time(8) },
  };
}

/** An index file of version 2 to 4: its entries, and the extensions after them. Stops where it stops making sense. */
export function parseIndex(index: Buffer, hashBytes = 20): { entries: IndexEntry[]; extensions: Buffer } {
  const entries: IndexEntry[] = [];
  const isIndex = index.length >= 12 && index.toString('latin1', 0, 4) === 'DIRC';
  const compressed = isIndex && index.readUInt32BE(4) === 4;
  let [previous, entry] = ['', 12];
  for (let left = isIndex ? index.readUInt32BE(8) : 0; left > 0; left--) {
    const flags = entry + STAT_BYTES + hashBytes;
    if (flags + 2 > index.length) break;
    let start = flags + (index.readUInt16BE(flags) & EXTENDED_FLAG ? 4 : 2);
    const record = index.subarray(entry, start);
    let kept = '';
    if (compressed) {
      // Version 4 says how many bytes to drop from the previous path, as a base-128 number with an offset.
      let byte = index[start++] ?? 0;
      let dropped = byte & 127;
      while (byte & 128) dropped = (dropped + 1) * 128 + ((byte = index[start++] ?? 0) & 127);
      kept = previous.slice(0, Math.max(0, previous.length - dropped));
    }
    const end = index.indexOf(0, start);
    if (end < 0 || kept.length + end - start > 4096) break;
    previous = kept + index.toString('latin1', start, end);
    const name = /[\x80-\xff]/.test(previous) ? Buffer.from(previous, 'latin1').toString() : previous;
    entries.push({ path: name, record, hashBytes });
    entry = compressed ? end + 1 : entry + ((end - entry + 8) & ~7);
  }
  return { entries, extensions: index.subarray(entry) };
}

/** The first `count` bits of an EWAH bitmap, in which a marker word gives a run of equal words and a number of literal ones. */
function bitsOf(bitmap: Buffer, count: number): boolean[] {
  const bits: boolean[] = [];
  for (let at = 8, literals = 0; at < 8 + bitmap.readUInt32BE(4) * 8 && bits.length < count; at += 8) {
    const word = bitmap.readBigUInt64BE(at);
    const isLiteral = literals-- > 0;
    if (!isLiteral) literals = Number(word >> 33n);
    const length = isLiteral ? 64 : Math.min(count, Number((word >> 1n) & 0xffffffffn) * 64);
    for (let bit = 0; bit < length; bit++) bits.push(((isLiteral ? word >> BigInt(bit) : word) & 1n) === 1n);
  }
  return bits;
}

/** What git tracks, read without running it. Empty if there is no index; throws if it cannot be read. */
export function readIndex(gitFolder: string): IndexEntry[] {
  const hashBytes = readGitConfig(gitFolder).get('extensions.objectformat') === 'sha256' ? 32 : 20;
  const read = (name: string): ReturnType<typeof parseIndex> => {
    const file = path.join(gitFolder, name);
    const stats = fs.statSync(file, { throwIfNoEntry: false });
    if (stats && (!stats.isFile() || stats.size > MAX_INDEX_BYTES)) throw new Error(`${name} is too large, or no file`);
    return parseIndex(stats ? fs.readFileSync(file) : Buffer.alloc(0), hashBytes);
  };
  const { entries, extensions } = read('index');
  let link = extensions;
  while (link.length > hashBytes && link.toString('latin1', 0, 4) !== 'link')
    link = link.subarray(8 + link.readUInt32BE(4));
  if (link.length <= hashBytes || link.readUInt32BE(4) === hashBytes) return entries;
  // A split index lists changes to a shared one: which entries are deleted, which replaced by its first ones, and new ones.
  const shared = read(`sharedindex.${link.toString('hex', 8, 8 + hashBytes)}`).entries;
  const bitmaps = link.subarray(8 + hashBytes);
  const deleted = bitsOf(bitmaps, shared.length);
  const replaced = bitsOf(bitmaps.subarray(12 + bitmaps.readUInt32BE(4) * 8), shared.length);
  let used = 0;
  const merged = shared.map((entry, i) => (replaced[i] ? { ...entry, ...entries[used++], path: entry.path } : entry));
  return [...merged.filter((_, i) => !deleted[i]), ...entries.slice(used)];
}

/** The source files that git tracks, and every folder above one, relative to the work tree. */
export function trackedSource(gitFolder: string): Set<string> {
  const tracked = new Set<string>();
  try {
    for (const { path: name } of readIndex(gitFolder)) {
      if (!dialectOf(name)) continue;
      for (let part = name; part && !tracked.has(part); part = part.slice(0, Math.max(0, part.lastIndexOf('/'))))
        tracked.add(part);
    }
  } catch {
    // With no index, nothing is known to be tracked and the ignore files decide alone.
  }
  return tracked;
}
