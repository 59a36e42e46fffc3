import { explain, type Problem, type Wording } from './errors';

export interface Progress {
  message: string;
  done?: number;
  total?: number;
  /** A finished piece of the answer, which the caller keeps if it cancels the rest. */
  part?: unknown;
}

/** What long work needs from its caller: a way to be stopped, and a way to say how far it is. */
export interface Task {
  signal?: AbortSignal;
  onProgress?: (progress: Progress) => void;
  /** For problems that go into a reply as text. */
  wording?: Wording;
}

export const explainTo = ({ wording = explain }: Task, problem: Problem): string => wording(problem);

const PROGRESS_INTERVAL_MS = 200;

/** Passes on a few reports a second, and always the first and last of a phase and those with a part. */
export function throttled(report: (progress: Progress) => void): (progress: Progress) => void {
  let last = { at: 0, message: '' };
  return (progress) => {
    const due = Date.now() - last.at >= PROGRESS_INTERVAL_MS || progress.message !== last.message;
    if (!due && progress.part === undefined && progress.done !== progress.total) return;
    last = { at: Date.now(), message: progress.message };
    report(progress);
  };
}
