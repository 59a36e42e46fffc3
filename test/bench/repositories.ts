// Public repositories that benchmarks measure on. The caller supplies the clones; nothing of them is run.
import { execFileSync } from 'node:child_process';
import fs from 'node:fs';
import path from 'node:path';
import { BENCH_FOLDER, once } from './packages';

/** The folder given as the benchmark's first argument, with a clone at `<owner>__<name>` for each repository. */
export function clonesFolder() {
  const folder = process.argv[2];
  if (folder && fs.existsSync(folder)) return path.resolve(folder);
  console.error('Give a folder that holds a clone of each repository, named <owner>__<name>.');
  process.exit(2);
}

export const cloneOf = (clones: string, repo: string) => path.join(clones, repo.replace('/', '__'));

/** A work tree at one commit, from which no later commit is reachable. It borrows the clone's objects. */
export const checkout = (clones: string, repo: string, commit: string) =>
  once(path.join(BENCH_FOLDER, 'checkouts', `${repo.replace('/', '__')}-${commit.slice(0, 10)}`), (cwd) => {
    const git = (...args: string[]) => execFileSync('git', args, { cwd, encoding: 'utf8', stdio: 'pipe' }).trim();
    const objects = git('-C', cloneOf(clones, repo), 'rev-parse', '--path-format=absolute', '--git-path', 'objects');
    git('init', '--quiet', '--initial-branch=main');
    fs.writeFileSync(path.join(cwd, '.git/objects/info/alternates'), `${objects}\n`);
    git('update-ref', 'refs/heads/main', commit);
    git('read-tree', 'HEAD');
    try {
      git('checkout-index', '--all', '--index');
    } catch {
      console.warn(`${repo}: the clone lacks some files of ${commit.slice(0, 10)}; the rest are checked out.`);
    }
  });

/** The ten labelled snapshots: for each shipped source file, the bug fixes that it got in the year after. */
export function rankingLabels() {
  const folder = 'test/bench/data/ranking';
  return fs.readdirSync(folder).map((name) => JSON.parse(fs.readFileSync(path.join(folder, name), 'utf8')));
}
