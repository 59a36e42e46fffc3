// npm run bench -- test-order CLONES: replays real commits without their test edits, and sees how high
// `analyze_changes` ranks a test that the commit's author went on to edit.
import { execFileSync } from 'node:child_process';
import fs from 'node:fs';
import os from 'node:os';
import path from 'node:path';
import { reportChanges } from '../../engine/features/changes/build-report';
import { changesSince } from '../../engine/features/changes/change-set';
import { hasTestSuffix, isInTestFolder } from '../../engine/features/changes/tests/names';
import { dialectOf } from '../../engine/project/dialect';
import { isTestPath } from '../../engine/project/test-paths';
import { importGraphOf } from '../../engine/semantics/modules/graph';
import { Workspace } from '../../engine/store/workspace';
import { printTable, sum } from './ranking/scoring';
import { checkout, clonesFolder, rankingLabels } from './repositories';

const COMMITS_EACH = 15;
const MOST_SOURCE_FILES = 5;
const TOPS = [1, 3, 10, Infinity];

const git = (cwd: string, ...args: string[]) =>
  execFileSync('git', args, { cwd, encoding: 'utf8', stdio: 'pipe', maxBuffer: 1 << 28 });

/** The latest commits that edit a few source files and an existing test, oldest first. */
function casesOf(root: string) {
  const log = git(
    root,
    'log',
    '--no-merges',
    '-n1500',
    '--no-renames',
    '--diff-filter=M',
    '--name-only',
    '--format=%x00%H',
  );
  const cases = log.split('\0').map((entry) => {
    const [id, ...files] = entry.split('\n').filter(Boolean);
    const code = files.filter((file) => dialectOf(file) && dialectOf(file) !== 'dts');
    const tests = code.filter((file) => hasTestSuffix(file) || isInTestFolder(file));
    return { id, tests, sources: code.filter((file) => !isTestPath(file)) };
  });
  const usable = cases.filter(
    ({ tests, sources }) => tests.length && sources.length && sources.length <= MOST_SOURCE_FILES,
  );
  return usable.slice(0, COMMITS_EACH).reverse();
}

async function ranksIn(original: string, root: string) {
  git(path.dirname(root), 'clone', '--quiet', '--shared', '--no-checkout', original, root);
  const workspace = new Workspace({ roots: [root] });
  const ranks = { ours: [] as number[], imports: [] as number[] };
  for (const { id, tests, sources } of casesOf(root)) {
    try {
      git(root, 'checkout', '--quiet', '--force', `${id}~1`);
      git(root, 'checkout', id, '--', ...sources);
    } catch {
      console.warn(`${id} is passed over: the clone lacks some of its files.`);
      continue;
    }
    const snapshot = workspace.snapshot();
    const report = await reportChanges(snapshot, await changesSince(workspace, snapshot, 'HEAD'), {});
    const graph = await importGraphOf(snapshot);
    const importers = sources.flatMap((file) => graph.neighbors(file, 'dependents', Infinity, true));
    const nearest = importers.sort((a, b) => a.via.length - b.via.length).map(({ file }) => file);
    const rankIn = (order: string[]) => order.findIndex((file) => tests.includes(file)) + 1;
    ranks.ours.push(rankIn(report.tests.map(({ file }) => file)));
    ranks.imports.push(rankIn([...new Set(nearest)].filter((file) => hasTestSuffix(file) || isInTestFolder(file))));
  }
  await workspace.dispose();
  return ranks;
}

const shares = (ranks: number[]) =>
  TOPS.map((top) => sum(ranks.map((rank) => +(rank > 0 && rank <= top))) / ranks.length);

async function main() {
  const clones = clonesFolder();
  const scratch = fs.realpathSync(fs.mkdtempSync(path.join(os.tmpdir(), 'faultline-test-order-')));
  const results = [];
  try {
    for (const { repo, snapshot } of rankingLabels())
      results.push({ repo, ...(await ranksIn(checkout(clones, repo, snapshot), path.join(scratch, snapshot))) });
  } finally {
    fs.rmSync(scratch, { recursive: true, force: true });
  }
  const row = (name: string, ranks: number[]) => [name, `${ranks.length}`, ...shares(ranks)];
  printTable(
    ['An edited test is', 'Commits', 'First', 'In the first 3', 'In the first 10', 'Listed'],
    [
      ...results.map(({ repo, ours }) => row(repo, ours)),
      row(
        'All: analyze_changes',
        results.flatMap(({ ours }) => ours),
      ),
      row(
        'All: by import distance',
        results.flatMap(({ imports }) => imports),
      ),
    ],
  );
}

void main();
