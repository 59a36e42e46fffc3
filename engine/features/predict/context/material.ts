import type { Change } from '../change';
import type { Slice } from './slice';

/** Numbered lines from another file of the project. */
export interface Excerpt {
  file: string;
  /** What is defined, or which function is called. */
  name: string;
  listing: string;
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
  /** Where look-ups may reach, if there are to be any. */
  investigate?: 'this file' | 'the project';
  /** The text of an error that the model is to explain. */
  failure?: string;
}
