export const IMPORT_KINDS = ['import', 're-export', 'dynamic-import', 'require'] as const;

export type ImportKind = (typeof IMPORT_KINDS)[number];

export interface ImportFact {
  /** Missing where it is computed. */
  specifier?: string;
  /** In place of a specifier: the patterns of `import.meta.glob`, or a tag that a framework may import by itself. */
  globs?: string[];
  component?: string;
  line: number;
  kind: ImportKind;
  typeOnly?: true;
  /** It is type-only if the other file declares all these names as types. */
  unlessValues?: string[];
}

export interface ImportFacts {
  imports: ImportFact[];
  /** The exported names that are nothing but types. */
  types?: string[];
}
