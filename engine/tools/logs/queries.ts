import type { z } from 'zod';
import type { FailingLine } from '../../logs/report';
import { InputError } from '../../project/errors';
import type { Task } from '../../project/task';
import type { Workspace } from '../../workspace/workspace';
import type { logInput, logOutput } from './schema';

export type LogReport = z.output<typeof logOutput> & {
  /** The absolute folder that the paths of frames are relative to. */
  root: string;
  /** Absolute; absent for pasted text. */
  logFile?: string;
  /** Over all anomalies, also those past `limit`. */
  failingLines: FailingLine[];
};

export const logQueries = {
  /** The reply of `analyze_logs`, with what an editor needs to open and mark its places. */
  async logReport(_input: z.input<typeof logInput>, _workspace: Workspace, _task: Task): Promise<LogReport> {
    throw new InputError('Logs cannot be read by this build.');
  },
};
