import path from 'node:path';
import { readText, type ReadResult } from '../../base/read-text';
import type { Task } from '../../base/task';
import { readBlobs, treeOf } from '../../git/blobs';
import type { Git } from '../../git/git';
import { dialectOf } from '../../project/dialect';
import { machineMadeName, machineMadeText } from '../../project/foreign-code';
import type { Snapshot } from '../../store/snapshot';
import type { ChangedFile, ChangeSet } from '../changes';
import { withheld } from '../predict';
import { diffListing, type DiffListing } from './diff-listing';

const LOCK_FILE = /(?:^|\/)(?:[^/]*\.lockb?|[^/]*-lock\.(?:json|ya?ml)|npm-shrinkwrap\.json|go\.sum)$/;
const TOOL_OUTPUT = /\.(?:snap|map|log|tsbuildinfo|min\.css)$/;

export interface FileDiff extends DiffListing, Pick<ChangedFile, 'file' | 'change' | 'from'> {
  /** The present text, unmasked. It is never sent. */
  text: string;
}

export interface NotReviewed {
  file: string;
  reason: string;
  /** Nobody would review it, so the review is whole without it. */
  byDesign?: true;
}

function leftOutByName(snapshot: Snapshot, file: string): NotReviewed | undefined {
  const indexed = snapshot.files.get(file);
  const skipped = snapshot.listing.skipped.some(
    ({ path: left, reason }) => reason !== 'hidden' && (left.endsWith('/') ? file.startsWith(left) : file === left),
  );
  if (LOCK_FILE.test(file)) return { file, reason: 'is a lock file', byDesign: true };
  if (snapshot.settings.excludesFile(file)) return { file, reason: 'is excluded by faultline.json', byDesign: true };
  const secret = withheld(snapshot, file);
  if (secret) return { file, reason: secret };
  if (indexed ? indexed.skipped : skipped || TOOL_OUTPUT.test(file) || machineMadeName(file))
    return { file, reason: 'is generated, or code of others', byDesign: true };
  return undefined;
}

/** The changed files that are not source, with both texts. */
async function otherFiles(
  git: Git,
  snapshot: Snapshot,
  commit: string | undefined,
  paths: string[],
): Promise<ChangedFile[]> {
  const tree = commit === undefined || paths.length === 0 ? undefined : await treeOf(git, commit);
  const blobs = await readBlobs(
    git,
    commit ?? '',
    paths.flatMap((file) => tree?.get(file)?.id ?? []),
  );
  return paths.map((file) => {
    const before: ReadResult | undefined = blobs.get(tree?.get(file)?.id ?? '');
    const after = readText(path.join(snapshot.root, file));
    const deleted = before !== undefined && after.problem === 'does not exist';
    const problem = (deleted ? undefined : after.problem) ?? (before?.problem && `at the base ${before.problem}`);
    const change = deleted ? 'deleted' : before ? 'modified' : 'added';
    return { file, change, before: before?.text, after: after.text, problem };
  });
}

/** The diff of every changed file that a model should read, source or not, and the reason for each that it should not. */
export async function diffsOf(
  git: Git,
  snapshot: Snapshot,
  changes: ChangeSet,
  task: Task,
): Promise<{ diffs: FileDiff[]; notReviewed: NotReviewed[] }> {
  await snapshot.load(
    changes.files.flatMap(({ file }) => snapshot.files.get(file) ?? []),
    ['functions'],
    task,
  );
  const notReviewed: NotReviewed[] = [];
  const isSent = (file: string): boolean => {
    const left = leftOutByName(snapshot, file);
    if (left) notReviewed.push(left);
    return !left;
  };
  const source = changes.files.filter(({ file }) => isSent(file));
  const others = await otherFiles(git, snapshot, changes.base.commit, changes.others.filter(isSent));
  const diffs: FileDiff[] = [];
  for (const row of [...source, ...others]) {
    task.signal?.throwIfAborted();
    const { file, change, from, before = '', after, problem } = row;
    if (problem) notReviewed.push({ file, reason: problem });
    else if (!snapshot.files.has(file) && dialectOf(file) && machineMadeText(after ?? before))
      notReviewed.push({ file, reason: 'is generated', byDesign: true });
    else {
      const functions = snapshot.files.get(file)?.facts('functions') ?? [];
      const listing = await diffListing(before, after, functions);
      diffs.push({ file, change, from, text: after ?? '', ...listing });
    }
  }
  return { diffs, notReviewed };
}
