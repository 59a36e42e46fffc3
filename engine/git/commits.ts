import path from 'node:path';
import type { Task } from '../base/task';
import { dialectOf, SOURCE_EXTENSIONS } from '../project/dialect';
import { isFixSubject } from './fix-subject';
import type { Git } from './git';

/** What one commit did to source files. It depends on the commit's id alone. Paths start at the repository's top. */
export interface Commit {
  id: string;
  /** When it was committed, in seconds. */
  time: number;
  fix: boolean;
  added: string[];
  modified: string[];
  renamed: [from: string, to: string, edited: boolean][];
  /** Read without file contents, so that its renames are a guess. */
  guessed?: true;
  /** It only reformatted its source files. */
  layoutOnly?: true;
}

/** As it comes from git. The cache has no room for the object ids of each modified file, before and after. */
export type ReadCommit = Commit & { blobs: string[][] };

const COMMITS_PER_CALL = 5000;
const MAX_FAILURES = 12;
const HEADER = /^\n?@([0-9a-f]+) (\d*) ?([^]*)$/;

const FLAGS = [
  '--stdin',
  '-r',
  '-z',
  '--root',
  '--always',
  '--raw',
  '--no-abbrev',
  '--no-textconv',
  '--no-ext-diff',
  '-l1000',
];

/**
 * Telling an edited rename takes the contents of both files. Each failure moves on to a way that needs fewer: those of
 * source files alone (which costs git twice the time), then none.
 */
const RENAME_MODES = [['-M'], ['-M', '--', ...SOURCE_EXTENSIONS.map((extension) => `*${extension}`)], ['-M100%']];

/** Without contents, a file that left one folder as its namesake arrived in another is taken to have moved. */
function guessRenames(commit: Commit, deleted: readonly string[]): void {
  const byName = (files: readonly string[]): Map<string, string | undefined> => {
    const only = new Map<string, string | undefined>();
    for (const file of files) {
      const { name } = path.posix.parse(file);
      only.set(name, only.has(name) ? undefined : file);
    }
    return only;
  };
  const left = byName(deleted);
  const moved = new Set<string>();
  for (const [name, to] of byName(commit.added)) {
    const from = left.get(name);
    if (from === undefined || to === undefined) continue;
    commit.renamed.push([from, to, true]);
    moved.add(to);
  }
  commit.added = commit.added.filter((file) => !moved.has(file));
  if (deleted.length > 0 && commit.added.length + moved.size > 0) commit.guessed = true;
}

/** Parses `diff-tree -z --raw`. Paths are taken by position, so no file name can pass for anything else. */
export function parseCommits(output: string, withoutContents = false): ReadCommit[] {
  const fields = output.split('\0');
  const entries: { commit: ReadCommit; deleted: string[] }[] = [];
  for (let i = 0; i < fields.length - 1;) {
    const field = fields[i++] ?? '';
    const [, id, time, subject = ''] = HEADER.exec(field) ?? [];
    if (id !== undefined) {
      const commit = { id, time: Number(time), fix: isFixSubject(subject), added: [], modified: [], renamed: [] };
      entries.push({ commit: { ...commit, blobs: [] }, deleted: [] });
      continue;
    }
    const [, , before = '', after = '', status = ''] = field.trim().split(' ');
    const file = fields[i++] ?? '';
    const to = status.startsWith('R') ? (fields[i++] ?? '') : undefined;
    const entry = entries.at(-1);
    if (!entry || !dialectOf(to ?? file)) continue;
    if (to !== undefined) entry.commit.renamed.push([file, to, status !== 'R100']);
    else if (status === 'D' || status === 'A') (status === 'D' ? entry.deleted : entry.commit.added).push(file);
    else {
      entry.commit.modified.push(file);
      entry.commit.blobs.push([before, after]);
    }
  }
  if (withoutContents) for (const { commit, deleted } of entries) guessRenames(commit, deleted);
  return entries.map(({ commit }) => commit);
}

/** Reads these commits, as far as the clone has their objects. Those it cannot read are missing from the result. */
export async function readCommits(git: Git, ids: readonly string[], task: Task): Promise<ReadCommit[]> {
  const commits: ReadCommit[] = [];
  let failures = 0;
  for (let next = 0; next < ids.length && failures < MAX_FAILURES;) {
    task.onProgress?.({ message: 'Reading git history', done: next, total: ids.length });
    const batch = ids.slice(next, next + COMMITS_PER_CALL);
    const withoutContents = failures >= RENAME_MODES.length - 1;
    const mode = RENAME_MODES[Math.min(failures, RENAME_MODES.length - 1)] ?? [];
    const { stdout, failure, status } = await git.attempt('diff-tree', [...FLAGS, '--format=@%H %ct %s', ...mode], {
      input: `${batch.join('\n')}\n`,
    });
    const read = parseCommits(stdout.toString(), withoutContents);
    // A git that gives up does so between commits. One that was ended may stop anywhere.
    if (status === undefined) read.pop();
    commits.push(...read);
    if (failure === undefined) next += batch.length;
    else {
      // A commit that fails without contents lacks a tree, and is passed over.
      next += batch.indexOf(read.at(-1)?.id ?? '') + 1 + (withoutContents ? 1 : 0);
      failures += status === undefined && withoutContents ? MAX_FAILURES : 1;
    }
  }
  return commits;
}
