// npm run bench -- review CLONES DATA FOLDER [per-file]: reviews labelled changes or buggy files with a model that only
// replays answers from FOLDER. Answer each NAME.prompt.txt there in NAME.answer.txt, and run again until none waits.
// DATA has `changes`, or `cases` of single files, of which each repository's last five are taken.
// With `per-file`, each changed file goes to predict_failures instead.
// The table counts findings by place alone. FOLDER/results.json has them all, for a reader to match and label.
import { execFileSync } from 'node:child_process';
import fs from 'node:fs';
import path from 'node:path';
import { predictFailures } from '../../engine/features/predict/predict-failures';
import { reviewChanges } from '../../engine/features/review/review-changes';
import { dialectOf } from '../../engine/project/dialect';
import { Workspace } from '../../engine/store/workspace';
import { callTool } from '../../engine/toolkit/tool';
import { BENCH_FOLDER } from './packages';
import { replayModel } from './replay';
import { checkout, clonesFolder } from './repositories';

const FILES_PER_REPOSITORY = 5;
const NEAR = 3;

const [data, folder, way = 'whole'] = process.argv.slice(3);
process.env.FAULTLINE_PROVIDER_PATH = '';
process.env.FAULTLINE_CACHE_DIR = path.join(BENCH_FOLDER, 'review-cache');

const asking = { provider: 'editor', refresh: true } as const;
const median = (numbers: number[]) => numbers.toSorted((a, b) => a - b)[numbers.length >> 1];
const sum = (numbers: number[]) => numbers.reduce((a, b) => a + b, 0);

function casesOf({ changes, cases }) {
  if (changes) return changes;
  const taken = new Map<string, number>();
  return cases
    .toReversed()
    .filter(({ repo }) => taken.set(repo, (taken.get(repo) ?? 0) + 1).get(repo) <= FILES_PER_REPOSITORY)
    .map(({ id, repo, buggySha, path, buggyRanges, fixSha, description }) => ({
      id,
      repo,
      sha: buggySha,
      file: path,
      defects: [{ path, ranges: buggyRanges, fixSha, description }],
    }));
}

async function findingsIn({ file, baseSha: base }, root: string, workspace: Workspace) {
  if (base && way === 'whole') return (await callTool(reviewChanges, { ...asking, base }, workspace)).findings;
  const changed = () =>
    execFileSync('git', ['diff-tree', '-r', '--name-only', '-z', '--diff-filter=d', base, 'HEAD'], {
      cwd: root,
    }).toString();
  const files = file ? [file] : changed().split('\0').filter(dialectOf);
  const { results } = await callTool(
    predictFailures,
    { ...asking, files, base, multi: base ? true : undefined },
    workspace,
  );
  return results
    .flatMap((verdict) => [verdict, ...(verdict.findings ?? [])].map((finding) => ({ ...finding, file: verdict.file })))
    .filter(({ score }) => score > 0)
    .map(({ file, line, score, actionable, reason, introduced }) => ({
      file,
      line,
      score,
      actionable,
      reason,
      introduced,
    }));
}

const isNear = ({ path, ranges }, finding) =>
  [finding, ...(finding.alsoAt ?? [])].some(
    ({ file, line }) => file === path && ranges.some(([from, to]) => line >= from - NEAR && line <= to + NEAR),
  );

async function main() {
  const clones = clonesFolder();
  const saved = path.join(folder, 'results.json');
  const earlier = fs.existsSync(saved) ? JSON.parse(fs.readFileSync(saved, 'utf8')) : [];
  const results = [];
  for (const one of casesOf(JSON.parse(fs.readFileSync(data, 'utf8')))) {
    const finished = earlier.find(({ id, waiting }) => id === one.id && waiting === 0);
    if (finished) {
      results.push(finished);
      continue;
    }
    const model = replayModel(folder);
    const root = checkout(clones, one.repo, one.sha);
    const workspace = new Workspace({ roots: [root], askEditorModel: model.ask });
    const findings = await findingsIn(one, root, workspace).finally(() => workspace.dispose());
    results.push({
      ...one,
      root,
      calls: model.asked.length,
      characters: sum(model.asked),
      waiting: model.waiting.size,
      findings,
    });
  }
  fs.writeFileSync(saved, JSON.stringify(results, undefined, 1));
  const near = (least: number) =>
    sum(
      results.map(
        ({ defects, findings }) =>
          defects.filter((defect) => findings.some((it) => it.score >= least && isNear(defect, it))).length,
      ),
    );
  console.table({
    cases: results.length,
    'prompts that wait for an answer': sum(results.map(({ waiting }) => waiting)),
    calls: sum(results.map(({ calls }) => calls)),
    'median calls': median(results.map(({ calls }) => calls)),
    characters: sum(results.map(({ characters }) => characters)),
    'median characters': median(results.map(({ characters }) => characters)),
    'findings from 0.5': results.flatMap(({ findings }) => findings).filter(({ score }) => score >= 0.5).length,
    'known defects': sum(results.map(({ defects }) => defects.length)),
    'with a finding near': near(0),
    'from 0.5': near(0.5),
    'from 0.7': near(0.7),
  });
}

void main();
