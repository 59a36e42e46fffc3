import fs from 'node:fs';
import { isBuiltin } from 'node:module';
import path from 'node:path';
import { ancestors, isInside, realPath, relativePath } from '../../../base/paths';
import { readText, type ReadResult } from '../../../base/read-text';
import { StampedCache } from '../../../base/stamp';
import { IGNORE_FILES, IgnoreRules } from '../../../project/ignore-rules';
import { findRepository } from '../../../project/repository';
import { mappedTargets } from '../../../semantics/modules/package-entries';
import { splitPackage } from '../../../semantics/modules/patterns';
import { isJson, textsOf, type Json } from '../../../semantics/modules/project-files';
import { Resolver } from '../../../semantics/modules/resolver';
import type { ProjectListing } from './protocol';

/** A file's `name` is relative to the root. An absent module's is the same from wherever it is imported. */
export type Found =
  { kind: 'project' | 'package' | 'builtin'; name: string } | { kind: 'absent'; name: string; why: string };

const PACKAGE_ENDINGS = ['', '.js', '.json', '.node', '.cjs', '.mjs', '/index.js', '/index.json', '/index.node'];
const isRelative = (specifier: string): boolean => /^\.\.?(?:\/|$)/.test(specifier);
const isHidden = (file: string): boolean => /(?:^|\/)\.[^./]/.test(file);

function isFile(file: string): boolean {
  try {
    return fs.statSync(file).isFile();
  } catch {
    return false;
  }
}

function manifestIn(folder: string): Json | undefined {
  try {
    const json: unknown = JSON.parse(readText(path.join(folder, 'package.json')).text ?? '');
    return isJson(json) ? json : undefined;
  } catch {
    return undefined;
  }
}

/** Decides what a specifier means, and so all that the sandbox can read: the project's modules and its packages'. */
export class ModuleFiles {
  readonly root: string;
  private readonly sources: Map<string, true>;
  private readonly resolver: Resolver;
  private readonly ignoreFiles = new StampedCache();

  constructor({ root, files, listing }: ProjectListing) {
    this.root = realPath(root);
    this.sources = new Map(files.map((file) => [file, true]));
    const readConfig = (file: string): ReadResult => readText(path.resolve(root, file));
    // The resolver knows only source. Told of JSON files too, it finds them behind an alias.
    const has = (file: string): boolean => this.sources.has(file) || this.isProjectData(file);
    this.resolver = new Resolver({ root, files: Object.assign(new Map(this.sources), { has }), listing, readConfig });
  }

  read(name: string): ReadResult {
    return readText(path.resolve(this.root, name));
  }

  /** A path that a script gives: from the root, with or without its extension. */
  fromRoot(file: string): Found {
    const relative = path.isAbsolute(file) ? relativePath(this.root, realPath(file)) : file;
    return this.fromProject('index.ts', `./${relative}`);
  }

  /** A script names a module as the file under review would import it, or by its path from the root. */
  named(reviewed: string, name: string): Found {
    const imported = this.fromProject(reviewed, name);
    if (imported.kind !== 'absent') return imported;
    const rooted = this.fromRoot(name);
    const isPath = /\.[cm]?[jt]sx?$/.test(name) && /^[^.@].*\//.test(name);
    return (rooted.kind === 'project' && /[./]/.test(name)) || isPath ? rooted : imported;
  }

  fromProject(from: string, specifier: string): Found {
    const { file, external, reason } = this.resolver.resolve(from, specifier, !/\.(?:mjs|mts|tsx?)$/.test(from));
    if (file !== undefined && this.staysInside(file)) return { kind: 'project', name: file };
    if (external !== undefined && !isRelative(specifier)) return this.fromPackage(from, specifier);
    const target = isRelative(specifier) ? path.posix.join(path.posix.dirname(from), specifier) : specifier;
    if (isRelative(specifier) && this.isProjectData(`${target}.json`))
      return { kind: 'project', name: `${target}.json` };
    if (reason === undefined && file === undefined && !isRelative(specifier)) {
      const installed = this.fromPackage(from, specifier);
      if (installed.kind === 'package') return installed;
    }
    const why =
      file === undefined ? (reason ?? 'It is not a module that may be read.') : 'It leads outside the project.';
    return { kind: 'absent', name: target.replace(/\.[cm]?[jt]sx?$/, ''), why };
  }

  /** As Node resolves, except that a package which offers only an ES module is found too. */
  fromPackage(from: string, specifier: string): Found {
    if (isBuiltin(specifier)) return { kind: 'builtin', name: specifier.replace(/^node:/, '') };
    const folder = path.dirname(path.resolve(this.root, from));
    const file = this.candidates(folder, specifier)
      .flatMap((target) => [target, ...textsOf(manifestIn(target)?.main).map((main) => path.join(target, main))])
      .flatMap((target) => PACKAGE_ENDINGS.map((ending) => target + ending))
      .find((target) => /\.(?:[cm]?js|json|node)$/.test(target) && isFile(target));
    if (file === undefined) return { kind: 'absent', name: specifier, why: 'It is not installed.' };
    const real = realPath(file);
    const name = relativePath(this.root, real);
    if (this.sources.has(name)) return { kind: 'project', name };
    const isInstalled = isInside(this.root, real)
      ? /(?:^|\/)node_modules\//.test(name)
      : ancestors(this.root).some((above) => isInside(path.join(above, 'node_modules'), real));
    if (isInstalled && !path.basename(real).startsWith('.env')) return { kind: 'package', name };
    return { kind: 'absent', name: specifier, why: 'It leads outside the project and its packages.' };
  }

  private candidates(folder: string, specifier: string): string[] {
    if (isRelative(specifier)) return [path.join(folder, specifier)];
    const [name, subpath] = splitPackage(specifier);
    const isInternal = specifier.startsWith('#');
    for (const above of ancestors(folder)) {
      const home = isInternal ? above : path.join(above, 'node_modules', name);
      const manifest = manifestIn(home);
      if (!manifest && (isInternal || !isFile(path.join(home, 'index.js')))) continue;
      const key = isInternal ? specifier : subpath ? `./${subpath}` : '.';
      const mapped = mappedTargets(isInternal ? manifest?.imports : manifest?.exports, key, {
        required: true,
        custom: [],
      });
      const plain = subpath ? [subpath] : [...textsOf(manifest?.main), ...textsOf(manifest?.module), 'index'];
      return (mapped.length > 0 ? mapped : plain).map((target) => path.join(home, target));
    }
    return [];
  }

  private staysInside(file: string): boolean {
    return isInside(this.root, realPath(path.resolve(this.root, file))) && !/(?:^|\/)\.env/.test(file);
  }

  /** Discovery lists no JSON files, so its rules are applied here. */
  private isProjectData(file: string): boolean {
    if (!file.endsWith('.json') || isHidden(file)) return false;
    const absolute = path.resolve(this.root, file);
    if (!isInside(this.root, absolute) || !isFile(absolute) || realPath(absolute) !== absolute) return false;
    let rules = IgnoreRules.above(this.root, findRepository(this.root), this.ignoreFiles);
    let folder = '';
    for (const segment of relativePath(this.root, absolute).split(/(?<=\/)/)) {
      for (const name of IGNORE_FILES) rules = rules.with(path.join(this.root, folder, name), folder);
      folder += segment;
      if (rules.verdict(folder) === 'ignored') return false;
    }
    return true;
  }
}
