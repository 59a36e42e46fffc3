import type { z } from 'zod';
import type { Task } from '../../base/task';
import type { Workspace } from '../../store/workspace';
import { unlessEmpty } from '../../toolkit/schemas';
import { checkInput } from '../../toolkit/tool';
import { analyzeLogs } from './analyze-logs';
import { readLogLines } from './excerpt';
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
      source,
      anomalies,
      locator,
    } = await analyze(checkInput(analyzeLogs, input), workspace, task);
    const followed = await followAnomalies(anomalies, locator, task);
    const warnings = unlessEmpty([...(reply.warnings ?? []), ...followed.warnings]);
    return {
      ...reply,
      warnings,
      root,
      logFile: 'file' in source ? source.file : undefined,
      failingLines: sumLines([...followed.lines.values()].flat()),
    };
  },

  /** Lines of a log that the editor cannot open itself. `logFile` is absolute. */
  logLines: (
    { logFile, from, to }: { logFile: string; from: number; to: number },
    _workspace: Workspace,
    task: Task,
  ): Promise<string[]> => readLogLines({ file: logFile }, from, to, task),
};
