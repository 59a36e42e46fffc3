import type { NamedFunction } from '../../syntax/function-facts';

/** A call that only the project's graph can resolve. `receiver` is the name of an object that was injected. */
export type ForeignCallee = [reference: number, name: string, receiver?: string];

/** A function of the same file, by its place among the summaries, or one that may be elsewhere. */
export type CalleeRef = number | ForeignCallee;

/**
 * Why a function's result can be nullish. `explicit`: it returns null or undefined beside a value. `argument-dependent`:
 * it does so only for some arguments, or by falling off a chain of cases. `lookup`: it returns a search's or a table's result.
 */
export type Nullability = 'explicit' | 'argument-dependent' | 'lookup';

/** What callers need to know of a function. Each number is a line unless it says otherwise. */
export interface FunctionSummary extends NamedFunction {
  /** The function is async, or all that it returns is plainly a promise. */
  promise?: true;
  /** The function awaits or throws outside any `try`. An async function without this catches everything. */
  rejects?: number;
  nullable?: [how: Nullability, line: number, value?: 'null' | 'undefined'];
  /** The function returns no value on any route. */
  void?: true;
  /** The function returns the result of this call, and nothing else. */
  forwards?: CalleeRef;
  neverReturns?: true;
  /** How many parameters the function declares, unless the last is a rest parameter. */
  takes?: number;
  /** The parameters, by index, that the function is sure to dereference without a test. */
  dereferences?: [index: number, line: number, name: string][];
  /** The parameters that the function reads members of and never awaits. */
  reads?: [index: number, line: number, name: string][];
}
