import type { ImportKind } from '../../syntax/imports/facts';

/** What the import graph answers. Every `file` is relative to the project, with `/`. */

export interface ImportEdge {
  from: string;
  to: string;
  line: number;
  kind: ImportKind;
  /** Nothing of it is left when the code runs. */
  typeOnly?: true;
}

export interface UnresolvedImport {
  line: number;
  specifier?: string;
  reason: string;
}

export interface Issue {
  file: string;
  reason: string;
}

export interface Neighbor {
  file: string;
  /** The shortest chain, always from importer to imported. */
  via: ImportEdge[];
}

export interface ImportGraph {
  /** The files whose imports were read. */
  readonly files: readonly string[];
  /** Files and configs that could not be read in full. */
  readonly issues: readonly Issue[];
  readonly unresolvedCount: number;
  /** One edge for each imported file: the first that is not type-only, if there is one. */
  importsOf(file: string): readonly ImportEdge[];
  importersOf(file: string): readonly ImportEdge[];
  unresolvedIn(file: string): readonly UnresolvedImport[];
  /** Names of packages and Node built-ins. */
  externalOf(file: string): readonly string[];
  /** Nearest first, then by path. With `runtime`, type-only edges are not followed. */
  neighbors(file: string, direction: 'dependencies' | 'dependents', depth: number, runtime?: boolean): Neighbor[];
  /** The shortest runtime cycle through each of the file's imports, starting at the file. */
  cyclesThrough(file: string): string[][];
}
