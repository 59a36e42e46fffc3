/** A call that only the project's graph can resolve. `receiver` is the name of an object that was injected. */
export type ForeignCallee = [reference: number, name: string, receiver?: string];

/** A function of the same file, by its place among the summaries, or one that may be elsewhere. */
export type CalleeRef = number | ForeignCallee;

/**
 * How a function can give nothing. `explicit`: it returns null or undefined beside a value. `echo`: only where it was
 * given nothing, or by falling off a chain of cases. `lookup`: it hands on the result of a search or a table.
 */
export type Emptiness = 'explicit' | 'echo' | 'lookup';

/** What callers need to know of a function. Each number is a line unless it says otherwise. */
export interface FunctionSummary {
  name: string;
  line: number;
  /** It is async, or all that it returns is plainly a promise. */
  promise?: true;
  /** It awaits or throws outside any `try`. An async function without this catches everything. */
  rejects?: number;
  empty?: [how: Emptiness, line: number, value?: 'null' | 'undefined'];
  /** It returns no value on any route. */
  void?: true;
  /** It returns the result of this call, and nothing else. */
  forwards?: CalleeRef;
  neverReturns?: true;
  /** How many arguments it looks at, unless that is open. */
  takes?: number;
  /** The parameters, by index, that it is sure to dereference without a test. */
  dereferences?: [index: number, line: number, name: string][];
  /** The parameters that it reads members of and never awaits. */
  reads?: [index: number, line: number, name: string][];
}
