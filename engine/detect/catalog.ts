import type { Pattern } from './finding';

export interface DetectorInfo {
  name: string;
  summary: string;
  /** The strongest that its findings get. A firm detector also gives leads where its proof falls short. */
  tier: 'firm' | 'lead';
  pattern: Pattern;
  /** The diagnostics with which TypeScript, where it checks a file, reports the same fault on the same line. */
  typescriptCodes?: readonly number[];
}

const CATALOG = {
  'undefined-name': {
    summary: 'A name is used that no scope, runtime or project file declares.',
    tier: 'firm',
    pattern: 'undefined_name',
    typescriptCodes: [2304, 2552, 2570, 2580, 2581, 2582, 2591, 2592, 2593, 2662, 2663, 18004],
  },
  'promise-used-as-value': {
    summary: 'The result of an async call is tested, compared or read without await.',
    tier: 'firm',
    pattern: 'async_misuse',
    typescriptCodes: [2339, 2362, 2363, 2365, 2367, 2488, 2801],
  },
  'async-array-callback': {
    summary: 'An async callback is given to forEach, filter or another method that cannot wait for it.',
    tier: 'firm',
    pattern: 'async_misuse',
  },
  'loop-bound-includes-length': {
    summary: "A loop's index reaches an array's length and reads the element there.",
    tier: 'firm',
    pattern: 'off_by_one',
  },
} satisfies Record<string, Omit<DetectorInfo, 'name'>>;

export type DetectorName = keyof typeof CATALOG;

/** Every detector. Where two report the same place, the stronger finding stands, and then the earlier here. */
export const DETECTORS: readonly DetectorInfo[] = Object.entries(CATALOG).map(([name, info]) => ({ name, ...info }));

export const patternOf = (detector: DetectorName): Pattern => CATALOG[detector].pattern;
