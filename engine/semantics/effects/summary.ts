import type { NamedFunction } from '../../syntax/function-facts';

/** A call that only the project's graph can resolve. `receiver` is the name of an object that was injected. */
export type ForeignCallee = [reference: number, name: string, receiver?: string];

/** A function of the same file, by its place among the summaries, or one that may be elsewhere. */
export type CalleeRef = number | ForeignCallee;

/** A call in a summarised function. With `weak`, that function may know more about the outcome than the callee does. */
export type CallSite = [callee: CalleeRef, line: number, weak?: true];

/**
 * Why a function's result can be nullish.
 *
 * - `explicit`: it returns null or undefined when a search or a request has failed.
 * - `declared`: its written return type says so.
 * - `conditional`: it does so only for some arguments or in some state, which a caller may know.
 * - `lookup`: it returns the entry of a table.
 */
export type Nullability = 'explicit' | 'declared' | 'conditional' | 'lookup';

export type ParameterUse = [index: number, line: number, name: string];

/**
 * What one function's own text shows, and the calls on which the rest depends. `solve` combines these over the call
 * graph. Each number is a line unless it says otherwise.
 */
export interface FunctionSummary extends NamedFunction {
  /** It is async, is declared to return a promise, or returns nothing but promises of the platform and of libraries. */
  promise?: true;
  /** It throws outside any `try`, or waits there for something outside the project that can reject. */
  throws?: number;
  /** The project's functions that it awaits, or whose promise it returns, without catching. */
  awaits?: CallSite[];
  /** The project's functions whose result it returns. */
  returned?: CallSite[];
  /** Every route returns one of `returned`, or a promise. */
  forwards?: true;
  nullable?: [how: Nullability, line: number, value?: 'null' | 'undefined'];
  /** Its written type, or each value that it returns, rules out null and undefined. */
  present?: true;
  /** It returns no value on any route. */
  void?: true;
  neverReturns?: true;
  /** Some route ends the process, as a fatal error's handler does unless it is told not to. */
  mayExit?: true;
  /** Its only way out is past this call, so it returns only if that does. */
  endsIn?: CallSite;
  /** How many parameters it declares, unless the last is a rest parameter. */
  takes?: number;
  /** It calls its last parameter, as a function that takes a callback does. */
  callsLast?: true;
  /** The parameters, by index, that it throws on by design: in an assertion signature, or after a test. */
  checks?: number[];
  /** The parameters that it is sure to dereference without a test. */
  dereferences?: ParameterUse[];
  /** The parameters that it is sure to pass on without a test, each with the argument that it becomes. */
  passes?: [index: number, argument: number, call: CallSite][];
  /** The parameters that it reads members of and never awaits. */
  reads?: ParameterUse[];
}
