import type { Finding } from '../findings';
import type { Affected } from './affected';
import type { Broken } from './broken';
import type { ChangedFile } from './changed-file';
import type { ReachedEntryPoint } from './entry-points';
import type { TestsToRun } from './tests/tests-to-run';

export interface FunctionChange {
  name: string;
  line: number;
  change: ChangedFile['change'];
  from?: string;
  riskBefore: number;
  riskAfter: number;
}

export interface FileReport extends Pick<ChangedFile, 'file' | 'change' | 'from' | 'problem'> {
  test?: true;
  riskBefore: number;
  riskAfter: number;
  functions: FunctionChange[];
  newFindings: Finding[];
  removedCalls: { name: string; from: string; line: number }[];
  removedTests: string[];
}

/** All that a change puts at risk, uncut. Every list has its most important row first. */
export interface ChangeReport extends TestsToRun {
  files: FileReport[];
  broken: Broken[];
  /** New findings in files that did not change. */
  findingsElsewhere: (Finding & { file: string })[];
  affected: Affected[];
  entryPoints: ReachedEntryPoint[];
  testCommand?: string;
  notAnalyzed: string[];
  warnings: string[];
}
