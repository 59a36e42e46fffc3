import type { CompilerSettings } from './compiler-settings';
import type { Package } from './packages';
import { bestPattern, withStar } from './patterns';
import { isJson, textsOf, type ProjectFiles } from './project-files';
import { indexFile, sourceFile } from './source-files';

const OUTPUT_FOLDER = /^(?:dist(?:[-_.]\w+)?|build|out|lib|esm?|cjs|mjs|umd|commonjs|types|typings|dev|prod)\//;
const SOURCE_FOLDERS = ['src', 'source', 'lib', ''];

/** The paths of an `exports` value, best first: declarations and other platforms' builds are a last resort. */
function leaves(value: unknown, required: boolean, depth = 0): string[] {
  if (typeof value === 'string') return [value];
  if (depth > 8) return [];
  if (Array.isArray(value)) return value.flatMap((each) => leaves(each, required, depth + 1));
  if (!isJson(value)) return [];
  const usual = [required ? 'require' : 'import', 'node', 'default'];
  const rank = (condition: string): number =>
    /source$/.test(condition) ? 0 : usual.includes(condition) ? 1 : condition.startsWith('types') ? 3 : 2;
  const conditions = Object.keys(value).sort((a, b) => rank(a) - rank(b));
  return conditions.flatMap((condition) => leaves(value[condition], required, depth + 1));
}

/** What an `exports` or `imports` table gives for a key. */
export function mappedTargets(table: unknown, key: string, required: boolean): string[] {
  const keys = isJson(table) ? Object.keys(table).filter((each) => /^[.#]/.test(each)) : [];
  if (!isJson(table) || keys.length === 0) return key === '.' ? leaves(table, required) : [];
  const match = bestPattern(keys, key);
  return match ? leaves(table[match.key], required).map((target) => withStar(target, match.star)) : [];
}

/** The paths that a manifest offers for a subpath, or for the package itself if that is empty. */
export function entryTargets({ manifest }: Package, subpath: string, required: boolean): string[] {
  const exported = mappedTargets(manifest.exports, subpath ? `./${subpath}` : '.', required);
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
