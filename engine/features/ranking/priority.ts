import { plural } from '../../base/plural';
import type { FileHistory } from '../../git/file-history';
import type { Metrics } from '../../syntax/metrics';
import { saturate } from './score';

/** The cost of opening a file, in lines. */
const FILE_COST = 300;

/** The values at which each form of the priority is 0.5. */
const HALF_WITH_HISTORY = 0.03;
const HALF_WITHOUT = 0.15;

/** Expected fixes for each line read. The exponents were fitted to real fixes; docs/ranking.md has the method. */
export function priorityWithHistory({ lines, cognitive }: Metrics, history: FileHistory | undefined): number {
  const { weightedCommits = 0, weightedFixes = 0 } = history ?? {};
  const expected =
    (1 + lines) ** 0.23 * (1 + cognitive) ** 0.26 * (1 + weightedCommits) ** 0.28 * (1 + weightedFixes) ** 0.45;
  return saturate(expected / (lines + FILE_COST), HALF_WITH_HISTORY);
}

export function priorityFromStructure({ lines, cognitive, imports }: Metrics): number {
  const expected = (1 + lines) ** 0.46 * (1 + cognitive) ** 0.34 * (1 + imports) ** 0.28;
  return saturate(expected / (lines + FILE_COST), HALF_WITHOUT);
}

/** "9 commits and 4 fixes in the last year". The fixes are among the commits. */
export function describeHistory(history: FileHistory | undefined): string {
  if (!history) return 'no recent commits';
  const { recentCommits, recentFixes, idleDays } = history;
  if (recentCommits === 0) return `last changed ${plural(Math.floor(idleDays / 365), 'year')} ago`;
  const fixes = recentFixes > 0 ? ` and ${plural(recentFixes, 'fix', 'fixes')}` : '';
  return `${plural(recentCommits, 'commit')}${fixes} in the last year`;
}
