import picomatch from 'picomatch';
import satisfies from 'semver/functions/satisfies';
import validRange from 'semver/ranges/valid';
import type * as Yaml from 'yaml';
import { folderOf, isJson, isOutside, textOf, textsOf, type Json, type ProjectFiles } from './project-files';

export interface Package {
  folder: string;
  manifest: Json;
}

const DEPENDENCY_FIELDS = ['dependencies', 'devDependencies', 'peerDependencies', 'optionalDependencies'];

/** The `packages` list of a pnpm-workspace.yaml, as far as it can be read. */
function pnpmPatterns(text: string): string[] {
  // eslint-disable-next-line @typescript-eslint/no-require-imports -- only a project with this file pays for loading the parser
  const { parseDocument, isScalar, isSeq } = require('yaml') as typeof Yaml;
  const list = parseDocument(text, { schema: 'failsafe', uniqueKeys: false }).get('packages');
  return isSeq(list) ? list.items.filter(isScalar).flatMap(({ value }) => textOf(value) || []) : [];
}

/** A package whose version is outside the range is not the one that gets installed. */
function fits({ version }: Json, range: string): boolean {
  const isRange = typeof version === 'string' && validRange(range) !== null;
  return !isRange || satisfies(version, range, { includePrerelease: true });
}

/** The project's own packages, known from manifests alone, so that nothing needs to be installed or linked. */
export class Packages {
  private readonly enclosing = new Map<string, Package[]>();
  private readonly memberships = new Map<string, (folder: string) => boolean>();
  private byName?: Map<string, Package[]>;

  constructor(private readonly files: ProjectFiles) {}

  at(folder: string): Package | undefined {
    const file = this.files.join(folder, 'package.json');
    const manifest = this.files.hasConfig(file) ? this.files.json(file) : undefined;
    return manifest && { folder, manifest };
  }

  /** The packages that a folder lies in, innermost first. */
  around(folder: string): Package[] {
    let found = this.enclosing.get(folder);
    if (!found)
      this.enclosing.set(folder, (found = this.files.upFrom(folder).flatMap((above) => this.at(above) ?? [])));
    return found;
  }

  /** The folder of the innermost package around a folder, or else the root. */
  homeOf(folder: string): string {
    return this.around(folder).find((each) => !isOutside(each.folder))?.folder ?? '';
  }

  /** The version range under which a package around the folder depends on a name. */
  declared(name: string, from: string): { range: string; folder: string } | undefined {
    for (const { folder, manifest } of this.around(from)) {
      for (const field of DEPENDENCY_FIELDS) {
        const table = manifest[field];
        const range = isJson(table) ? textOf(table[name]) : undefined;
        if (range !== undefined) return { range, folder };
      }
    }
    return undefined;
  }

  /** The package of the project that a name means in a folder. A fixture that calls itself `react` is not one. */
  find(name: string, from: string): Package | undefined {
    const { range = '', folder = '' } = this.declared(name, from) ?? {};
    const linked = /^(?:file:|link:|portal:|workspace:(?=\.))(.+)/.exec(range)?.[1];
    if (linked !== undefined) return this.at(this.files.join(folder, linked));
    if (range.startsWith('npm:')) return undefined;
    const named = this.named(/^workspace:(.+)@/.exec(range)?.[1] ?? name).filter(({ manifest }) =>
      fits(manifest, range),
    );
    if (named.length === 0) return undefined;
    for (const above of this.files.upFrom(from)) {
      const installed = this.files.join(above, 'node_modules', name);
      const found = named.find(
        (each) => each.folder === installed || (each.folder === above && !range) || this.membership(above)(each.folder),
      );
      if (found) return found;
    }
    return range.startsWith('workspace:') ? named[0] : undefined;
  }

  /** pnpm links a workspace package for a plain range only if it is set to, and else takes the registry's. */
  mayBeInstalled(name: string, from: string): boolean {
    const range = this.declared(name, from)?.range;
    const isPnpm = (folder: string): boolean => this.files.hasConfig(this.files.join(folder, 'pnpm-workspace.yaml'));
    return range !== undefined && validRange(range) !== null && this.files.upFrom(from).some(isPnpm);
  }

  private named(name: string): Package[] {
    if (!this.byName) {
      this.byName = new Map();
      for (const file of this.files.host.listing.configs.keys()) {
        const found = /(?:^|\/)package\.json$/.test(file) ? this.at(folderOf(file)) : undefined;
        const own = textOf(found?.manifest.name);
        if (found && own) this.byName.set(own, [...(this.byName.get(own) ?? []), found]);
      }
    }
    return this.byName.get(name) ?? [];
  }

  /** Tells whether a folder is among the workspaces that `top` lists. */
  private membership(top: string): (folder: string) => boolean {
    let test = this.memberships.get(top);
    if (test) return test;
    const { files } = this;
    const [pnpm, lerna] = [files.join(top, 'pnpm-workspace.yaml'), files.join(top, 'lerna.json')];
    const workspaces = this.at(top)?.manifest.workspaces;
    const patterns = [
      ...textsOf(isJson(workspaces) ? workspaces.packages : workspaces),
      ...(files.hasConfig(pnpm) ? pnpmPatterns(files.read(pnpm).text ?? '') : []),
      ...(files.hasConfig(lerna) ? textsOf(files.json(lerna)?.packages ?? 'packages/*') : []),
    ];
    const matching = (negated: boolean): ((folder: string) => boolean) => {
      const globs = patterns.filter((each) => each.startsWith('!') === negated && each.length < 1000);
      const matches = picomatch(
        globs.map((glob) => files.join(top, glob.replace(/^!/, '')) || '.'),
        { dot: true },
      );
      return (folder) => matches(folder || '.');
    };
    const [included, excluded] = [matching(false), matching(true)];
    this.memberships.set(top, (test = (folder) => included(folder) && !excluded(folder)));
    return test;
  }
}
