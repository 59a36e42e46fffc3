import fs from 'node:fs';
import path from 'node:path';
import { comparePaths } from '../../base/paths';
import { digest } from '../../base/storage';
import { explainTo, type Task } from '../../base/task';
import { blame, type BlamedCommit } from '../../git/blame';
import { textAt } from '../../git/blobs';
import { CommitStore, dateOf, ignoredRevisions } from '../../git/commit-log';
import { fileHistories, summarize, type FileHistory } from '../../git/file-history';
import { Git, GitError } from '../../git/git';
import { diffTexts, oldLineNumbers } from '../../git/line-diff';
import { commitOf, isShallow } from '../../git/refs';
import type { IndexedFile } from '../../store/indexed-file';
import { perObject } from '../../store/memo';
import type { Snapshot } from '../../store/snapshot';
import type { Workspace } from '../../store/workspace';
import { describeHistory, priorityFromStructure, priorityWithHistory } from './priority';
import type { RankedFile } from './ranking';
import { shownAs } from './signals';

export interface PrioritizedFile extends RankedFile {
  priority: number;
  /** "9 commits and 4 fixes in the last year". Undefined where the project has no history. */
  history?: string;
  past?: FileHistory;
}

export interface Priorities {
  /** By priority, then path. */
  ranked: PrioritizedFile[];
  /** How many commits were read. With none, the priority comes from structure alone and a warning says why. */
  commits: number;
  warnings: string[];
}

export interface FunctionHistory {
  name: string;
  line: number;
  /** Of the last year, counting only commits of which a line survives in the function. */
  commits: number;
  fixes: number;
  /** The same in words. */
  history: string;
}

/** Submodules beyond this number are ranked without their history, since each costs several runs of git. */
const MAX_NESTED_REPOSITORIES = 16;

const commitStores = (): Map<string, CommitStore> => new Map();
const historiesOf = perObject(fileHistories);

/** Git for one request about a project. Throws a `GitError` that says why there is none. */
export function gitFor(workspace: Workspace, root: string, task: Task, nested?: string): Git {
  if (!workspace.trusted) throw new GitError('git does not run in an untrusted workspace. Trust the folder to use it.');
  return Git.open(root, task.signal, nested);
}

/** The folder of the submodule or nested clone that holds a file, ending in `/`; empty for the project's own repository. */
export function repositoryFinder({ root }: Snapshot): (file: string) => string {
  const known = new Map([['.', '']]);
  const find = (file: string): string => {
    const folder = path.posix.dirname(file);
    const found = known.get(folder) ?? (fs.existsSync(path.join(root, folder, '.git')) ? `${folder}/` : find(folder));
    known.set(folder, found);
    return found;
  };
  return find;
}

interface RepositoryHistory {
  files: ReadonlyMap<string, FileHistory>;
  commits: number;
  gaps: string[];
}

async function historyIn(
  workspace: Workspace,
  snapshot: Snapshot,
  folder: string,
  task: Task,
): Promise<RepositoryHistory> {
  const { memo, cacheFolder } = snapshot.project;
  const stores = memo.get(commitStores);
  const store = stores.get(folder) ?? new CommitStore(path.join(cacheFolder, `${digest(folder)}.history`));
  stores.set(folder, store);
  try {
    const git = gitFor(workspace, snapshot.root, task, folder);
    const log = await store.log(git, task);
    return { files: historiesOf(log, git.prefix), commits: log.commits.length, gaps: log.gaps };
  } catch (error) {
    if (error instanceof GitError) return { files: new Map(), commits: 0, gaps: [explainTo(task, error.problem)] };
    throw error;
  }
}

