import fs from 'node:fs';
import path from 'node:path';
import { parse, printParseErrorCode, type ParseError } from 'jsonc-parser';
import picomatch from 'picomatch';
import { z } from 'zod';
import { ancestors, relativePath } from '../base/paths';
import { readText } from '../base/read-text';
import { isTestPath } from './test-paths';

export const SETTINGS_FILE = 'faultline.json';
const MAX_WARNINGS_A_KEY = 5;

/** `faultline.json`, ready to ask. Paths are relative to the folder being analysed. */
export interface Settings {
  /** Differs whenever the answers below may. */
  identity: string;
  /** Ruled out by `exclude`, or by an `include` that does not match it. */
  excludesFile(file: string): boolean;
  excludesFolder(folder: string): boolean;
  /** An `include` pattern spells this path out, which overrides every rule that would leave it out. */
  names(fileOrFolder: string): boolean;
  isTest(file: string): boolean;
  /** Switched off for one file, after the overrides. */
  disabledIn(file: string): ReadonlySet<string>;
  /** Every name under a `detectors` key, known or not. */
  namedDetectors: ReadonlySet<string>;
  /** Warnings of patterns that match nothing, given all that was listed or left out. A folder's path ends in `/`. */
  unmatched(paths: readonly string[]): string[];
  /** What was wrong with the file. The rest of it still applies. */
  problems: string[];
}

const globSchema = z
  .string()
  .regex(/[^\s!]/)
  .max(999)
  .meta({
    description:
      'Relative to this file. A folder covers all that is in it, *.ext matches at any depth, ! takes back, and the last match wins.',
    patternErrorMessage: 'A pattern cannot be empty.',
  });
const globs = z.union([z.array(globSchema), globSchema]);
const globList = globs.meta({ default: [] }).optional();
export const detectorSwitch = z.literal([false, true, 'off', 'on']).meta({ default: false });

const switches = z.union([z.record(z.string(), detectorSwitch), z.array(z.string())]);
const overrideSchema = z.strictObject({ files: globs, detectors: switches });

/** `npm run docs` writes media/faultline.schema.json from this, with the detectors' names filled in. */
export const settingsSchema = z.strictObject({
  $schema: z.string().optional(),
  include: globList.describe(
    'Only these files are read. A folder that a pattern spells out, such as vendor/ours, is read even if Faultline would leave it out.',
  ),
  exclude: globList.describe('These files are left out, as well as ignored, built, vendored and generated code.'),
  tests: globList.describe(
    'These files are tests too. A pattern that starts with ! makes production code of what the conventions call a test.',
  ),
  detectors: switches.optional().describe('Set a detector to false to switch it off. A list of names does the same.'),
  overrides: z
    .array(overrideSchema)
    .optional()
    .describe('Switches detectors off or on for the files that match. A later entry wins.'),
});

const KEYS = Object.keys(settingsSchema.shape).filter((key) => key !== '$schema');

const NEEDS: Record<string, string> = {
  detectors: 'needs names with true or false in "detectors", as in { "undefined-name": false }',
  overrides: 'needs a list in "overrides", as in [{ "files": ["scripts"], "detectors": { "undefined-name": false } }]',
};

function findSettings(root: string): string | undefined {
  for (const folder of ancestors(root)) {
    if (fs.existsSync(path.join(folder, SETTINGS_FILE))) return folder;
    if (fs.existsSync(path.join(folder, '.git'))) break;
  }
  return undefined;
}

/** One problem for each key that breaks the schema. A null counts as not given. */
function problemsIn(values: Record<string, unknown>): string[] {
  const issues = settingsSchema.safeParse(values, { jitless: true }).error?.issues ?? [];
  const unknown = issues.flatMap((issue) => (issue.code === 'unrecognized_keys' ? issue.keys : []));
  return [
    ...unknown.map((key) => `has the unknown key ${JSON.stringify(key)}; the keys are ${KEYS.join(', ')}`),
    ...KEYS.filter((key) => values[key] !== null && issues.some((issue) => issue.path[0] === key)).map(
      (key) => NEEDS[key] ?? `needs a list of glob patterns in "${key}"`,
    ),
  ];
}

function parseSettings(text: string, problems: string[]): Record<string, unknown> {
  const errors: ParseError[] = [];
  const value: unknown = parse(text, errors, { allowTrailingComma: true, allowEmptyContent: true });
  const [error] = errors;
  if (error) {
    const line = text.slice(0, error.offset).split('\n').length;
    problems.push(`is not valid JSON (${printParseErrorCode(error.error)} on line ${line}), so none of it applies`);
  } else if (typeof value === 'object' && value && !Array.isArray(value)) {
    problems.push(...problemsIn({ ...value }));
    return { ...value };
  } else if (value !== undefined) problems.push('must hold an object, so none of it applies');
  return {};
}

