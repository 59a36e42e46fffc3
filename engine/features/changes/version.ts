import type { ImportGraph } from '../../semantics/modules/model';
import type { CallGraph, Lookup } from '../../semantics/symbols/model';
import type { ChangedFile } from './changed-file';
import type { FunctionShape, Shape } from './shape/facts';

/** The project at the base, or now. The graphs are dear, and are built when first asked for. */
export interface Version {
  lookup: Lookup;
  /** Files that do not exist or cannot be parsed are missing from the result. */
  shapes(files: Iterable<string>): Promise<Map<string, Shape>>;
  imports(): Promise<ImportGraph>;
  calls(): Promise<CallGraph>;
}

export interface Comparison {
  before: Version;
  after: Version;
  /** The changed files whose two versions can be compared. */
  files: readonly ChangedFile[];
}

export interface PlacedFunction extends FunctionShape {
  /** The file that holds it in its own version. */
  file: string;
  /** The same file under its present path. */
  row: string;
}

/** `refund` for `this.orders.refund`. */
export const lastName = (path: string): string => path.slice(path.lastIndexOf('.') + 1);
