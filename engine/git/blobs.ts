import { decodeText } from '../base/decode';
import { MAX_SOURCE_BYTES } from '../base/limits';
import { tooLarge, type ReadResult } from '../base/read-text';
import type { Git } from './git';

const BYTES_PER_CALL = 32 * 1024 * 1024;
const MISSING = 'is not in this clone, which is partial or damaged';

export interface TreeEntry {
  mode: string;
  id: string;
}

/** The files of a tree by path, less the first `skip` characters. */
export async function listTree(git: Git, args: readonly string[], skip = 0): Promise<Map<string, TreeEntry>> {
  const entries = new Map<string, TreeEntry>();
  for (const row of (await git.read('ls-tree', ['-r', '-z', ...args])).toString().split('\0')) {
    const tab = row.indexOf('\t');
    const [mode = '', , id] = row.slice(0, tab).split(' ');
    if (id) entries.set(row.slice(tab + 1 + skip), { mode, id });
  }
  return entries;
}

/** The files of a commit under the project's folder, or just one of them, by path from that folder. */
export function treeOf(git: Git, commit: string, only?: string): Promise<Map<string, TreeEntry>> {
  const scope = only === undefined ? git.scope : ['--', `:(literal)${git.prefix}${only}`];
  return listTree(git, [commit, ...scope], git.prefix.length);
}

async function sizesOf(git: Git, commit: string, ids: readonly string[]): Promise<Map<string, number>> {
  const input = (list: readonly string[]): string => list.map((id) => `${id}\n`).join('');
  const attempt = await git.attempt('cat-file', ['--batch-check'], { input: input(ids) });
  let output = attempt.stdout;
  if (attempt.failure !== undefined) {
    // In a partial clone, asking for an object that may not be fetched is fatal. This listing marks them instead.
    const listing = await git.read('rev-list', ['--objects', '--missing=print', '--no-walk', commit, '--']);
    const missing = new Set(listing.toString().match(/(?<=^\?)\w+/gm));
    output = await git.read('cat-file', ['--batch-check'], { input: input(ids.filter((id) => !missing.has(id))) });
  }
  return new Map(
    [...output.toString().matchAll(/^(\w+) blob (\d+)$/gm)].map(([, id = '', size]) => [id, Number(size)]),
  );
}

/** The normalised text of files of one commit, by object id, as git stores it: no filter has run. */
export async function readBlobs(git: Git, commit: string, ids: readonly string[]): Promise<Map<string, ReadResult>> {
  const texts = new Map<string, ReadResult>(ids.map((id) => [id, { problem: MISSING }]));
  if (texts.size === 0) return texts;
  const batches: [id: string, size: number][][] = [];
  let room = 0;
  for (const [id, size] of await sizesOf(git, commit, [...texts.keys()])) {
    if (size > MAX_SOURCE_BYTES) {
      texts.set(id, { problem: tooLarge(size) });
      continue;
    }
    if (size >= room) {
      batches.push([]);
      room = BYTES_PER_CALL;
    }
    batches.at(-1)?.push([id, size]);
    room -= size;
  }
  for (const batch of batches) {
    const output = await git.read('cat-file', ['--batch'], { input: batch.map(([id]) => `${id}\n`).join('') });
    let offset = 0;
    for (const [id, size] of batch) {
      const start = output.indexOf('\n', offset) + 1;
      const text = decodeText(output.subarray(start, start + size));
      texts.set(id, text === undefined ? { problem: 'holds binary data, not text' } : { text });
      offset = start + size + 1;
    }
  }
  return texts;
}

/** One file as it stood at a commit. Undefined if it was not there. */
export async function textAt(git: Git, commit: string, file: string): Promise<ReadResult | undefined> {
  const entry = (await treeOf(git, commit, file)).get(file);
  return entry && (await readBlobs(git, commit, [entry.id])).get(entry.id);
}
