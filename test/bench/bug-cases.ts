// The labelled bugs, as folders that hold the source of a project just before and just after a fix.
import { execFileSync } from 'node:child_process';
import { createHash } from 'node:crypto';
import fs from 'node:fs';
import path from 'node:path';
import { BENCH_FOLDER, once } from './packages';
import { cloneOf } from './repositories';

export const bugCases = (file = 'test/bench/data/bugs.json') => JSON.parse(fs.readFileSync(file, 'utf8')).cases;

const WANTED =
  /\.(?:[cm]?[jt]sx?|vue|svelte)$|(?:^|\/)(?:(?:package|lerna|[jt]sconfig[\w.]*)\.json|pnpm-workspace\.yaml|\.gitignore|\.eslintrc[\w.]*|\.jshintrc)$/;

/** Trees that were made with another selection of files are not reused. */
const SOURCES = `sources-${createHash('sha1').update(WANTED.source).digest('hex').slice(0, 6)}`;

/** Source and manifests only. Commits share most of their files, so each is a hard link into one store. */
export const sourceTree = (clones: string, repo: string, commit: string) =>
  once(path.join(BENCH_FOLDER, SOURCES, `${repo.replace('/', '__')}-${commit.slice(0, 10)}`), (folder) => {
    const git = (args: string[], input?: string) =>
      execFileSync('git', ['-C', cloneOf(clones, repo), ...args], { input, maxBuffer: 1 << 30 });
    const store = path.join(BENCH_FOLDER, 'blobs');
    fs.mkdirSync(store, { recursive: true });
    const entries = git(['ls-tree', '-rz', commit])
      .toString()
      .split('\0')
      .flatMap((row) => {
        const [, id, file] = /^100\d+ blob (\w+)\t(.*)$/s.exec(row) ?? [];
        return file && WANTED.test(file) ? [{ id, file, blob: path.join(store, id) }] : [];
      });
    const missing = entries.filter(({ blob }) => !fs.existsSync(blob));
    const output = git(['cat-file', '--batch'], missing.map(({ id }) => `${id}\n`).join(''));
    let at = 0;
    for (const { blob } of missing) {
      const start = output.indexOf('\n', at) + 1;
      const size = Number(output.toString('utf8', at, start).split(' ')[2]);
      if (size >= 0) fs.writeFileSync(blob, output.subarray(start, start + size));
      at = size >= 0 ? start + size + 1 : start;
    }
    for (const { file, blob } of entries.filter(({ blob }) => fs.existsSync(blob))) {
      fs.mkdirSync(path.dirname(path.join(folder, file)), { recursive: true });
      fs.linkSync(blob, path.join(folder, file));
    }
    // Source that is tracked under a node_modules folder is told from a dependency by the index.
    const local = (...args: string[]) => execFileSync('git', ['-C', folder, ...args], { stdio: 'pipe' });
    if (entries.some(({ file }) => file.includes('node_modules/'))) {
      local('init', '--quiet');
      local('add', '--force', '--intent-to-add', '.');
    }
  });

export interface Reported {
  line: number;
  rule: string;
  message: string;
  actionable?: boolean;
}

const near = (line: number, ranges: number[][]) => ranges.some(([from, to]) => line >= from - 2 && line <= to + 2);

/** The reports within two lines of the bug that the fix takes away. */
export function reportsOfBug<T extends Reported>(bug: any, before: T[], after: T[]) {
  const count = (reports: T[], ranges: number[][], like: T) =>
    reports.filter((it) => near(it.line, ranges) && it.rule === like.rule && it.message === like.message).length;
  const total = (reports: T[], like: T) => count(reports, [[0, Infinity]], like);
  return before.filter(
    (report) =>
      near(report.line, bug.buggyRanges) &&
      count(after, bug.fixedRanges, report) < count(before, bug.buggyRanges, report) &&
      total(after, report) < total(before, report),
  );
}
