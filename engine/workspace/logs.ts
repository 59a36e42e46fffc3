import { InputError } from '../project/errors';
import type { Task } from '../project/task';
import type { Snapshot } from './snapshot';

/** What a log says about one source file. */
export interface FileLogRisk {
  /** 0 to 1, unrounded. 0 when no anomaly names the file. */
  logRisk: number;
  /** The anomalies that name it, worst first, at most five. `line` is the log's and `sourceLine` the file's. */
  anomalies: { line: number; sourceLine: number; score: number; count: number; text: string }[];
  /** What kept the log from being read in full. */
  warnings: string[];
}

/**
 * Reads a log once, and gives the risk of any file of the snapshot by its relative path.
 * Throws an `InputError` if the log, an absolute path, cannot be read.
 */
export async function logRisks(
  _snapshot: Snapshot,
  logFile: string,
  _task: Task = {},
): Promise<(file: string) => FileLogRisk> {
  throw new InputError(`logFile: ${logFile} cannot be read by this build.`);
}
