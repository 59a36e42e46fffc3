import type { Reference } from './symbols/facts';

/** What two versions of a file are compared by. No hash depends on comments, layout or the kind of quotes. */
export interface Shape {
  /** In source order, `<module>` first. */
  functions: FunctionShape[];
  /** Top-level statements, without imports, types and the functions in them. */
  statements: { hash: number; line: number }[];
  imported: ImportedName[];
  tests: TestCase[];
}

export interface FunctionShape {
  name: string;
  line: number;
  /** Of its code, without its own name and the named functions inside it. */
  hash: number;
  /** How many nodes the hash covers. */
  size: number;
  parameters: Parameter[];
  async?: true;
  uses: Use[];
}

export interface Parameter {
  /** `{…}` or `[…]` for a pattern. */
  name: string;
  /** The alternatives of its written type. */
  types?: string[];
  optional?: true;
  rest?: true;
}

/** A call, a name handed to one, a decorator or a component's tag. */
export interface Use {
  /** As written, as in `this.orders.refund`. */
  path: string;
  line: number;
  reference: Reference;
  /** Missing where the name is not called here. `count` is missing where a spread hides it. */
  call?: { count?: number; hash: number; waits?: true };
}

/** A name taken from another module, or `*` where the module is loaded as a whole. */
export interface ImportedName {
  specifier: string;
  name: string;
  line: number;
}

export interface TestCase {
  title: string;
  /** The titles of the suites around it. */
  suite: string;
  hash: number;
  skipped?: true;
}
