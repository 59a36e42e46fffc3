import fs from 'node:fs';
import path from 'node:path';
import { parse, printParseErrorCode, type ParseError } from 'jsonc-parser';
import picomatch from 'picomatch';
import { ancestors, relativePath } from '../base/paths';
import { readText } from '../base/read-text';
import { isTestPath } from './test-paths';

export const SETTINGS_FILE = 'faultline.json';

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
  disabledDetectors: ReadonlySet<string>;
  /** What was wrong with the file. The rest of it still applies. */
  problems: string[];
}

const KEYS = ['include', 'exclude', 'tests', 'detectors'];

function findSettings(root: string): string | undefined {
  for (const folder of ancestors(root)) {
    if (fs.existsSync(path.join(folder, SETTINGS_FILE))) return folder;
    if (fs.existsSync(path.join(folder, '.git'))) break;
  }
  return undefined;
}

function parseSettings(text: string, problems: string[]): Record<string, unknown> {
  const errors: ParseError[] = [];
  const value: unknown = parse(text, errors, { allowTrailingComma: true, allowEmptyContent: true });
  const [error] = errors;
  if (error) {
    const line = text.slice(0, error.offset).split('\n').length;
    problems.push(`is not valid JSON (${printParseErrorCode(error.error)} on line ${line}), so none of it applies`);
  } else if (typeof value === 'object' && value && !Array.isArray(value)) {
    for (const key of Object.keys(value).filter((key) => key !== '$schema' && !KEYS.includes(key))) {
      problems.push(`has the unknown key ${JSON.stringify(key)}; the keys are ${KEYS.join(', ')}`);
    }
    return value as Record<string, unknown>;
  } else if (value !== undefined) problems.push('must hold an object, so none of it applies');
  return {};
}

function globsOf(value: unknown, key: string, problems: string[]): string[] {
  const list: unknown[] = [value ?? []].flat();
  const globs = list.filter(
    (glob): glob is string => typeof glob === 'string' && /[^\s!]/.test(glob) && glob.length < 1000,
  );
  if (globs.length < list.length) problems.push(`needs a list of glob patterns in "${key}"`);
  return globs.map((glob) =>
    glob
      .trim()
      .replaceAll('\\', '/')
      .replace(/^(!?)\.?\//, '$1')
      .replace(/\/$/, '')
      .replace(/^\.?$/, '**'),
  );
}

/** True or false by the last pattern that matches; undefined if none does. A folder's pattern covers what is in it. */
function matcher(globs: string[]): (file: string) => boolean | undefined {
  const rules = globs.toReversed().map((glob) => {
    const body = glob.replace(/^!/, '');
    const pattern = body.startsWith('*') && !body.includes('/') ? `**/${body}` : body;
    return { verdict: body === glob, matches: picomatch([pattern, `${pattern}/**`], { dot: true }) };
  });
  return (file) => rules.find(({ matches }) => matches(file))?.verdict;
}

function disabledOf(value: unknown, problems: string[]): Set<string> {
  const switches: [unknown, unknown][] = Array.isArray(value)
    ? value.map((name) => [name, false])
    : typeof value === 'object' || value === undefined
      ? Object.entries(value ?? {})
      : [[undefined, undefined]];
  const valid = switches.filter(
    ([name, state]) => typeof name === 'string' && [true, false, 'on', 'off'].includes(state as string),
  );
  if (valid.length < switches.length)
    problems.push('needs names with true or false in "detectors", as in { "undefined-name": false }');
  return new Set(valid.filter(([, state]) => state === false || state === 'off').map(([name]) => String(name)));
}

/** The nearest `faultline.json` at or above `root`, within its repository. */
export function loadSettings(root: string): Settings {
  const folder = findSettings(root);
  const { text = '', problem } = folder ? readText(path.join(folder, SETTINGS_FILE)) : {};
  const problems = problem ? [problem] : [];
  const values = parseSettings(text, problems);
  const prefix = folder && folder !== root ? `${relativePath(folder, root)}/` : '';
  const include = globsOf(values.include, 'include', problems);
  const exclude = globsOf(values.exclude, 'exclude', problems);
  const included = matcher(include);
  const excluded = matcher(exclude);
  const tests = matcher(globsOf(values.tests, 'tests', problems));
  const wanted = include.filter((glob) => !glob.startsWith('!'));
  const spelled = wanted.map((glob) => `${picomatch.scan(glob).base}/`);
  const takesBack = exclude.some((glob) => glob.startsWith('!'));
  const disabledDetectors = disabledOf(values.detectors, problems);
  return {
    identity: `${prefix}\n${problem}\n${text}`,
    excludesFile: (file) => excluded(prefix + file) === true || !(included(prefix + file) ?? wanted.length === 0),
    excludesFolder: (name) => !takesBack && excluded(prefix + name) === true,
    names: (name) => spelled.some((base) => base.startsWith(`${prefix}${name}/`)),
    isTest: (file) => tests(prefix + file) ?? isTestPath(file),
    disabledDetectors,
    problems: problems.map((cause) => `${SETTINGS_FILE} ${cause}.`),
  };
}
