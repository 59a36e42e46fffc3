import type { z } from 'zod';
import type { Task } from '../../base/task';
import type { Workspace } from '../../store/workspace';
import { unlessEmpty } from '../../toolkit/schemas';
import { checkInput } from '../../toolkit/tool';
import { analyzeLogs } from './analyze-logs';
import { sumLines } from './frames/placed-stack';
import { followAnomalies } from './project-log';
import { analyze } from './reply';
import type { FailingLine } from './report';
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
  async logReport(input: z.input<typeof logInput>, workspace: Workspace, task: Task): Promise<LogReport> {
    const {
      reply,
      root = '',
      logFile,
      anomalies,
      locator,
    } = await analyze(checkInput(analyzeLogs, input), workspace, task);
    const followed = await followAnomalies(anomalies, locator, task);
    const warnings = unlessEmpty([...(reply.warnings ?? []), ...followed.warnings]);
    return { ...reply, warnings, root, logFile, failingLines: sumLines([...followed.lines.values()].flat()) };
  },
};
