// Every signal that was tried for `priority`, for each labelled file of one snapshot.
import { execFileSync } from 'node:child_process';
import path from 'node:path';
import { FINDING_LAYERS, findingsOf } from '../../../engine/features/findings/settle/findings';
import { CommitStore } from '../../../engine/git/commit-log';
import { ageInDays, commitsByFile, summarize } from '../../../engine/git/file-history';
import { Git } from '../../../engine/git/git';
import { importGraphOf } from '../../../engine/semantics/modules/graph';
import type { Snapshot } from '../../../engine/store/snapshot';
import type { Sample } from './fit';
import { shuffled, sum, type Unit } from './scoring';

const mean = (values: number[]) => sum(values) / Math.max(1, values.length);

function gitLog(root: string, ...args: string[]) {
  return execFileSync('git', ['log', '--no-merges', ...args], { cwd: root, encoding: 'utf8', maxBuffer: 1 << 28 });
}

/** Lines added and removed in the last year. */
function churn(root: string, now: number, files: string[]) {
  const lines = new Map<string, number>();
  const folders = new Set(files.map((file) => `:(glob)${file.split('/')[0]}/**/*${path.extname(file)}`));
  const scope = [...folders, ...files.filter((file) => !file.includes('/'))];
  const output = gitLog(
    root,
    `--max-age=${now - 365 * 86400}`,
    '--numstat',
    '--no-renames',
    '--format=',
    '--',
    ...scope,
  );
  for (const [, added, removed, file] of output.matchAll(/^(\d+)\t(\d+)\t(.*)$/gm))
    lines.set(file, (lines.get(file) ?? 0) + Number(added) + Number(removed));
  return lines;
}

export async function samplesOf(snapshot: Snapshot, labelled: Record<string, Unit>): Promise<Sample[]> {
  const files = shuffled(Object.keys(labelled)).flatMap((file) => snapshot.files.get(file) ?? []);
  await snapshot.load(files, FINDING_LAYERS);
  const findings = await findingsOf(snapshot, files);
  const imports = await importGraphOf(snapshot);
  const log = await new CommitStore(path.join(snapshot.project.cacheFolder, 'history')).log(Git.open(snapshot.root));
  const byFile = commitsByFile(log);
  const commitsOf = (file: string) => byFile.get(file) ?? [];
  const fixesOf = (file: string) => summarize(commitsOf(file), log.now).weightedFixes;
  const names = files.map((file) => file.path);
  const filesOf = new Map(log.commits.map((commit) => [commit, [] as string[]]));
  for (const file of names) for (const commit of commitsOf(file)) filesOf.get(commit).push(file);
  const authorLog = gitLog(snapshot.root, '--format=%H %aN').split('\n');
  const authors = new Map(authorLog.map((row) => [row.slice(0, 40), row.slice(41)]));
  const changedLines = churn(snapshot.root, log.now, names);

  return files.flatMap(({ path: file, summary }) => {
    if (!summary) return [];
    const commits = commitsOf(file);
    const within = (days: number) => commits.filter(({ time }) => ageInDays(time, log.now) <= days);
    const { weightedCommits, weightedFixes } = summarize(commits, log.now);
    const partners = within(730).flatMap((commit) => filesOf.get(commit).filter((other) => other !== file));
    const linked = [
      ...imports.importsOf(file).map(({ to }) => to),
      ...imports.importersOf(file).map(({ from }) => from),
    ];
    const reached = imports
      .neighbors(file, 'dependents', 3, true)
      .some((other) => snapshot.files.get(other.file)?.test);
    const signals = {
      ...summary.metrics,
      commits: weightedCommits,
      fixes: weightedFixes,
      partners: new Set(partners).size,
      partnerFixes: mean(partners.map(fixesOf)),
      folderFixes: mean(
        names.filter((other) => other !== file && path.dirname(other) === path.dirname(file)).map(fixesOf),
      ),
      linkedFixes: mean(linked.filter((other) => Object.hasOwn(labelled, other)).map(fixesOf)),
      changedLines: changedLines.get(file) ?? 0,
      authors: new Set(within(730).map(({ id }) => authors.get(id))).size,
      lastQuarter: within(90).length,
      untested: reached ? 0 : 1,
      findings: findings.get(file)?.findings.length ?? 0,
    };
    return [{ signals, lines: labelled[file].lines, fixes: labelled[file].fixes }];
  });
}
