import { comparePaths } from '../../base/paths';
import type { IndexedFile } from '../../store/indexed-file';
import type { Snapshot } from '../../store/snapshot';
import type { Metrics } from '../../syntax/metrics';
import type { SyntaxProblem } from '../../syntax/parse';
import { fileRisk, type Risk } from './score';

export interface RankedFile extends Risk {
  file: IndexedFile;
  metrics: Metrics;
}

/** Every file of a snapshot in exactly one group. Files that are not loaded yet are counted in `pending`. */
export interface Survey {
  /** By density, then path. */
  ranked: RankedFile[];
  unparsed: { file: string; parseError: string }[];
  unreadable: { file: string; reason: string }[];
  /** Source files by the reason they were left out, and folders left out whole as `<reason>Folders`. */
  skipped: Record<string, number>;
  pending: number;
}

export const describeSyntaxError = ({ line, message }: SyntaxProblem): string =>
  `Syntax error on line ${line}: ${message}`;

/** Declaration files hold no code that runs. */
export function filesToRank(snapshot: Snapshot, includeTests: boolean): IndexedFile[] {
  return [...snapshot.files.values()].filter((file) => file.dialect !== 'dts' && (includeTests || !file.test));
}

/** With `affected`, any other file is left out. */
export function survey(snapshot: Snapshot, includeTests: boolean, affected?: ReadonlySet<string>): Survey {
  const result: Survey = {
    ranked: [],
    unparsed: [],
    unreadable: [...snapshot.listing.unreadable],
    skipped: { tests: 0, generated: 0 },
    pending: 0,
  };
  const skip = (reason: string): void => void (result.skipped[reason] = (result.skipped[reason] ?? 0) + 1);
  for (const { path, reason } of snapshot.listing.skipped) skip(path.endsWith('/') ? `${reason}Folders` : reason);
  for (const file of snapshot.files.values()) {
    const { summary, problem } = file;
    if (file.test && !includeTests) skip('tests');
    else if (file.dialect === 'dts') skip('declarations');
    else if (file.skipped) skip(file.skipped);
    else if (affected?.has(file.path) === false) skip('unaffected');
    else if (problem !== undefined) result.unreadable.push({ file: file.path, reason: `The file ${problem}.` });
    else if (!summary) result.pending++;
    else if (summary.error) result.unparsed.push({ file: file.path, parseError: describeSyntaxError(summary.error) });
    else result.ranked.push({ file, metrics: summary.metrics, ...fileRisk(summary.metrics) });
  }
  result.ranked.sort((a, b) => b.riskDensity - a.riskDensity || comparePaths(a.file.path, b.file.path));
  return result;
}