/** The valid patterns among these, in one spelling. */
function globsOf(value: unknown): string[] {
  const valid = [value ?? []].flat().flatMap((entry) => globSchema.safeParse(entry).data ?? []);
  return valid.map((pattern) =>
    pattern
      .trim()
      .replaceAll('\\', '/')
      .replace(/^(!?)\.?\//, '$1')
      .replace(/\/$/, '')
      .replace(/^\.?$/, '**'),
  );
}

/** True or false by the last pattern that matches; undefined if none does. A folder's pattern covers what is in it. */
function matcher(patterns: string[]): (file: string) => boolean | undefined {
  const rules = patterns.toReversed().map((glob) => {
    const body = glob.replace(/^!/, '');
    const pattern = body.startsWith('*') && !body.includes('/') ? `**/${body}` : body;
    return { verdict: body === glob, matches: picomatch([pattern, `${pattern}/**`], { dot: true }) };
  });
  return (file) => rules.find(({ matches }) => matches(file))?.verdict;
}

/** Each detector's name, and whether it is on. */
function switchesOf(value: unknown): [string, boolean][] {
  if (Array.isArray(value)) return value.filter((name) => typeof name === 'string').map((name) => [name, false]);
  const entries = typeof value === 'object' ? Object.entries(value ?? {}) : [];
  return entries.map(([name, state]) => [name, state !== false && state !== 'off']);
}

const disabledBy = (states: [string, boolean][]): Set<string> =>
  new Set([...new Map(states)].flatMap(([name, on]) => (on ? [] : name)));

/** A folder that was left out was not looked into, so a pattern that points there may well match. */
function matchesAny(glob: string, paths: readonly string[]): boolean {
  const matches = matcher([glob]);
  const { base } = picomatch.scan(glob);
  return paths.some((name) =>
    name.endsWith('/')
      ? `${base}/`.startsWith(name) || matches(name.slice(0, -1)) !== undefined
      : matches(name) !== undefined,
  );
}

/** Whether it would match further down. Other patterns of `exclude` often name what exists only after a build. */
const isMisplaced = (glob: string, paths: readonly string[]): boolean =>
  !/^[!*]/.test(glob) && matchesAny(`**/${glob}`, paths);

/** The nearest `faultline.json` at or above `root`, within its repository. */
export function loadSettings(root: string): Settings {
  const folder = findSettings(root);
  const { text = '', problem } = folder ? readText(path.join(folder, SETTINGS_FILE)) : {};
  const problems = problem ? [problem] : [];
  const values = parseSettings(text, problems);
  const prefix = folder && folder !== root ? `${relativePath(folder, root)}/` : '';
  const include = globsOf(values.include);
  const exclude = globsOf(values.exclude);
  const included = matcher(include);
  const excluded = matcher(exclude);
  const testGlobs = globsOf(values.tests);
  const tests = matcher(testGlobs);
  const states = switchesOf(values.detectors);
  const disabledDetectors = disabledBy(states);
  const overrides = (Array.isArray(values.overrides) ? values.overrides : [])
    .flatMap((entry) => overrideSchema.safeParse(entry, { jitless: true }).data ?? [])
    .map(({ files, detectors }) => ({
      globs: globsOf(files),
      covers: matcher(globsOf(files)),
      states: switchesOf(detectors),
    }));
  const unmatched = (paths: readonly string[]): string[] => {
    // A part of the project cannot show that a pattern matches nothing, unless none of that part is included.
    if (prefix) {
      const files = paths.filter((name) => !name.endsWith('/'));
      const none = wanted.length > 0 && files.length > 0 && !files.some((file) => included(prefix + file));
      return none ? [`"include" in ${SETTINGS_FILE} matches no source file in ${prefix}.`] : [];
    }
    const idle = (patterns: string[]): string[] =>
      patterns.filter((glob) => !glob.startsWith('!') && !matchesAny(glob, paths));
    const lists = {
      include: idle(include),
      exclude: idle(exclude).filter((glob) => isMisplaced(glob, paths)),
      tests: idle(testGlobs),
      overrides: idle(overrides.flatMap((override) => override.globs)),
    };
    return Object.entries(lists).flatMap(([key, patterns]) =>
      patterns.slice(0, MAX_WARNINGS_A_KEY).map((glob) => {
        const hint = isMisplaced(glob, paths) ? ` To match at any depth, write "**/${glob}".` : '';
        return `The pattern ${JSON.stringify(glob)} in "${key}" of ${SETTINGS_FILE} matches no source file.${hint}`;
      }),
    );
  };
  const wanted = include.filter((glob) => !glob.startsWith('!'));
  const spelled = wanted.map((glob) => `${picomatch.scan(glob).base}/`);
  const takesBack = exclude.some((glob) => glob.startsWith('!'));
  return {
    identity: `${prefix}\n${problem}\n${text}`,
    excludesFile: (file) => excluded(prefix + file) === true || !(included(prefix + file) ?? wanted.length === 0),
    excludesFolder: (name) => !takesBack && excluded(prefix + name) === true,
    names: (name) => spelled.some((base) => base.startsWith(`${prefix}${name}/`)),
    isTest: (file) => tests(prefix + file) ?? isTestPath(file),
    disabledIn(file) {
      const applying = overrides.filter(({ covers }) => covers(prefix + file));
      return applying.length === 0
        ? disabledDetectors
        : disabledBy([...states, ...applying.flatMap((one) => one.states)]);
    },
    namedDetectors: new Set([...states, ...overrides.flatMap((one) => one.states)].map(([name]) => name)),
    unmatched,
    problems: problems.map((cause) => `${SETTINGS_FILE} ${cause}.`),
  };
}
