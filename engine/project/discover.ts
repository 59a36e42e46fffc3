import fs from 'node:fs';
import path from 'node:path';
import { diskProblem } from '../base/errors';
import { MAX_FOLDER_DEPTH, MAX_SOURCE_FILES } from '../base/limits';
import { comparePaths, leadsOutside, relativePath } from '../base/paths';
import { stampAt, type StampedCache } from '../base/stamp';
import { dialectOf } from './dialect';
import { foreignFolder, machineMadeName } from './foreign-code';
import { trackedSource } from './git-index';
import { IGNORE_FILES, IgnoreRules } from './ignore-rules';
import { findRepository, isLinkedWorktree } from './repository';
import type { Settings } from './settings';

export type SkipReason =
  | 'ignored'
  | 'excluded'
  | 'hidden'
  | 'dependencies'
  | 'build'
  | 'vendor'
  | 'generated'
  | 'minified'
  | 'worktrees'
  | 'links';

export interface Listing {
  /** Source files by relative path, each with its stamp. */
  files: Map<string, string>;
  /** Manifests and compiler settings, likewise. */
  configs: Map<string, string>;
  /** Pages, templates and other files that are not source, but may call it. */
  markup: string[];
  /** Source files and whole folders that were left out. A folder's path ends in `/`. */
  skipped: { path: string; reason: SkipReason }[];
  /** Folders that could not be listed. */
  unreadable: { file: string; reason: string }[];
  /** The limits that were reached, in words. */
  limits: string[];
  /** A warning for each pattern of the settings that matches nothing. */
  unmatched: string[];
}

const CONFIG_FILE =
  /^(?:package\.json|[jt]sconfig.*\.json|pnpm-workspace\.yaml|lerna\.json|deno\.jsonc?|jest\.config\.json)$/;
const MARKUP_FILE = /\.(?:html?|mdx|svx|ejs|pug|jade|hbs|handlebars|njk|liquid|marko|riot|gjs|gts|coffee)$/i;

/** Lists a project's source. Synchronous, which is several times faster, and so never run on the editor's own thread. */
export function discover(root: string, settings: Settings, cache: StampedCache, maxFiles = MAX_SOURCE_FILES): Listing {
  const listing: Listing = {
    files: new Map(),
    configs: new Map(),
    markup: [],
    skipped: [],
    unreadable: [],
    limits: [],
    unmatched: [],
  };
  const repository = findRepository(root);
  const base = root.endsWith(path.sep) ? root : root + path.sep;
  const inRepository = repository && repository.root !== root ? `${relativePath(repository.root, root)}/` : '';
  let tracked: Set<string> | undefined;
  let full = false;

  const isTracked = (name: string): boolean => {
    tracked ??=
      repository && cache.get(path.join(repository.gitFolder, 'index'), () => trackedSource(repository.gitFolder));
    return tracked?.has(inRepository + name) ?? false;
  };

  const list = (folder: string): fs.Dirent[] => {
    try {
      return fs.readdirSync(base + folder, { withFileTypes: true }).sort((a, b) => comparePaths(a.name, b.name));
    } catch (error) {
      listing.unreadable.push({ file: folder || './', reason: `The folder ${diskProblem(error)}.` });
      return [];
    }
  };

  const skipFile = (entry: fs.Dirent, file: string, rules: IgnoreRules): SkipReason | undefined => {
    if (settings.excludesFile(file)) return 'excluded';
    // The settings are the project's too, so they cannot admit a file from outside it.
    if (settings.names(file)) return entry.isSymbolicLink() && leadsOutside(root, base + file) ? 'links' : undefined;
    if (entry.name.startsWith('.')) return 'hidden';
    if (rules.verdict(file) === 'ignored' && !isTracked(file)) return 'ignored';
    // A link would count its target twice, or bring in a file from outside. A broken one is reported as unreadable.
    if (entry.isSymbolicLink() && stampAt(base + file)) return 'links';
    return machineMadeName(entry.name);
  };

  const skipFolder = (
    name: string,
    folder: string,
    rules: IgnoreRules,
    atPackageRoot: boolean,
  ): SkipReason | undefined => {
    if (settings.excludesFolder(folder)) return 'excluded';
    if (settings.names(folder)) return undefined;
    if (name.startsWith('.')) return 'hidden';
    const verdict = rules.verdict(`${folder}/`);
    const foreign = foreignFolder({
      name,
      list: () => list(`${folder}/`).map((entry) => entry.name),
      atRoot: name === folder,
      atPackageRoot,
      tracked: () => isTracked(folder) || (!repository && verdict === 'kept'),
      kept: verdict === 'kept',
    });
    return foreign ?? (verdict === 'ignored' && !isTracked(folder) ? 'ignored' : undefined);
  };

  const skip = (name: string, reason: SkipReason): void => {
    if (listing.skipped.length < MAX_SOURCE_FILES * 2) listing.skipped.push({ path: name, reason });
  };

  const walk = (folder: string, inherited: IgnoreRules, depth: number): void => {
    const entries = list(folder);
    const has = (name: string): boolean => entries.some((entry) => entry.name === name);
    if (folder && has('.git') && isLinkedWorktree(base + folder)) return skip(folder, 'worktrees');
    const rules = IGNORE_FILES.filter(has).reduce((all, name) => all.with(base + folder + name, folder), inherited);
    const atPackageRoot = !folder || has('package.json');
    for (const entry of entries) {
      if (full) return;
      const name = folder + entry.name;
      if (entry.isDirectory()) {
        if (entry.name === '.git') continue;
        const reason = skipFolder(entry.name, name, rules, atPackageRoot);
        if (reason) skip(`${name}/`, reason);
        else if (depth < MAX_FOLDER_DEPTH)
          walk(
            `${name}/`,
            settings.names(name) || rules.verdict(`${name}/`) === 'kept' ? rules.admitting(`${name}/`) : rules,
            depth + 1,
          );
        else if (listing.limits.length < 10)
          listing.limits.push(
            `${name} was not read: it is deeper than the limit of ${MAX_FOLDER_DEPTH} folder levels.`,
          );
      } else if (dialectOf(entry.name)) {
        const reason = skipFile(entry, name, rules);
        if (reason) skip(name, reason);
        else if (listing.files.size < maxFiles) listing.files.set(name, stampAt(base + name));
        else full = true;
      } else if (CONFIG_FILE.test(entry.name)) listing.configs.set(name, stampAt(base + name));
      else if (MARKUP_FILE.test(entry.name)) {
        if (listing.markup.length < maxFiles && !skipFile(entry, name, rules)) listing.markup.push(name);
      } else if (entry.isSymbolicLink() && !/\.\w+$/.test(entry.name)) skip(`${name}/`, 'links');
    }
  };

  walk('', IgnoreRules.above(root, repository, cache), 0);
  if (full) {
    listing.limits.push(
      `Discovery stopped at the limit of ${maxFiles.toLocaleString('en')} source files. Name a subfolder, or add "exclude" patterns to faultline.json.`,
    );
  } else listing.unmatched = settings.unmatched([...listing.files.keys(), ...listing.skipped.map(({ path }) => path)]);
  return listing;
}
