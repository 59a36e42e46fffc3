import { isBuiltin } from 'node:module';
import { comparePaths } from '../../base/paths';
import type { Issue } from './model';
import { CompilerConfigs, type CompilerSettings } from './compiler-settings';
import { entryTargets, mappedTargets, sourceOfTargets } from './package-entries';
import { Packages, type Package } from './packages';
import { bestPattern, splitPackage, withStar } from './patterns';
import { folderOf, isOutside, ProjectFiles, type Epoch, type ResolverHost } from './project-files';
import { indexFile, PLAIN_ORDER, sourceFile } from './source-files';

/** A source file, a package, why it is neither, or none of these for a stylesheet or other data. */
export interface Resolution {
  file?: string;
  external?: string;
  reason?: string;
}

const ASSET: Resolution = {};
const ASSET_NAME =
  /\.(?:json[c5]?|s?css|sass|less|styl|p(?:ost)?css|svg|png|jpe?g|gif|webp|avif|ico|bmp|woff2?|[ot]tf|eot|mp[34]|webm|wav|ogg|wasm|node|html?|mdx?|txt|csv|xml|ya?ml|toml|graphql|gql|sql|glsl|wgsl|vert|frag|hbs|ejs|pug|njk|pdf|po|webmanifest)$/i;
const PACKAGE_NAME = /^(?:@[\w.-]+\/)?\w[\w.-]*$/;

/** Aliases that Vue, Nuxt and SvelteKit set up without a config that could be read. */
const FRAMEWORK_ALIAS = /^(?:[@~]{1,2}|\$(?=lib(?:\/|$)))\/?(?<=[/$])(.*)/;

interface Request {
  from: string;
  folder: string;
  typed: boolean;
  required: boolean;
}

/** Resolves specifiers over a project's list of files, as its compiler, Node or its bundler would. */
export class Resolver {
  private readonly files: ProjectFiles;
  private readonly packages: Packages;
  private readonly configs: CompilerConfigs;
  private readonly settings = new Map<string, CompilerSettings[]>();

  constructor(host: ResolverHost, earlier?: Resolver) {
    this.files = new ProjectFiles(host, earlier?.files);
    this.packages = new Packages(this.files);
    this.configs = new CompilerConfigs(this.files, (name, from) => this.packages.find(name, from)?.folder);
  }

  /** Problems with the settings of any of the project's files. */
  issues(): Issue[] {
    const folders = new Map([...this.files.host.files.keys()].map((file) => [folderOf(file), file]));
    for (const file of folders.values()) this.settingsFor(file);
    for (const file of this.files.host.listing.configs.keys()) if (file.endsWith('package.json')) this.files.json(file);
    return [...this.epoch.issues].sort(([a], [b]) => comparePaths(a, b)).map(([, issue]) => issue);
  }

  /** The same object as the earlier resolver's, if all that one answered still holds. */
  get epoch(): Epoch {
    return this.files.epoch;
  }

  resolve(from: string, written: string, required = false): Resolution {
    // Bundlers allow loaders before a path and a query after it.
    const [specifier = '', query = ''] = written.slice(written.lastIndexOf('!') + 1).split('?');
    if (/(?:^|&)(?:raw|url|inline)\b/.test(query)) return ASSET;
    if (!specifier || specifier.includes('\0')) return { reason: 'It is not a path or the name of a package.' };
    const request = { from, folder: folderOf(from), typed: !/\.[cm]?jsx?$/.test(from), required };
    const found = /^\.\.?(?:\/|$)/.test(specifier) ? this.relative(specifier, request) : this.bare(specifier, request);
    return found.reason !== undefined && ASSET_NAME.test(specifier) ? ASSET : found;
  }

  private settingsFor(file: string): CompilerSettings[] {
    let settings = this.settings.get(file);
    if (!settings) this.settings.set(file, (settings = this.configs.settingsFor(file)));
    return settings;
  }

  private at(target: string, { typed, required }: Request, folderOnly = false): string | undefined {
    const file = folderOnly ? undefined : sourceFile(this.files, target, typed);
    if (file !== undefined || isOutside(target)) return file;
    const inner = this.packages.at(target);
    // `exports` has no say in an import by path.
    const targets = inner
      ? entryTargets({ ...inner, manifest: { ...inner.manifest, exports: undefined } }, '', required)
      : [];
    return (inner && this.sourceIn(inner, targets)) ?? indexFile(this.files, target, typed);
  }

  private sourceIn({ folder }: Package, targets: readonly string[]): string | undefined {
    return sourceOfTargets(this.files, folder, targets, this.configs.settingsIn(folder));
  }

  private relative(specifier: string, request: Request): Resolution {
    const target = this.files.join(request.folder, specifier);
    const file = this.at(target, request, /(?:^|\/)\.{0,2}$/.test(specifier));
    if (file !== undefined) return { file };
    if (ASSET_NAME.test(target)) return ASSET;
    for (const { rootDirs = [] } of this.settingsFor(request.from)) {
      const own = rootDirs.find((folder) => !folder || target.startsWith(`${folder}/`));
      for (const other of own === undefined ? [] : rootDirs) {
        const twin = this.at(this.files.join(other, `./${target.slice(own?.length)}`), request);
        if (twin !== undefined) return { file: twin };
      }
    }
    // A test or a launcher may import its package's own build.
    const [home] = this.packages.around(folderOf(target));
    const isBuilt = home && !isOutside(home.folder) && /^(?:build|ignored)$/.test(this.files.leftOut(target) ?? '');
    const source = isBuilt ? this.sourceIn(home, [`./${target.slice(home.folder.length)}`]) : undefined;
    return source === undefined ? this.missing(target) : { file: source };
  }

