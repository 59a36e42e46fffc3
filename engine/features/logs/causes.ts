import { GitError, type Git } from '../../git/git';
import { blameLines, type BlamedCommit } from '../../git/blame';
import { textAt } from '../../git/blobs';
import { diffTexts, oldLineNumbers } from '../../git/line-diff';
import { commitOf, isShallow } from '../../git/refs';
import { findRepository } from '../../project/repository';
import type { Task } from '../../base/task';
import type { Snapshot } from '../../store/snapshot';
import type { Workspace } from '../../store/workspace';
import { gitFor } from '../ranking';
import { findingsOf, type Finding } from '../findings';
import type { PlacedStack } from './frames/placed-stack';

export interface Suspect {
  commit: string;
  date: string;
  subject: string;
}

/** What may have caused one kind of event. */
export interface Causes {
  findings: (Finding & { file: string })[];
  suspects: Suspect[];
}

type Place = { file: string; line: number };

/** Frames further out say little about a cause. */
const NEAR_FRAMES = 5;
const MAX_LISTED = 3;
/** Each costs a run of git and of the detectors. */
const MAX_FILES = 40;

const nearest = <T>(own: readonly T[], cause: readonly T[]): T[] => [
  ...cause.slice(0, NEAR_FRAMES),
  ...own.slice(0, NEAR_FRAMES),
];

/** The commit that last changed each place, by `file:line`. The places are those of `deployed`, or else of today. */
async function blamePlaces(
  git: Git,
  today: Snapshot,
  places: Place[],
  deployed?: string,
): Promise<Map<string, BlamedCommit>> {
  const authors = new Map<string, BlamedCommit>();
  const commit = deployed ?? (await commitOf(git, 'HEAD'));
  if (commit === undefined) return authors;
  for (const file of [...new Set(places.map((place) => place.file))].slice(0, MAX_FILES)) {
    const then = (await textAt(git, commit, file))?.text;
    const present = today.files.get(file);
    const now = deployed === undefined && present ? today.text(present).text : then;
    if (then === undefined || now === undefined) continue;
    // A line that is not committed has no commit to suspect.
    const committed = oldLineNumbers(diffTexts(then, now, 0), now.trimEnd().split('\n').length);
    const lines = [
      ...new Set(places.flatMap((place) => (place.file === file && committed[place.line - 1] ? place.line : []))),
    ];
    const wanted = lines.map((line) => committed[line - 1] ?? 0);
    const blamed = wanted.length > 0 ? await blameLines(git, commit, file, wanted, isShallow(git)) : undefined;
    for (const [i, line] of lines.entries()) {
      const author = blamed?.get(wanted[i] ?? 0);
      if (author) authors.set(`${file}:${line}`, author);
    }
  }
  return authors;
}

/** For each stack, the detectors' findings on its frames, and the commits that last changed those lines. */
export async function causesOf(
  stacks: readonly PlacedStack[],
  today: Snapshot,
  deployed: string | undefined,
  workspace: Workspace,
  task: Task,
): Promise<{ causes: Causes[]; warnings: string[] }> {
  const frames = stacks.map((stack) =>
    nearest(stack.frames, stack.causeFrames).filter(({ approximate }) => !approximate),
  );
  const blamed = stacks.map(({ asDeployed }, i) =>
    deployed === undefined ? (frames[i] ?? []) : nearest(asDeployed.frames, asDeployed.causeFrames),
  );
  const names = [...new Set(frames.flat().map(({ file }) => file))];
  const warnings =
    names.length > MAX_FILES
      ? [`Findings and suspects were looked for in the first ${MAX_FILES} of ${names.length} files.`]
      : [];
  const found = await findingsOf(
    today,
    names.slice(0, MAX_FILES).flatMap((name) => today.files.get(name) ?? []),
    task,
  );
  let authors = new Map<string, BlamedCommit>();
  try {
    if (findRepository(today.root))
      authors = await blamePlaces(gitFor(workspace, today.root, task), today, blamed.flat(), deployed);
  } catch (error) {
    if (!(error instanceof GitError)) throw error;
    warnings.push(`No suspects could be named. ${error.message}`);
  }
  const causes = frames.map((own, i) => {
    const findings = own.flatMap(({ file, line }) =>
      (found.get(file)?.findings ?? [])
        .filter((finding) => finding.line === line)
        .map((finding) => ({ ...finding, file })),
    );
    const commits = (blamed[i] ?? []).flatMap(({ file, line }) => authors.get(`${file}:${line}`) ?? []);
    return {
      findings: [...new Map(findings.map((finding) => [finding.id, finding])).values()].slice(0, MAX_LISTED),
      suspects: [...new Map(commits.map((commit) => [commit.id, commit])).values()]
        .sort((a, b) => b.time - a.time)
        .slice(0, MAX_LISTED)
        .map(({ id, time, subject }) => ({
          commit: id.slice(0, 12),
          date: new Date(time * 1000).toISOString().slice(0, 10),
          subject: subject.slice(0, 100),
        })),
    };
  });
  return { causes, warnings };
}