/** Adds git history to the rows of `survey`. It never fails for want of history. */
export async function prioritize(
  workspace: Workspace,
  snapshot: Snapshot,
  rows: readonly RankedFile[],
  task: Task = {},
): Promise<Priorities> {
  const repositoryOf = repositoryFinder(snapshot);
  const folders = [...new Set(rows.map(({ file }) => repositoryOf(file.path)))].sort(comparePaths);
  const histories = new Map<string, RepositoryHistory>();
  for (const folder of folders.slice(0, workspace.trusted ? MAX_NESTED_REPOSITORIES + 1 : 1))
    histories.set(folder, await historyIn(workspace, snapshot, folder, task));
  const gaps = [...histories].flatMap(([folder, own]) =>
    own.gaps.map((gap) => (folder ? `In ${folder}: ${gap}` : gap)),
  );
  if (workspace.trusted && folders.length > histories.size)
    gaps.push(
      `Only ${histories.size} of the ${folders.length} repositories in this folder were read; scan the others alone.`,
    );

  const historyOf = ({ file }: RankedFile): FileHistory | undefined => {
    const folder = repositoryOf(file.path);
    return histories.get(folder)?.files.get(file.path.slice(folder.length));
  };
  const sorted = (ranked: PrioritizedFile[]): PrioritizedFile[] =>
    ranked.sort((a, b) => b.priority - a.priority || comparePaths(a.file.path, b.file.path));
  if (!rows.some(historyOf)) {
    const cause = gaps.join(' ') || 'No commit singles out any of these files.';
    return {
      ranked: sorted(rows.map((row) => ({ ...row, priority: priorityFromStructure(row.metrics) }))),
      commits: 0,
      warnings: [`Priority comes from structure alone, without git history. ${cause}`],
    };
  }
  const ranked = rows.map((row) => {
    const history = historyOf(row);
    const read = histories.get(repositoryOf(row.file.path))?.commits;
    return {
      ...row,
      priority: priorityWithHistory(row.metrics, history),
      past: history,
      history: read ? describeHistory(history) : undefined,
    };
  });
  const commits = [...histories.values()].reduce((sum, own) => sum + own.commits, 0);
  return { ranked: sorted(ranked), commits, warnings: gaps };
}

/** For each line of a file as it is now, the commit that last changed it. */
async function blameLines(
  git: Git,
  file: string,
  text: string,
): Promise<{ now: number; lines: (BlamedCommit | undefined)[] }> {
  const head = await commitOf(git, 'HEAD');
  const committed = head === undefined ? undefined : await textAt(git, head, file);
  if (head === undefined || committed?.text === undefined)
    throw new GitError(`${file} ${committed?.problem ?? 'is not committed yet'}.`);
  const now = await dateOf(git, head);
  const ranges = await blame(git, head, now, file, isShallow(git));
  const ignored = new Set(ignoredRevisions(git));
  const atHead: BlamedCommit[] = [];
  for (const { line, count, commit } of ranges.filter((range) => !ignored.has(range.commit.id)))
    for (let i = 0; i < count; i++) atHead[line + i] = commit;
  const hunks = diffTexts(committed.text, text, 0);
  return { now, lines: oldLineNumbers(hunks, text.split('\n').length).map((line) => atHead[line]) };
}

/** The history of each function of one file, in source order, from one `git blame`. Unsaved edits are allowed for. */
export async function functionHistories(
  workspace: Workspace,
  snapshot: Snapshot,
  file: IndexedFile,
  task: Task = {},
): Promise<{ functions: FunctionHistory[]; unavailable?: string }> {
  await snapshot.load([file], ['functions'], task);
  const facts = file.facts('functions') ?? [];
  if (facts.length === 0) return { functions: [] };
  try {
    const folder = repositoryFinder(snapshot)(file.path);
    const git = gitFor(workspace, snapshot.root, task, folder);
    const { now, lines } = await blameLines(git, file.path.slice(folder.length), snapshot.text(file).text ?? '');
    const functions = facts.map(({ startLine, endLine, ...named }) => {
      const commits = [...new Set(lines.slice(startLine - 1, endLine))].flatMap((commit) =>
        commit && !commit.boundary ? commit : [],
      );
      const summary = summarize(commits, now);
      const history = describeHistory(commits.length > 0 ? summary : undefined);
      return { ...shownAs(named), commits: summary.recentCommits, fixes: summary.recentFixes, history };
    });
    return { functions };
  } catch (error) {
    if (error instanceof GitError) return { functions: [], unavailable: explainTo(task, error.problem) };
    throw error;
  }
}
