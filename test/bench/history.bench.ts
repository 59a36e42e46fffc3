// npm run bench -- history CLONES: the cost of reading history, beside a plain git log of the same span.
import { execFileSync } from 'node:child_process';
import fs from 'node:fs';
import os from 'node:os';
import path from 'node:path';
import { CommitStore, DAY_SECONDS, dateOf, SPAN_DAYS } from '../../engine/git/commit-log';
import { fileHistories } from '../../engine/git/file-history';
import { Git } from '../../engine/git/git';
import { printTable } from './ranking/scoring';
import { checkout, clonesFolder, rankingLabels } from './repositories';

const RUNS = 3;
const MOST_TIMES_GIT = 2;
const GENERATED_COMMITS = 10_000;
const MEASURED = ['NodeBB/NodeBB', 'vitejs/vite'];

const git = (cwd: string, args: string[], input?: string) =>
  execFileSync('git', args, { cwd, input, maxBuffer: 1 << 30, stdio: 'pipe' });

/** 2,000 files, of which each commit edits three, over a little less than the span that history reads. */
function generatedRepository(root: string) {
  const commits = Array.from({ length: GENERATED_COMMITS }, (_, n) => {
    const data = (text: string) => `data ${text.length}\n${text}\n`;
    const edits = [7, 131, 997].map((step) => (n * step) % 2000);
    const files = edits.map(
      (i) => `M 100644 inline src/part${i % 40}/file${i}.ts\n${data(`export const v = ${n};\n`)}`,
    );
    const committer = `committer Bench <bench@example.invalid> ${1_500_000_000 + n * 12_000} +0000`;
    return `commit refs/heads/main\n${committer}\n${data(n % 4 ? 'Change' : 'fix: a fault')}${files.join('')}`;
  });
  fs.mkdirSync(root);
  git(root, ['init', '--initial-branch=main']);
  git(root, ['fast-import'], commits.join(''));
  return root;
}

async function milliseconds(work: () => unknown) {
  const start = performance.now();
  await work();
  return performance.now() - start;
}

async function measure(name: string, root: string, cacheFile: string) {
  const since = (await dateOf(Git.open(root), 'HEAD')) - SPAN_DAYS * DAY_SECONDS;
  let commits = 0;
  // A new store has only the cache file, as a new process does.
  const read = async () => {
    const log = await new CommitStore(cacheFile).log(Git.open(root));
    fileHistories(log, '');
    commits = log.commits.length;
  };
  const times: number[][] = [[], [], []];
  for (let run = 0; run < RUNS; run++) {
    fs.rmSync(cacheFile, { force: true });
    times[0].push(await milliseconds(() => git(root, ['log', '--name-status', `--max-age=${since}`])));
    times[1].push(await milliseconds(read));
    times[2].push(await milliseconds(read));
  }
  const [plain, cold, cached] = times.map((all) => all.sort((a, b) => a - b)[RUNS >> 1]);
  if (cold > plain * MOST_TIMES_GIT) process.exitCode = 1;
  return [
    name,
    `${commits}`,
    ...[plain, cold, cached].map((time) => `${Math.round(time)} ms`),
    (cold / plain).toFixed(2),
  ];
}

async function main() {
  const clones = clonesFolder();
  const scratch = fs.mkdtempSync(path.join(os.tmpdir(), 'faultline-history-'));
  const cacheFile = path.join(scratch, 'cache');
  try {
    const rows = [await measure('Generated', generatedRepository(path.join(scratch, 'generated')), cacheFile)];
    for (const { repo, snapshot } of rankingLabels().filter((labels) => MEASURED.includes(labels.repo)))
      rows.push(await measure(repo, checkout(clones, repo, snapshot), cacheFile));
    printTable(['Repository', 'Commits', 'git log', 'First read', 'Cached', 'First ÷ git log'], rows);
    console.log(`Medians of ${RUNS} runs. The target is a first read of at most ${MOST_TIMES_GIT} times git log.`);
  } finally {
    fs.rmSync(scratch, { recursive: true, force: true });
  }
}

void main();
