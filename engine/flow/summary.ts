/** A function of the same file, by its place among the summaries, or a call that only the project's graph can resolve. */
export type CalleeRef = number | { path: string; line: number; offset: number };

/** What callers need to know of a function. The numbers are lines. */
export interface FunctionSummary {
  name: string;
  line: number;
  /** It is async, or all that it returns is plainly a promise. */
  promise?: true;
}
