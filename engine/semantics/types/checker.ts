import type { Task } from '../../base/task';

/** All paths here are absolute. */
export interface CheckRequest {
  files: string[];
  /** A tsconfig or jsconfig to use in place of each file's own. */
  project?: string;
  /** By file. With these, the files are not diagnosed: each gets the `facts` that answer its questions. */
  questions?: Record<string, TypeQuestion[]>;
  /** Shortens the usual time limit. */
  timeoutMs?: number;
}

/** About the call whose callee ends at an offset, or about the name at a place. */
export type TypeQuestion = { callee: number } | { line: number; column: number };

/** Each is left out where the types do not say. */
export interface TypeFact {
  promise?: boolean;
  /** What the result can be, once awaited. */
  nullable?: 'null' | 'undefined';
  /** An installed package declares the callee. */
  installed?: boolean;
  /** Another file or a package declares the name. */
  declared?: boolean;
}

export interface TypeDiagnostic {
  line: number;
  column: number;
  code: number;
  message: string;
}

/** A fault in what surrounds the code, such as a package that is not installed. It makes a check less than complete. */
export interface ContextIssue {
  file?: string;
  line?: number;
  code?: number;
  message: string;
}

export interface FileCheck {
  file: string;
  /** Why it was not checked, worded to follow its name. */
  skipped?: string;
  /** The config whose options were used; none for inferred options. */
  project?: string;
  diagnostics: TypeDiagnostic[];
  /** How many there are, including those past the limit. */
  total: number;
  contextIssues: ContextIssue[];
  /** Choices made on the caller's behalf. */
  notes: string[];
  facts?: TypeFact[];
}

export interface CheckResult {
  /** One for each file that was finished. */
  files: FileCheck[];
  /** Why the rest were not. */
  failure?: string;
}

/** All that the engine knows of a compiler. */
export interface TypeChecker {
  readonly compiler: string;
  check(request: CheckRequest, task: Task): Promise<CheckResult>;
  dispose(): Promise<void>;
}

export const MAX_DIAGNOSTICS = 100;

export const COMPILER = 'TypeScript 6.0.3';

/** The worker sends each file's result as it is ready, so a check that is stopped keeps what it finished. */
export type WorkerMessage = FileCheck | 'done';
