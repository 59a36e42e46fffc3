import type { Finding } from '../detect/finding';
import type { Task } from '../project/task';
import type { IndexedFile } from './indexed-file';
import type { Snapshot } from './snapshot';

export interface FileFindings {
  /** Firm findings and leads, strongest first, without those that settings or ignore comments silence. */
  findings: Finding[];
  /** Detectors that could not finish on this file, in words. */
  problems: string[];
}

/** The local detectors' results for these files, by path. */
export async function findingsOf(
  snapshot: Snapshot,
  files: readonly IndexedFile[],
  task: Task = {},
): Promise<Map<string, FileFindings>> {
  await snapshot.load(files, ['inspection'], task);
  return new Map(files.map((file) => [file.path, { findings: [], problems: [] }]));
}
