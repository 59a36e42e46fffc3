import { DAY_SECONDS, SPAN_DAYS } from './commit-log';
import { isFixSubject } from './fix-subject';
import type { Git } from './git';

/** Function history is an extra, and not worth a long wait. */
const TIME_LIMIT_MS = 10_000;

export interface BlamedCommit {
  id: string;
  time: number;
  subject: string;
  fix: boolean;
  /** It only marks where the span or a shallow clone ends: the line is at least that old. */
  boundary: boolean;
}

export interface BlamedRange {
  line: number;
  count: number;
  /** One object for each commit. */
  commit: BlamedCommit;
}

/** Parses `blame --incremental`, which describes a commit only where it first appears. */
export function parseBlame(output: string): BlamedRange[] {
  const commits = new Map<string, BlamedCommit>();
  const ranges: BlamedRange[] = [];
  for (const row of output.split('\n')) {
    const [, id, line, count] = /^([0-9a-f]{40,64}) \d+ (\d+) (\d+)$/.exec(row) ?? [];
    if (id !== undefined) {
      const commit = commits.get(id) ?? { id, time: 0, subject: '', fix: false, boundary: false };
      commits.set(id, commit);
      ranges.push({ line: Number(line), count: Number(count), commit });
      continue;
    }
    const commit = ranges.at(-1)?.commit;
    if (!commit) continue;
    if (row.startsWith('committer-time ')) commit.time = Number(row.slice('committer-time '.length));
    else if (row.startsWith('summary ')) {
      commit.subject = row.slice('summary '.length);
      commit.fix = isFixSubject(commit.subject);
    } else if (row === 'boundary') commit.boundary = true;
  }
  return ranges;
}

const flagsFor = (shallow: boolean): string[] => [
  '--incremental',
  '-w',
  '--no-textconv',
  '--no-ignore-revs-file',
  shallow ? '--no-root' : '--root',
];

/** The commit that last changed each line of a file as it stands in `head`, whose date is `now`. */
export async function blame(
  git: Git,
  head: string,
  now: number,
  file: string,
  shallow: boolean,
): Promise<BlamedRange[]> {
  const since = Math.max(0, now - SPAN_DAYS * DAY_SECONDS);
  const args = [...flagsFor(shallow), `--max-age=${since}`, head, '--', git.prefix + file];
  return parseBlame((await git.read('blame', args, { timeLimitMs: TIME_LIMIT_MS })).toString());
}

/** The commit that last changed each of these lines of a file at `commit`. A line older than a shallow clone has none. */
export async function blameLines(
  git: Git,
  commit: string,
  file: string,
  lines: readonly number[],
  shallow: boolean,
): Promise<Map<number, BlamedCommit>> {
  const ranges = lines.map((line) => `-L${line},${line}`);
  const args = [...flagsFor(shallow), ...ranges, commit, '--', git.prefix + file];
  const blamed = parseBlame((await git.read('blame', args, { timeLimitMs: TIME_LIMIT_MS })).toString());
  return new Map(
    blamed.flatMap(({ line, count, commit: last }) =>
      last.boundary ? [] : Array.from({ length: count }, (_, i) => [line + i, last] as const),
    ),
  );
}
