import fs from 'node:fs';
import path from 'node:path';
import { readText } from '../base/read-text';
import { dialectOf } from './dialect';

const MAX_INDEX_BYTES = 256 * 1024 * 1024;
const STAT_BYTES = 40;
const EXTENDED_FLAG = 0x4000;

/** The paths in git's index file, versions 2 to 4. Stops where the file stops making sense. */
export function* indexPaths(index: Buffer, hashBytes = 20): Generator<string> {
  if (index.length < 12 || index.toString('latin1', 0, 4) !== 'DIRC') return;
  const compressed = index.readUInt32BE(4) === 4;
  let previous = '';
  for (let left = index.readUInt32BE(8), entry = 12; left > 0; left--) {
    const flags = entry + STAT_BYTES + hashBytes;
    if (flags + 2 > index.length) return;
    let start = flags + (index.readUInt16BE(flags) & EXTENDED_FLAG ? 4 : 2);
    let kept = '';
    if (compressed) {
      // Version 4 says how many bytes to drop from the previous path, as a base-128 number with an offset.
      let byte = index[start++] ?? 0;
      let dropped = byte & 127;
      while (byte & 128) dropped = (dropped + 1) * 128 + ((byte = index[start++] ?? 0) & 127);
      kept = previous.slice(0, Math.max(0, previous.length - dropped));
    }
    const end = index.indexOf(0, start);
    if (end < 0 || kept.length + end - start > 4096) return;
    previous = kept + index.toString('latin1', start, end);
    yield /[\x80-\xff]/.test(previous) ? Buffer.from(previous, 'latin1').toString() : previous;
    entry = compressed ? end + 1 : entry + ((end - entry + 8) & ~7);
  }
}

/** The source files that git tracks, and every folder above one, relative to the work tree. */
export function trackedSource(gitFolder: string): Set<string> {
  const tracked = new Set<string>();
  const file = path.join(gitFolder, 'index');
  try {
    const stats = fs.statSync(file);
    if (!stats.isFile() || stats.size > MAX_INDEX_BYTES) return tracked;
    const sha256 = /objectformat\s*=\s*sha256/i.test(readText(path.join(gitFolder, 'config')).text ?? '');
    for (const name of indexPaths(fs.readFileSync(file), sha256 ? 32 : 20)) {
      if (!dialectOf(name)) continue;
      for (let part = name; part && !tracked.has(part); part = part.slice(0, Math.max(0, part.lastIndexOf('/'))))
        tracked.add(part);
    }
  } catch {
    // With no index, nothing is known to be tracked and the ignore files decide alone.
  }
  return tracked;
}
