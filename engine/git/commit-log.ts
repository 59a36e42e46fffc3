import path from 'node:path';
import { plural } from '../base/plural';
import { readText } from '../base/read-text';
import { stampAt } from '../base/stamp';
import { readCacheFile, writeCacheFile } from '../base/storage';
import type { Task } from '../base/task';
import { readCommits, type Commit } from './commits';
import { GitError, type Git } from './git';
import { markLayoutCommits } from './layout';
import { commitOf, isShallow, OBJECT_ID } from './refs';

export const DAY_SECONDS = 24 * 60 * 60;
export const SPAN_DAYS = 4 * 365;
const MAX_COMMITS = 30_000;

/** Commits of other branches stay in the cache up to this number, so that switching back costs nothing. */
const MAX_SPARE_COMMITS = 2000;

export interface CommitLog {
  head: string;
  /** The date of `HEAD` in seconds. Ages count from it, so that one commit always gives one ranking. */
  now: number;
  /** Newest first, without merges. */
  commits: Commit[];
  /** The ids of those that the project calls noise. */
  ignored: string[];
  /** Why this is less than the whole span, in words. */
  gaps: string[];
}

interface Saved {
  log: CommitLog;
  spare: Commit[];
  /** The stamp of the file that bounds a shallow clone. */
  shallow: string;
  /** Where objects were missing, the stamp of the folder in which they would arrive. */
  packs?: string;
}

/** Keeps the commits behind `HEAD` by their ids, in memory and in one cache file, and reads only those it lacks. */
export class CommitStore {
  private saved?: Saved;
  private queue: Promise<unknown> = Promise.resolve();

  constructor(private readonly cacheFile: string) {}

  /** The same object for as long as `HEAD` and the ignored commits stay. Calls take turns, so that the second finds the work done. */
  log(git: Git, task: Task = {}): Promise<CommitLog> {
    const result = this.queue.then(() => this.refresh(git, task));
    this.queue = result.catch(() => undefined);
    return result;
  }

  private async refresh(git: Git, task: Task): Promise<CommitLog> {
    const head = await commitOf(git, 'HEAD');
    if (!head) throw new GitError('The repository has no commits yet.');
    const saved = (this.saved ??=
      (JSON.parse(readCacheFile(this.cacheFile)?.toString() ?? 'null') as Saved | null) ?? undefined);
    const shallow = stampAt(git.sharedFile('shallow'));
    const packs = stampAt(git.sharedFile('objects/pack'));
    const mayHaveArrived = saved?.packs !== undefined && saved.packs !== packs;
    const ignored = ignoredRevisions(git);
    const isCurrent = saved?.log.head === head && saved.log.ignored.join() === ignored.join();
    if (isCurrent && saved.shallow === shallow && !mayHaveArrived) return saved.log;

    const usable = [...(saved?.log.commits ?? []), ...(saved?.spare ?? [])].filter(
      ({ guessed }) => !(guessed && mayHaveArrived),
    );
    const known = new Map(usable.map((commit) => [commit.id, commit]));
    const { now, ids, broken } = await listCommits(git, head);
    const unknown = ids.filter((id) => !known.has(id));
    const read = await readCommits(git, unknown, task);
    await markLayoutCommits(git, read, task);
    for (const { blobs: _, ...commit } of read) known.set(commit.id, commit);
    const commits = ids.flatMap((id) => known.get(id) ?? []);
    const unread = ids.length - commits.length;
    const guessed = commits.some((commit) => commit.guessed);
    const gaps = [
      shallow !== '' &&
        `The clone is shallow, so history holds only ${plural(ids.length, 'commit')}; git fetch --unshallow gets the rest.`,
      ids.length === MAX_COMMITS && `History stops at the limit of ${plural(MAX_COMMITS, 'commit')}.`,
      broken && `History stops after ${plural(ids.length, 'commit')}: git could not read an older one.`,
      unread > 0 && `${plural(unread, 'commit')} could not be read: the clone lacks their objects.`,
      guessed && 'The clone lacks some old file contents, so some renames were followed by file name alone.',
    ].filter((gap) => gap !== false);

    for (const id of ids) known.delete(id);
    const log = { head, now, commits, ignored, gaps };
    const spare = [...known.values()].slice(0, MAX_SPARE_COMMITS);
    this.saved = { log, spare, shallow, packs: broken || unread > 0 || guessed ? packs : undefined };
    writeCacheFile(this.cacheFile, JSON.stringify(this.saved));
    return log;
  }
}

/** The commits that `.git-blame-ignore-revs` lists, by their whole ids as git requires. */
export function ignoredRevisions(git: Git): string[] {
  const { text = '' } = readText(path.join(git.root, '.git-blame-ignore-revs'));
  return text.toLowerCase().match(/(?<=^[ \t]*)[0-9a-f]{40,64}\b/gm) ?? [];
}

export async function dateOf(git: Git, commit: string): Promise<number> {
  const object = (await git.read('cat-file', ['commit', commit])).toString();
  return Number(/^committer .* (\d+) \S+$/m.exec(object)?.[1] ?? 0);
}

async function listCommits(git: Git, head: string): Promise<{ now: number; ids: string[]; broken: boolean }> {
  const now = await dateOf(git, head);
  const since = Math.max(0, now - SPAN_DAYS * DAY_SECONDS);
  // The oldest commit of a shallow clone seems to add every file, which says nothing about any of them.
  const parents = ['--no-merges', `--min-parents=${isShallow(git) ? 1 : 0}`];
  const limits = [`--max-age=${since}`, `--max-count=${MAX_COMMITS}`];
  const { stdout, failure } = await git.attempt('rev-list', [...parents, ...limits, head, '--']);
  const lines = stdout.toString().split('\n');
  return { now, ids: lines.filter((id) => OBJECT_ID.test(id)), broken: failure !== undefined };
}
