/**
 * Names one function in one version of a file, and is the same in every fact layer. It is the number of the node that
 * gives the function its name, so the functions that one wrapper or one route takes share it, as they share their name.
 */
export type FunctionId = number;

/** What every record of a function starts with. Join such records by `id`. */
export interface NamedFunction {
  id: FunctionId;
  /** `name`, `Owner.member`, `router.post("/orders")` or `<module>`. */
  name: string;
  /** The line of its name. */
  line: number;
}

/** A file's top-level code. */
export const TOP_LEVEL: NamedFunction = { id: 0, name: '<module>', line: 1 };

/** A TypeScript annotation as it is written. Aliases are not followed. */
export interface WrittenType {
  /** The members of a union, or else the one type, without white space: `['User', 'null']`, `['never']`. */
  alternatives: string[];
  /** `T` of `Promise<T>` and `PromiseLike<T>`. */
  awaited?: WrittenType;
  /** Of `x is T` and `asserts x`. The alternatives are then what the call gives: `boolean` or `void`. */
  predicate?: { parameter: string; asserts?: true; type?: WrittenType };
}

export interface Parameter {
  /** `{…}` or `[…]` for a pattern. */
  name: string;
  type?: WrittenType;
  /** The keys that a `{…}` pattern without a rest takes. Only a type written in place can make one `required`. */
  keys?: { name: string; required?: true }[];
  /** It has a `?` or a default, or is a rest parameter. */
  optional?: true;
  rest?: true;
}

/** What the head of a function says. */
export interface Signature {
  /** By argument position, so without TypeScript's `this` parameter. */
  parameters: Parameter[];
  returns?: WrittenType;
  async?: true;
  generator?: true;
}

/** How many arguments a function needs and takes. `most` is Infinity with a rest parameter. */
export function arityOf(parameters: readonly Parameter[]): { least: number; most: number } {
  return {
    least: parameters.findLastIndex(({ optional }) => !optional) + 1,
    most: parameters.at(-1)?.rest ? Infinity : parameters.length,
  };
}
