import { badArgument } from '../../base/errors';
import type { Task } from '../../base/task';
import type { Workspace } from '../../store/workspace';
import { templateOf } from './kinds/kind';
import { analyze } from './reply';
import { DEFAULT_THRESHOLD, type SourceFrame } from './report';

export interface FailureChoice {
  logFile?: string;
  text?: string;
  directory?: string;
  commit?: string;
  /** The line on which the kind of event first stands. Default: the worst that has a frame in the project. */
  event?: number;
}

/** One event of a log. */
export interface Failure {
  root: string;
  line: number;
  message: string;
  /** Tells its kind from others. */
  template: string;
  /** Its message and stack. Its header, the other fields of its record and the lines of other events are left out. */
  text: string;
  /** Those of its cause first. */
  frames: SourceFrame[];
}

const MAX_CANDIDATES = 50;

export async function failureOf(
  { event, ...choice }: FailureChoice,
  workspace: Workspace,
  task: Task,
): Promise<Failure> {
  const input = {
    ...choice,
    threshold: event === undefined ? DEFAULT_THRESHOLD : 0,
    limit: MAX_CANDIDATES,
    verbose: false,
  };
  const { reply, root, anomalies } = await analyze(input, workspace, task, event);
  const at = reply.anomalies.findIndex(({ frames, causeFrames = [] }) => frames.length + causeFrames.length > 0);
  const [row, kind] = [reply.anomalies[at], anomalies[at]?.kind];
  if (event !== undefined && reply.anomalies.length === 0)
    throw badArgument('event', `No kind of event first stands on line ${event}.`, {
      give: 'a number from the Line column',
    });
  if (!row || !kind || root === undefined)
    throw badArgument(
      undefined,
      `${event === undefined ? 'No anomaly has a' : 'That event has no'} stack frame in the project, so there is no code to explain it by. ${reply.warnings?.[0] ?? ''}`.trim(),
    );
  const { message, body, stack } = kind.first;
  return {
    root,
    line: row.line,
    message: row.text,
    template: `${templateOf(kind)} ${stack?.site}`,
    text: body.includes(message) ? body.trim() : `${message}\n${body.replace(/^\n/, '')}`.trim(),
    frames: [...(row.causeFrames ?? []), ...row.frames],
  };
}
