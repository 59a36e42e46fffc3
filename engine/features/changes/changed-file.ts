export const CHANGES = ['added', 'modified', 'renamed', 'deleted'] as const;

/** A source file that differs from the base. */
export interface ChangedFile {
  /** Its path now, or the one it had if it was deleted. */
  file: string;
  change: (typeof CHANGES)[number];
  /** The old path of a renamed file. */
  from?: string;
  /** Normalised text. Undefined where the file does not exist, or `problem` says why not. */
  before?: string;
  after?: string;
  /** Why the two versions cannot be compared, worded to follow the file's name. */
  problem?: string;
}
