// The detectors import the compiler, which only workers may load. `npm run docs` copies what other threads need of
// their declarations into catalog.json.
import catalog from './catalog.json';
import type { Pattern } from './finding';

export interface DetectorInfo {
  /** Users write it in faultline.json and in ignore comments. The detector's file and test are named after it. */
  name: string;
  /** The strongest that its findings get. A firm detector also gives leads where its proof falls short. */
  tier: 'firm' | 'lead';
  pattern: Pattern;
  /** The diagnostics with which TypeScript, where it checks a file, reports the same fault on the same line. */
  typescriptCodes?: readonly number[];
  /** One sentence, shown in the docs, in SARIF and while editing faultline.json. */
  summary: string;
}

export const DETECTORS = catalog as readonly DetectorInfo[];

/** Needs two versions of the project, so it has no file among the detectors: `features/changes` makes its findings. */
export const BROKEN_USE: DetectorInfo = {
  name: 'broken-use',
  tier: 'firm',
  pattern: 'type_mismatch',
  summary: 'Code still uses an export or a function that the change removed or altered. Only with a base.',
};

/** The names of detectors that were removed or renamed. Settings and ignore comments may still use them. */
export const RETIRED_DETECTORS: readonly string[] = ['release-after-replace'];

const PATTERN_BY_NAME = new Map([...DETECTORS, BROKEN_USE].map(({ name, pattern }) => [name, pattern]));

export const patternOf = (detector: string): Pattern => PATTERN_BY_NAME.get(detector) ?? 'unknown';

export const isDetectorName = (name: string): boolean => PATTERN_BY_NAME.has(name) || RETIRED_DETECTORS.includes(name);
