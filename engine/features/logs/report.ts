export const LEVELS = ['fatal', 'error', 'warn', 'info', 'debug', 'trace', 'none'] as const;

/** `none` is an event that declares no level and has no HTTP status. */
export type Level = (typeof LEVELS)[number];

/** A stack frame in the project's own code. */
export interface SourceFrame {
  file: string;
  line: number;
  column?: number;
  function?: string;
  /** Placed by path and function name, so the line is not certain. */
  approximate?: true;
  /** `file` is a built file whose source was not found. Always approximate, as it may be of another build. */
  built?: true;
  /** With a deployed commit: where it stood then, if that is elsewhere, and whether its line or its function has changed since. */
  deployedAt?: { file: string; line: number };
  changed?: 'line' | 'function';
}

/** How often the log's failures passed through one line of source. */
export interface FailingLine {
  file: string;
  line: number;
  /** Events with this line anywhere in their stack. */
  count: number;
  /** Of those, the events in which it is the project's innermost frame of the error or of its cause. */
  raised: number;
  /** The worst of those events: its score, first line in the log, and text. */
  score: number;
  logLine: number;
  text: string;
  approximate?: true;
}

export const DEFAULT_THRESHOLD = 0.5;

/** After decompression. */
export const MAX_LOG_BYTES = 2 * 1024 ** 3;
