import type { CompilerSettings } from './compiler-settings';
import type { Package } from './packages';
import { bestPattern, withStar } from './patterns';
import { isJson, textsOf, type ProjectFiles } from './project-files';
import { indexFile, sourceFile } from './source-files';

const OUTPUT_FOLDER = /^(?:dist(?:[-_.]\w+)?|build|out|lib|esm?|cjs|mjs|umd|commonjs|types|typings|dev|prod)\//;
const SOURCE_FOLDERS = ['src', 'source', 'lib', ''];

/** What chooses among the targets of an `exports` or `imports` entry. */
export interface Conditions {
  required: boolean;
  /** The compiler's `customConditions`. */
  custom: readonly string[];
  /** Only the targets that some platform would load, without declarations and the other module system's build. */
  loadable?: true;
}

/** The paths of an `exports` value, best first: declarations and other platforms' builds are a last resort. */
function leaves(value: unknown, given: Conditions, depth = 0): string[] {
  if (typeof value === 'string') return [value];
  if (depth > 8) return [];
  if (Array.isArray(value))
    return value.slice(0, given.loadable && 1).flatMap((each) => leaves(each, given, depth + 1));
  if (!isJson(value)) return [];
  const usual = [given.required ? 'require' : 'import', 'node', 'default'];
  const rank = (condition: string): number => {
    if (/source$/.test(condition) || given.custom.includes(condition)) return 0;
    return usual.includes(condition) ? 1 : /^(?:types|import$|require$|module$)/.test(condition) ? 3 : 2;
  };
  // Beside the importer's own module system, the default is the other system's build.
  const isLoaded = (condition: string): boolean =>
    rank(condition) < 3 && !(condition === 'default' && (usual[0] ?? '') in value);
  const conditions = Object.keys(value).filter((condition) => !given.loadable || isLoaded(condition));
  return conditions
    .sort((a, b) => rank(a) - rank(b))
    .flatMap((condition) => leaves(value[condition], given, depth + 1));
}

/** What an `exports` or `imports` table gives for a key. */
export function mappedTargets(table: unknown, key: string, conditions: Conditions): string[] {
  const keys = isJson(table) ? Object.keys(table).filter((each) => /^[.#]/.test(each)) : [];
  if (!isJson(table) || keys.length === 0) return key === '.' ? leaves(table, conditions) : [];
  const match = bestPattern(keys, key);
  return match ? leaves(table[match.key], conditions).map((target) => withStar(target, match.star)) : [];
}

/** The paths that a manifest offers for a subpath, or for the package itself if that is empty. */
export function entryTargets({ manifest }: Package, subpath: string, conditions: Conditions): string[] {
  const exported = mappedTargets(manifest.exports, subpath ? `./${subpath}` : '.', conditions);
  if (subpath) return exported.length > 0 ? exported : [subpath];
  const fields = ['main', 'module', 'svelte', 'types', 'typings'];
  return [...textsOf(manifest.source), ...exported, ...fields.flatMap((field) => textsOf(manifest[field]))];
}

/** Where the source of a built file may stand: by the compiler's settings, then by the usual names of folders. */
function sourcePlaces(files: ProjectFiles, folder: string, target: string, settings: CompilerSettings[]): string[] {
  const stem = files.join('.', target).replace(/(?:\.d)?\.[cm]?[jt]sx?$/, '');
  const whole = files.join(folder, stem);
  const inSourceFolders = (rest: string): string[] => SOURCE_FOLDERS.map((name) => files.join(folder, name, rest));
  const places = settings.flatMap(({ outDir, rootDir }) => {
    if (!outDir || !whole.startsWith(`${outDir}/`)) return [];
    const rest = whole.slice(outDir.length + 1);
    return rootDir === undefined ? inSourceFolders(rest) : [files.join(rootDir, rest)];
  });
  for (let rest = stem; OUTPUT_FOLDER.test(rest);) {
    rest = rest.slice(rest.indexOf('/') + 1);
    // A hand-written `lib/index.js` is not built from the `index.js` beside its folder.
    places.push(...inSourceFolders(rest).slice(0, sourceFile(files, whole, false) ? 2 : undefined));
  }
  return places;
}

/** The source behind the first of a package's targets that has any. */
export function sourceOfTargets(
  files: ProjectFiles,
  folder: string,
  targets: readonly string[],
  settings: CompilerSettings[],
): string | undefined {
  let declarations: string | undefined;
  for (const target of targets) {
    for (const place of [...sourcePlaces(files, folder, target, settings), files.join(folder, target)]) {
      const found = sourceFile(files, place, true) ?? indexFile(files, place, true);
      if (found && !/\.d\.[cm]?ts$/.test(found)) return found;
      declarations ??= found;
    }
  }
  return declarations;
}
