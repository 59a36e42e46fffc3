import type { Reference } from '../../../semantics/symbols/extract/facts';
import type { NamedFunction, Signature } from '../../../syntax/function-facts';

/** What two versions of a file are compared by. No hash depends on comments, layout or the kind of quotes. */
export interface Shape {
  /** In source order, `<module>` first. */
  functions: FunctionShape[];
  /** Top-level statements, without imports, types and the functions in them. */
  statements: { hash: number; line: number }[];
  imported: ImportedName[];
  tests: TestCase[];
}

export interface FunctionShape extends NamedFunction, Signature {
  callback?: true;
  /** Of its code, without its own name and the named functions inside it. */
  hash: number;
  /** How many nodes the hash covers. */
  size: number;
  /** It gives a promise, by being `async`, by its written type or by what it returns. */
  promises?: true;
  uses: Use[];
}

/** A call, a name handed to one, a decorator or a component's tag. */
export interface Use {
  /** As written, as in `this.orders.refund`. */
  path: string;
  line: number;
  reference: Reference;
  /** Missing where the name is not called here. */
  call?: CallShape;
  /** The route or listener whose registration it is part of, as in `router.post("/orders")`. */
  route?: string;
}

export interface CallShape {
  /** Of the arguments. Missing where a spread hides it. */
  count?: number;
  hash: number;
  /** By position, the keys of each argument that is an object written out in full. */
  keys?: Record<number, string[]>;
  /** A promise would be handled here. */
  waits?: true;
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

declare module '../../../store/layer' {
  interface Layers {
    shape: Shape;
  }
}
