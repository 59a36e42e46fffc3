import { DAY_SECONDS, type CommitLog } from './commit-log';
import type { Commit } from './commits';
import { MAX_FILES_PER_COMMIT } from './layout';

const HALF_LIFE_DAYS = 365;

export interface FileHistory {
  /** Counts in which each commit weighs less with age. */
  weightedCommits: number;
  weightedFixes: number;
  /** Plain counts for the 365 days up to `HEAD`. */
  recentCommits: number;
  recentFixes: number;
  /** Days from its last commit to `HEAD`. */
  idleDays: number;
}

/** The commits that edited each file, oldest first, under the file's latest name and its earlier ones. */
export function commitsByFile(log: CommitLog): Map<string, Commit[]> {
  const files = new Map<string, Commit[]>();
  const movedAway = new Set<string>();
  const ignored = new Set(log.ignored);
  const listOf = (file: string): Commit[] => {
    let list = files.get(file);
    if (!list) files.set(file, (list = []));
    return list;
  };
  for (const commit of log.commits.toReversed()) {
    // The old name keeps pointing at the same list: a branch that has not seen the rename still edits it.
    const moves = commit.renamed.map(([from, to]) => ({ to, list: listOf(from) }));
    for (const [from] of commit.renamed) movedAway.add(from);
    for (const { to, list } of moves) {
      files.set(to, list);
      movedAway.delete(to);
    }
    for (const file of commit.added) if (movedAway.delete(file)) files.delete(file);
    const edited = [...commit.added, ...commit.modified, ...commit.renamed.flatMap(([, to, edit]) => (edit ? to : []))];
    if (commit.layoutOnly || ignored.has(commit.id) || edited.length > MAX_FILES_PER_COMMIT) continue;
    for (const file of edited) listOf(file).push(commit);
  }
  return files;
}

export const ageInDays = (time: number, now: number): number => Math.max(0, now - time) / DAY_SECONDS;

export function summarize(commits: readonly Pick<Commit, 'time' | 'fix'>[], now: number): FileHistory {
  const history = { weightedCommits: 0, weightedFixes: 0, recentCommits: 0, recentFixes: 0, idleDays: Infinity };
  for (const { time, fix } of commits) {
    const age = ageInDays(time, now);
    const weight = 0.5 ** (age / HALF_LIFE_DAYS);
    history.weightedCommits += weight;
    if (fix) history.weightedFixes += weight;
    if (age <= 365) history.recentCommits++;
    if (age <= 365 && fix) history.recentFixes++;
    history.idleDays = Math.min(history.idleDays, age);
  }
  return history;
}

/** By path from `prefix`. A file that no commit of the span edited has no entry. */
export function fileHistories(log: CommitLog, prefix: string): Map<string, FileHistory> {
  const histories = new Map<string, FileHistory>();
  for (const [file, commits] of commitsByFile(log)) {
    if (commits.length > 0 && file.startsWith(prefix))
      histories.set(file.slice(prefix.length), summarize(commits, log.now));
  }
  return histories;
}
