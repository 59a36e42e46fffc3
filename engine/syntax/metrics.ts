import type { NamedFunction } from './function-facts';

/** What is counted in a file or a function. docs/ranking.md defines each. */
export interface Metrics {
  lines: number;
  functions: number;
  branches: number;
  cyclomatic: number;
  cognitive: number;
  maxNesting: number;
  nestedLoops: number;
  longFunctions: number;
  asyncBoundaries: number;
  mutations: number;
  tryCatch: number;
  imports: number;
}

/** A function is long when it has more lines of its own than this. */
export const LONG_FUNCTION_LINES = 50;

/** A named function with its anonymous callbacks, and without the named functions inside it. */
export interface FunctionFacts extends NamedFunction {
  /** Its first line, which a decorator or a wrapper may put before `line`. */
  startLine: number;
  endLine: number;
  callback?: true;
  /** Of the top level alone, whose own line says nothing: where its most complex piece starts. */
  riskiestLine?: number;
  metrics: Metrics;
}

export function emptyMetrics(): Metrics {
  return {
    lines: 0,
    functions: 0,
    branches: 0,
    cyclomatic: 1,
    cognitive: 0,
    maxNesting: 0,
    nestedLoops: 0,
    longFunctions: 0,
    asyncBoundaries: 0,
    mutations: 0,
    tryCatch: 0,
    imports: 0,
  };
}