  private missing(target: string): Resolution {
    const installed = /(?:^|\/)node_modules\/(.+)/.exec(target)?.[1];
    if (installed) return { external: splitPackage(installed)[0] };
    if (this.files.read(`${target}.json`).problem !== 'does not exist') return ASSET;
    if (isOutside(target)) return { reason: 'It leads outside the directory.' };
    const leftOut = ['', ...PLAIN_ORDER].map((extension) => this.files.leftOut(target + extension)).find(Boolean);
    if (leftOut) return { reason: `It leads to ${target}, which is left out of the analysis (${leftOut}).` };
    const isData = /\.\w+$/.test(target) && !PLAIN_ORDER.some((extension) => target.endsWith(extension));
    if (isData && !/^(?:does not exist|is a folder)/.test(this.files.read(target).problem ?? '')) return ASSET;
    return { reason: `There is no source file at ${target || '.'}.` };
  }

  private bare(specifier: string, request: Request, hops = 0): Resolution {
    const { files } = this;
    let aliased: string | undefined;
    for (const { paths, baseUrl } of specifier.startsWith('node:') ? [] : this.settingsFor(request.from)) {
      const match = paths && bestPattern([...paths.table.keys()], specifier);
      for (const pattern of (match && paths.table.get(match.key)) ?? []) {
        const written = withStar(pattern, match?.star ?? '');
        const target = written.startsWith('/')
          ? files.join(`.${written}`)
          : files.join(baseUrl ?? paths?.folder ?? '', written);
        const file = this.at(target, request);
        if (file !== undefined) return { file };
        if (match?.key !== '*') aliased ??= target;
      }
      const file =
        baseUrl === undefined || isBuiltin(specifier) ? undefined : this.at(files.join(baseUrl, specifier), request);
      if (file !== undefined) return { file };
    }
    if (isBuiltin(specifier)) return { external: splitPackage(specifier)[0] };
    if (/^[a-z][\w+-]+:|^\$(?:app|env|service-worker)\b/.test(specifier)) return { external: specifier };
    if (specifier.startsWith('#') && hops === 0) return this.internal(specifier, request, aliased);

    const [name, subpath] = splitPackage(specifier);
    const local = this.packages.find(name, request.folder);
    if (local) return this.inPackage(local, subpath, request);
    const declared = this.packages.declared(name, request.folder);
    if (declared?.range.startsWith('workspace:'))
      return { reason: `The workspace package ${name} is not in the directory.` };
    if (declared) return { external: name };
    return aliased === undefined ? this.undeclared(specifier, request) : this.missing(aliased);
  }

  /** `#name`, from the `imports` of the nearest manifest. */
  private internal(specifier: string, request: Request, aliased: string | undefined): Resolution {
    const [home] = this.packages.around(request.folder);
    const targets = home ? mappedTargets(home.manifest.imports, specifier, request.required) : [];
    const [first] = targets;
    if (!home || first === undefined)
      return aliased === undefined
        ? { reason: 'No "imports" entry of the nearest package.json matches it.' }
        : this.missing(aliased);
    if (!first.startsWith('.')) return this.bare(first, request, 1);
    const file = this.sourceIn(home, targets);
    if (file !== undefined) return { file };
    return ASSET_NAME.test(first) ? ASSET : this.missing(this.files.join(home.folder, first));
  }

  private inPackage(local: Package, subpath: string, request: Request): Resolution {
    const targets = entryTargets(local, subpath, request.required);
    if (targets[0] !== undefined && ASSET_NAME.test(targets[0])) return ASSET;
    // A bundle's name says nothing of its source, which then stands where it usually does.
    const usual = subpath ? [`src/${subpath}`, subpath] : ['src/index', 'src/main', 'lib/index', 'index'];
    const file = this.sourceIn(local, [...targets, ...usual]);
    if (file !== undefined) return { file };
    return { reason: `The package in ${local.folder || '.'} has no source for ${targets[0] ?? 'its entry'}.` };
  }

  private undeclared(specifier: string, request: Request): Resolution {
    const home = this.packages.around(request.folder).find(({ folder }) => !isOutside(folder))?.folder ?? '';
    const inHome = (rest: string): string | undefined =>
      ['src', 'app', ''].map((folder) => this.at(this.files.join(home, folder, `./${rest}`), request)).find(Boolean);
    const rest = specifier.startsWith('/') ? specifier : FRAMEWORK_ALIAS.exec(specifier)?.[1];
    const file = rest === undefined ? undefined : inHome(rest);
    if (file !== undefined) return { file };
    const [name, subpath] = splitPackage(specifier);
    const twin = subpath ? inHome(specifier) : undefined;
    if (twin === undefined && PACKAGE_NAME.test(name)) return { external: name };
    const guess = twin === undefined ? '' : ` for ${twin}`;
    return {
      reason: `It is no declared package, and no tsconfig or jsconfig maps it. It may be a bundler's alias${guess}.`,
    };
  }
}
