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

const POSSIBLY_NULL = [2531, 2532, 2533, 18047, 18048, 18049];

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
  'missing-export': {
    summary: 'An import or require takes a name that the module does not export.',
    tier: 'firm',
    pattern: 'undefined_name',
    typescriptCodes: [1192, 2305, 2339, 2459, 2460, 2551, 2613, 2614, 2724],
  },
  'use-before-initialisation': {
    summary: 'A variable or class is read before its declaration has run.',
    tier: 'firm',
    pattern: 'undefined_name',
    typescriptCodes: [2448, 2449, 2450, 2454],
  },
  'assignment-to-constant': {
    summary: 'A constant or an import is assigned to.',
    tier: 'firm',
    pattern: 'type_mismatch',
    typescriptCodes: [2588, 2632],
  },
  'use-then-check': {
    summary: 'A value is dereferenced, and only later tested for being there.',
    tier: 'firm',
    pattern: 'null_reference',
    typescriptCodes: POSSIBLY_NULL,
  },
  'check-then-use': {
    summary: 'A test admits that a value may be missing, and it is then dereferenced anyway.',
    tier: 'firm',
    pattern: 'null_reference',
    typescriptCodes: POSSIBLY_NULL,
  },
  'unset-variable': {
    summary: 'A variable is dereferenced while it still holds null or nothing.',
    tier: 'firm',
    pattern: 'null_reference',
    typescriptCodes: [2454, ...POSSIBLY_NULL],
  },
  'nullable-platform-result': {
    summary: 'A header, query parameter, stored item or other optional platform value is used unchecked.',
    tier: 'firm',
    pattern: 'null_reference',
    typescriptCodes: POSSIBLY_NULL,
  },
  'nullable-project-result': {
    summary: 'A project function can return nothing, and its caller does not check.',
    tier: 'firm',
    pattern: 'null_reference',
    typescriptCodes: POSSIBLY_NULL,
  },
  'nullable-argument': {
    summary: 'Null or undefined is passed to a function that dereferences it.',
    tier: 'firm',
    pattern: 'null_reference',
    typescriptCodes: [2345],
  },
  'optional-or-late-field': {
    summary: 'A field that is optional, or set in a later step, is dereferenced where it may be unset.',
    tier: 'firm',
    pattern: 'null_reference',
    typescriptCodes: POSSIBLY_NULL,
  },
  'typeof-object-null': {
    summary: 'A test for typeof "object" lets null through to a dereference.',
    tier: 'firm',
    pattern: 'null_reference',
    typescriptCodes: POSSIBLY_NULL,
  },
  'method-on-wrong-type': {
    summary: 'A method is called on a value whose type does not have it.',
    tier: 'firm',
    pattern: 'type_mismatch',
    typescriptCodes: [2339, 2349, 2551],
  },
  'call-or-member-mismatch': {
    summary: 'A call does not fit its function, or names a method that is defined nowhere.',
    tier: 'firm',
    pattern: 'type_mismatch',
    typescriptCodes: [2339, 2551, 2554],
  },
  'lost-this': {
    summary: 'A plain function or a detached method uses `this`, and is called without it.',
    tier: 'firm',
    pattern: 'null_reference',
    typescriptCodes: [2683],
  },
  'ignored-error': {
    summary: 'An error is logged or overlooked, and the result that never came is used.',
    tier: 'firm',
    pattern: 'null_reference',
  },
  'dropped-inner-promise': {
    summary: 'A then callback starts a promise and does not return it.',
    tier: 'firm',
    pattern: 'async_misuse',
  },
  'lost-update': {
    summary: 'Shared state is read before an await and written back after it.',
    tier: 'firm',
    pattern: 'race_condition',
  },
  'continues-after-reply': {
    summary: 'A branch reports an error or sends a reply, does not return, and the code replies again.',
    tier: 'firm',
    pattern: 'logic_error',
  },
  'release-after-replace': {
    summary: 'A field is given a fresh object and then released, so the old object never is.',
    tier: 'firm',
    pattern: 'resource_leak',
  },
  'constant-test': {
    summary: 'A test can have only one outcome, or does not ask what it seems to.',
    tier: 'firm',
    pattern: 'logic_error',
    typescriptCodes: [2367, 2839, 2845],
  },
  'changed-while-iterated': {
    summary: 'Elements are removed from an array by the loop that goes through it.',
    tier: 'firm',
    pattern: 'off_by_one',
  },
  'floating-promise': {
    summary: 'A promise is neither awaited nor given a handler, or escapes the try around it.',
    tier: 'firm',
    pattern: 'async_misuse',
  },
  'search-or-split-result': {
    summary: 'The result of a search, a match or a split is assumed to be there.',
    tier: 'firm',
    pattern: 'null_reference',
    typescriptCodes: POSSIBLY_NULL,
  },
  'stale-across-yield': {
    summary: 'Something is tested or read, other code gets to run, and the old answer is relied on.',
    tier: 'lead',
    pattern: 'race_condition',
  },
  'absent-value-converted': {
    summary: 'A value that may be absent is turned into text or parsed.',
    tier: 'lead',
    pattern: 'type_mismatch',
  },
  'async-callback-unheard': {
    summary: 'An async callback can reject, and what calls it ignores the promise.',
    tier: 'firm',
    pattern: 'unhandled_error',
  },
  'unreleased-subscription': {
    summary: 'A listener or timer is set up and never taken down.',
    tier: 'firm',
    pattern: 'resource_leak',
  },
  'unguarded-parse': {
    summary: 'Outside input is parsed by a function that throws, and nothing catches it.',
    tier: 'lead',
    pattern: 'unhandled_error',
  },
  'unhandled-io-error': {
    summary: 'A stream, socket, child process or file call can fail where nothing listens or catches.',
    tier: 'lead',
    pattern: 'unhandled_error',
  },
  'unvalidated-input': {
    summary: 'A field of a request, a message, a reply or a caught error is assumed to be there.',
    tier: 'lead',
    pattern: 'null_reference',
  },
  'partial-guard': {
    summary: 'A guard rules out a missing key, or one of null and undefined, and lets the other through.',
    tier: 'lead',
    pattern: 'null_reference',
  },
  'optional-elsewhere': {
    summary: 'A member that the file treats as optional in one place is dereferenced unchecked in another.',
    tier: 'lead',
    pattern: 'null_reference',
    typescriptCodes: POSSIBLY_NULL,
  },
  'unchecked-lookup': {
    summary: 'An entry of a table, a map or a list is assumed to exist.',
    tier: 'lead',
    pattern: 'null_reference',
    typescriptCodes: POSSIBLY_NULL,
  },
} satisfies Record<string, Omit<DetectorInfo, 'name'>>;

export type DetectorName = keyof typeof CATALOG;

/** Every detector. Where two report the same place, the stronger finding stands, and then the earlier here. */
export const DETECTORS: readonly DetectorInfo[] = Object.entries(CATALOG).map(([name, info]) => ({ name, ...info }));

export const patternOf = (detector: DetectorName): Pattern => CATALOG[detector].pattern;
