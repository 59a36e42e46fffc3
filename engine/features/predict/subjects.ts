import { badArgument, InputError, type Problem } from '../../base/errors';
import { leadsOutside, realPath, relativePath } from '../../base/paths';
import { explainTo, type Task } from '../../base/task';
import { dialectOf } from '../../project/dialect';
import type { IndexedFile } from '../../store/indexed-file';
import type { Snapshot } from '../../store/snapshot';
import type { Workspace } from '../../store/workspace';
import { diffSince } from '../changes';
import { type Finding, FINDING_LAYERS, findingsOf } from '../findings';
import { changeOf, type Change } from './change';
import { splitLines } from './context/listing';

/** A file to review, with all that is known of it locally. */
export interface Subject {
  absolute: string;
  snapshot: Snapshot;
  file: IndexedFile;
  text: string;
  lines: string[];
  /** Firm findings and leads, strongest first. */
  findings: Finding[];
  problems: string[];
  change?: Change;
}

export interface Failure {
  file: string;
  problem: Problem;
}

export interface FailureRow {
  file: string;
  error: string;
}

export const failureRows = (failures: Failure[], task: Task): FailureRow[] =>
  failures.map(({ file, problem }) => ({ file, error: explainTo(task, problem) }));

/** Both in the order asked for. */
export interface Subjects {
  subjects: Subject[];
  failures: Failure[];
}

async function orProblem<T>(work: () => T | Promise<T>): Promise<T | InputError> {
  try {
    return await work();
  } catch (error) {
    if (error instanceof InputError) return error;
    throw error;
  }
}

function checkedPath(workspace: Workspace, name: string): string {
  const absolute = workspace.sourcePath(name);
  // A project could otherwise have any file of the machine sent away, through a link named like source.
  if (!dialectOf(realPath(absolute)))
    throw badArgument('file', `${absolute} is a link to a file that is not source.`, {
      give: 'the path of a source file',
    });
  if (leadsOutside(workspace.rootOf(absolute), absolute))
    throw badArgument(
      'file',
      `${absolute} is reached by a link that leads outside the project, to ${realPath(absolute)}.`,
      {
        give: 'that path, to have it reviewed',
      },
    );
  return absolute;
}

/** One snapshot for each project, with its files loaded together. */
async function snapshotsOf(workspace: Workspace, paths: string[], task: Task): Promise<Map<string, Snapshot>> {
  const byRoot = new Map<string, string[]>();
  for (const absolute of paths) {
    const root = workspace.rootOf(absolute);
    byRoot.set(root, [...(byRoot.get(root) ?? []), absolute]);
  }
  const snapshots = new Map<string, Snapshot>();
  for (const [root, wanted] of byRoot) {
    const snapshot = workspace.snapshot(root, { wanted });
    const files = wanted.flatMap((absolute) => snapshot.files.get(relativePath(snapshot.root, absolute)) ?? []);
    await snapshot.load(files, ['functions', 'outline', ...FINDING_LAYERS], task);
    for (const absolute of wanted) snapshots.set(absolute, snapshot);
  }
  return snapshots;
}

/** Finds each file once, however it is spelled. Nothing here costs money, so every bad argument shows before a call. */
export async function subjectsOf(
  workspace: Workspace,
  names: readonly string[],
  base: string | undefined,
  task: Task,
): Promise<Subjects> {
  const asked = new Map<string, { name: string; path: string | InputError }>();
  for (const name of names) {
    const path = await orProblem(() => checkedPath(workspace, name));
    const identity = typeof path === 'string' ? realPath(path) : path.message;
    if (!asked.has(identity)) asked.set(identity, { name, path });
  }
  const paths = [...asked.values()].flatMap(({ path }) => (typeof path === 'string' ? [path] : []));
  const snapshots = await snapshotsOf(workspace, paths, task);

  const subjectAt = async (absolute: string): Promise<Subject> => {
    const snapshot = snapshots.get(absolute);
    const file = snapshot?.files.get(relativePath(snapshot.root, absolute));
    const { text, problem = 'does not exist' } = (file && snapshot?.text(file)) ?? {};
    if (!snapshot || !file || text === undefined)
      throw badArgument('file', `${absolute} ${problem}.`, { give: 'the path of a readable source file' });
    const diff = base === undefined ? undefined : await diffSince(workspace, snapshot, file, base, task);
    const { findings = [], problems = [] } = (await findingsOf(snapshot, [file], task)).get(file.path) ?? {};
    const change = diff && changeOf(diff.hunks, diff.change === 'added');
    return { absolute, snapshot, file, text, lines: splitLines(text), findings, problems, change };
  };

  const result: Subjects = { subjects: [], failures: [] };
  for (const { name, path } of asked.values()) {
    task.signal?.throwIfAborted();
    const subject = typeof path === 'string' ? await orProblem(() => subjectAt(path)) : path;
    if (subject instanceof InputError) result.failures.push({ file: name, problem: subject.problem });
    else result.subjects.push(subject);
  }
  // A base that suits no file is a bad argument, not a fault of each.
  const badBase = result.failures.find(({ problem }) => problem.parameter === 'base');
  if (badBase && result.subjects.length === 0) throw new InputError(badBase.problem);
  return result;
}
