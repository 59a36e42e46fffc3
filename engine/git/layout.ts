import type { Task } from '../base/task';
import type { ReadCommit } from './commits';
import type { Git } from './git';

const FILES_PER_CALL = 400;

/** A commit that edits more source files is a reformatting or a migration, and says little about any one. */
export const MAX_FILES_PER_COMMIT = 30;

const withoutLayout = (code: Buffer): string =>
  code
    .toString('latin1')
    .replace(/[ \t\r\n;]+/g, '')
    .replace(/,(?=[)\]}])/g, '')
    .replaceAll('"', "'");

const CHUNK = 256;

/** Whether two texts differ only in white space, semicolons, trailing commas and the kind of quotes. */
export function differsInLayoutOnly(a: Buffer, b: Buffer): boolean {
  // Most edits are small, so the equal ends are passed over, but for a chunk that may hold a trailing comma's bracket.
  const shorter = Math.min(a.length, b.length);
  let head = 0;
  let tail = 0;
  const same = (from: number, other: number): boolean => a.compare(b, other, other + CHUNK, from, from + CHUNK) === 0;
  while (head + 2 * CHUNK <= shorter && same(head, head)) head += CHUNK;
  while (head + tail + CHUNK <= shorter && same(a.length - tail - CHUNK, b.length - tail - CHUNK)) tail += CHUNK;
  const middle = (text: Buffer): string =>
    withoutLayout(text.subarray(Math.max(0, head - CHUNK), text.length - Math.max(0, tail - CHUNK)));
  return middle(a) === middle(b);
}

/** One entry for each name, as far as git got. In a partial clone it stops at the first that it lacks. */
async function contentsOf(git: Git, names: readonly string[]): Promise<(Buffer | undefined)[]> {
  const { stdout } = await git.attempt('cat-file', ['--batch=%(objectsize)', '--buffer'], {
    input: `${names.join('\n')}\n`,
  });
  const contents: (Buffer | undefined)[] = [];
  for (let at = 0, end = stdout.indexOf('\n'); end >= 0; end = stdout.indexOf('\n', at)) {
    const size = Number(stdout.toString('latin1', at, end));
    at = Number.isInteger(size) ? end + size + 2 : end + 1;
    contents.push(Number.isInteger(size) && at <= stdout.length ? stdout.subarray(end + 1, at - 1) : undefined);
  }
  return contents;
}

/**
 * Sets `layoutOnly` on commits that changed nothing else in any source file. One file is enough to clear nearly every
 * commit, so each round reads the next file of those still in doubt. A commit whose files cannot be read counts as an edit.
 */
export async function markLayoutCommits(git: Git, commits: readonly ReadCommit[], task: Task): Promise<void> {
  let doubtful = commits.filter(
    ({ added, renamed, modified }) =>
      added.length + renamed.length === 0 && modified.length > 0 && modified.length <= MAX_FILES_PER_COMMIT,
  );
  for (let round = 0; doubtful.length > 0; round++) {
    const unchanged: ReadCommit[] = [];
    for (let done = 0; done < doubtful.length; done += FILES_PER_CALL) {
      if (round === 0) task.onProgress?.({ message: 'Looking for formatting commits', done, total: doubtful.length });
      const batch = doubtful.slice(done, done + FILES_PER_CALL);
      const names = batch.flatMap(({ blobs }) => blobs[round] ?? []);
      const contents = await contentsOf(git, names);
      for (const [i, commit] of batch.entries()) {
        const [before, after] = contents.slice(2 * i, 2 * i + 2);
        if (before && after && differsInLayoutOnly(before, after)) unchanged.push(commit);
      }
    }
    for (const commit of unchanged) if (commit.modified.length === round + 1) commit.layoutOnly = true;
    doubtful = unchanged.filter(({ layoutOnly }) => !layoutOnly);
  }
}
