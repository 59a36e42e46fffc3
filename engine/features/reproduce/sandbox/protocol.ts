import type { Listing } from '../../../project/discover';
import type { TestRequest, WrittenTest } from '../regression/plan';

/** The name under which a script appears in stack traces. */
export const SCRIPT = '<script>';

export type Part = 'control' | 'trigger';

/** What the worker may know of a project. It reads the other texts itself. */
export interface ProjectListing {
  root: string;
  files: string[];
  listing: Pick<Listing, 'configs' | 'skipped'>;
}

/** One part of a script, to be run in a fresh engine. */
export interface Run {
  script: string;
  part: Part;
  /** The file under review. */
  file: string;
  /** The line to watch. Absent once edits may have moved it. */
  line?: number;
  /** Text that stands in for files on disk: unsaved changes, and a fix. */
  texts: ReadonlyMap<string, string>;
  /** Takes the other branch wherever a module tests a stand-in while it loads. */
  otherBranch?: boolean;
}

export interface Frame {
  file: string;
  line: number;
}

export interface Failure {
  kind: 'throw' | 'rejection' | 'assertion' | 'hang';
  message: string;
  /** In the project and the script, innermost first. */
  frames: Frame[];
}

export interface Stub {
  name: string;
  why: string;
}

/**
 * What was done with a stand-in. `tested` took a branch or a value from it. `used` read what one of its calls gave, or
 * relied on it to call back, and so could explain why something did not happen.
 */
export type StandInUse = 'called' | 'given-callback' | 'passed' | 'used' | 'tested';

/** What the host saw of a run, up to its first failure. */
export interface Observation {
  failure?: Failure;
  /** Why the run shows nothing, in sentences: a limit, a mistake in the script, a module that did not load. */
  obstacle?: string;
  lineRan: boolean;
  /** Names of stand-ins, by what was done with them. */
  tested: string[];
  testedOnLoad: string[];
  used: string[];
  stubs: Stub[];
  logs: string[];
}

export type Job = Run | TestRequest;

/** `alive` says that the worker has got as far as another module. */
export type WorkerMessage = 'alive' | Observation | WrittenTest;

export const blocked = (obstacle?: string): Observation => ({
  obstacle,
  lineRan: false,
  tested: [],
  testedOnLoad: [],
  used: [],
  stubs: [],
  logs: [],
});
