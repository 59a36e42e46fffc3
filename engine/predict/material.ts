import type { Range } from './listing';
import type { Slice } from './slice';

/** Numbered lines from another file of the project. */
export interface Excerpt {
  file: string;
  /** What is defined, or which function is called. */
  name: string;
  listing: string;
}

/** Lines that are gone since the base. They stood above the present line `before`. */
export interface Removal {
  before: number;
  lines: string[];
}

export interface Change {
  /** The file did not exist at the base. */
  isNew: boolean;
  added: Range[];
  removed: Removal[];
}

export interface Context {
  definitions: Excerpt[];
  callSites: Excerpt[];
  leads: string[];
  /** Definitions that were found and did not fit. */
  omitted: number;
}

/** All that a model is shown for one review. */
export interface Material {
  file: string;
  lines: readonly string[];
  slice: Slice;
  context: Context;
  change?: Change;
  parseError?: string;
  multi: boolean;
}

/** True for a line that was added, or that stands next to where lines were only removed. */
export function isChanged({ isNew, added, removed }: Change, line: number): boolean {
  const replaced = (before: number): boolean => added.some(({ start }) => start === before);
  return (
    isNew ||
    added.some(({ start, end }) => start <= line && line <= end) ||
    removed.some(({ before }) => !replaced(before) && (line === before || line === before - 1))
  );
}
