// npm run bench -- ranking CLONES: scores each order of `scan_project`, and the order of functions, on the ten labelled snapshots.
import { scanProject } from '../../engine/features/ranking/scan-project';
import { Workspace } from '../../engine/store/workspace';
import { callTool } from '../../engine/toolkit/tool';
import { scoreFunctions } from './ranking/functions';
import { meanScores, MEASURES, printTable, scoreOrder, shuffled, sum, type Scores } from './ranking/scoring';
import { checkout, clonesFolder, rankingLabels } from './repositories';

const SHUFFLES = 50;

const TARGETS = {
  riskDensity: { auc: 0.76, p10: 0.72, lines20: 0.26 },
  priority: { auc: 0.81, p10: 0.9, lines20: 0.3 },
};

async function orderOf(workspace: Workspace, orderBy: 'riskDensity' | 'riskScore' | 'priority') {
  const files: string[] = [];
  for (;;) {
    const reply = await callTool(scanProject, { orderBy, limit: 500, offset: files.length }, workspace);
    if (reply.returned === 0) return files;
    if (reply.commits === 0 && workspace.trusted) throw new Error(reply.warnings.join(' '));
    files.push(...reply.files.map(({ file }) => file));
  }
}

async function main() {
  const clones = clonesFolder();
  const workspace = new Workspace({ roots: [] });
  const results: Record<string, Scores[]> = {};
  const functionResults: Record<string, (Scores & { first: number })[]> = {};
  const perRepository: (string | number)[][] = [];
  for (const { repo, snapshot, files } of rankingLabels()) {
    workspace.setRoots([checkout(clones, repo, snapshot)]);
    const paths = shuffled(Object.keys(files));
    workspace.trusted = false;
    const withoutGit = await orderOf(workspace, 'priority');
    workspace.trusted = true;
    const scores = {
      Random: meanScores(Array.from({ length: SHUFFLES }, (_, seed) => scoreOrder(files, shuffled(paths, `${seed}`)))),
      'Longest first': scoreOrder(
        files,
        paths.toSorted((a, b) => files[b].lines - files[a].lines),
      ),
      riskScore: scoreOrder(files, await orderOf(workspace, 'riskScore')),
      riskDensity: scoreOrder(files, await orderOf(workspace, 'riskDensity')),
      'priority without git': scoreOrder(files, withoutGit),
      priority: scoreOrder(files, await orderOf(workspace, 'priority')),
    };
    for (const [name, score] of Object.entries(scores)) (results[name] ??= []).push(score);
    for (const [name, score] of Object.entries(await scoreFunctions(workspace.snapshot(), files)))
      (functionResults[name] ??= []).push(score);
    const unranked = paths.filter((file) => !withoutGit.includes(file)).length;
    perRepository.push([repo, `${paths.length}`, `${unranked}`, ...Object.values(scores.priority)]);
  }
  await workspace.dispose();

  printTable(['priority', 'Files', 'Unranked', ...Object.values(MEASURES)], perRepository);
  const means = Object.entries(results).map(([name, all]) => [name, ...Object.values(meanScores(all))]);
  printTable(['Mean', ...Object.values(MEASURES)], means);
  printTable(
    ['Functions', 'AUC', 'P@10', 'Top 20% of functions', 'Top 20% of lines', 'First in its file'],
    Object.entries(functionResults).map(([name, all]) => [
      name,
      ...Object.values(meanScores(all)),
      sum(all.map(({ first }) => first)) / all.length,
    ]),
  );
  for (const [order, targets] of Object.entries(TARGETS)) {
    for (const [measure, target] of Object.entries(targets)) {
      const reached = meanScores(results[order])[measure];
      // The slack is for the error of adding tenths in binary.
      if (reached >= target - 1e-9) continue;
      console.log(`${order} misses its target for ${MEASURES[measure]}: ${reached.toFixed(3)} against ${target}.`);
      process.exitCode = 1;
    }
  }
}

void main();
