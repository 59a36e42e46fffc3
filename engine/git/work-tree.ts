import { createHash } from 'node:crypto';
import fs from 'node:fs';
import path from 'node:path';
import { messageOf } from '../base/errors';
import { readGitConfig } from '../project/git-config';
import { detailsOf, readIndex, type IndexDetails } from '../project/git-index';
import { listTree, treeOf, type TreeEntry } from './blobs';
import { GitError, type Git } from './git';

// Git would run the repository's filters to compare a file's content, so it gives the lists and the comparing is done here.

const SUBMODULE = '160000';
const MAX_HASHED_BYTES = 64 * 1024 * 1024;

export interface PathChange {
  /** From the project's folder. */
  file: string;
  /** What stood there at the base. */
  before?: TreeEntry;
  exists: boolean;
  conflicted: boolean;
}

async function indexOf(git: Git): Promise<Map<string, IndexDetails>> {
  const entries = new Map<string, IndexDetails>();
  const add = (file: string, details: IndexDetails): unknown =>
    file.startsWith(git.prefix) && entries.set(file.slice(git.prefix.length), details);
  try {
    for (const entry of readIndex(git.gitFolder)) {
      const details = detailsOf(entry);
      if (!entry.path.endsWith('/')) add(entry.path, details);
      else
        for (const [file, inner] of await listTree(git, [details.id]))
          add(entry.path + file, { ...inner, absent: true, conflicted: false });
    }
  } catch (error) {
    git.signal?.throwIfAborted();
    throw error instanceof GitError ? error : git.error(`its index cannot be read (${messageOf(error)})`);
  }
  return entries;
}

function statsOf(file: string): fs.BigIntStats | undefined {
  try {
    return fs.lstatSync(file, { bigint: true, throwIfNoEntry: false });
  } catch {
    return undefined;
  }
}

/** Some builds of git keep whole seconds only. */
const sameTime = (indexed: bigint, actual: bigint): boolean =>
  indexed === actual || indexed === actual - (actual % 1_000_000_000n);

/** Git's own rule: the stats decide, unless the file is as young as the index and could have changed within one tick. */
function isAsIndexed(
  { stats: entry, conflicted }: IndexDetails,
  stats: fs.BigIntStats,
  indexTimeNs: bigint,
  byCtime: boolean,
): boolean {
  if (!entry || conflicted) return false;
  const settled = stats.mtimeNs / 1_000_000_000n < indexTimeNs / 1_000_000_000n;
  const sameTimes = sameTime(entry.modifiedNs, stats.mtimeNs) && (!byCtime || sameTime(entry.changedNs, stats.ctimeNs));
  return settled && sameTimes && entry.size === stats.size;
}

/** Whether a file holds this object, as it is or with the line ends that git would store. */
function holds(file: string, stats: fs.BigIntStats, id: string): boolean {
  const matches = (bytes: Buffer): boolean =>
    createHash(id.length === 64 ? 'sha256' : 'sha1')
      .update(`blob ${bytes.length}\0`)
      .update(bytes)
      .digest('hex') === id;
  try {
    if (stats.isSymbolicLink()) return matches(fs.readlinkSync(file, 'buffer'));
    if (!stats.isFile() || stats.size > MAX_HASHED_BYTES) return false;
    const bytes = fs.readFileSync(file);
    if (matches(bytes)) return true;
    return bytes.includes('\r\n') && matches(Buffer.from(bytes.toString('latin1').replaceAll('\r\n', '\n'), 'latin1'));
  } catch {
    return false;
  }
}

/** Every path of the project that differs from a commit, untracked files included. Nothing is written, not even the index. */
export async function changedPaths(git: Git, commit: string | undefined): Promise<PathChange[]> {
  const [base, index, others] = await Promise.all([
    commit === undefined ? new Map<string, TreeEntry>() : treeOf(git, commit),
    indexOf(git),
    git.read('ls-files', ['-z', '--others', '--exclude-standard', ...git.scope]),
  ]);
  const untracked = others
    .toString()
    .split('\0')
    .map((file) => file.slice(git.prefix.length))
    .filter(Boolean);
  const indexTimeNs = statsOf(git.ownFile('index'))?.mtimeNs ?? 0n;
  // Git for Windows keeps a file's time of creation where Node reports its last change.
  const byCtime =
    process.platform !== 'win32' &&
    !/^(?:false|no|off|0|)$/i.test(readGitConfig(git.gitFolder).get('core.trustctime') ?? 'true');
  const changes: PathChange[] = [];
  for (const file of new Set([...base.keys(), ...index.keys(), ...untracked])) {
    const before = base.get(file);
    const entry = index.get(file);
    const absolute = path.join(git.root, git.prefix, file);
    const stats = statsOf(absolute);
    // A name that is not UTF-8 cannot be spelled here, so the index has to speak for the file.
    const byIndex = entry && (entry.mode === SUBMODULE || (!stats && (entry.absent || file.includes('\ufffd'))));
    const exists = byIndex === true || (stats !== undefined && (!stats.isDirectory() || file.endsWith('/')));
    const same =
      byIndex || (entry && stats && isAsIndexed(entry, stats, indexTimeNs, byCtime))
        ? entry.id === before?.id
        : before && stats && exists
          ? holds(absolute, stats, before.id)
          : !before && !exists;
    const conflicted = entry?.conflicted ?? false;
    if (!same || conflicted) changes.push({ file, before, exists, conflicted });
  }
  return changes;
}
