import { isBuiltin } from 'node:module';
import { comparePaths } from '../../base/paths';
import type { Issue } from './model';
import { autoImportsIn, type AutoImports } from './auto-imports';
import { BundlerAliases } from './bundler-aliases';
import { CompilerConfigs, type CompilerSettings } from './compiler-settings';
import { entryTargets, mappedTargets, sourceOfTargets, type Conditions } from './package-entries';
import { Packages, type Package } from './packages';
import { bestPattern, globbed, splitPackage, withStar } from './patterns';
import { PLATFORM_SUFFIXES, platformFiles } from './platforms';
import { folderOf, isOutside, ProjectFiles, type Epoch, type ResolverHost } from './project-files';
import { indexFile, PLAIN_ORDER, sourceFile } from './source-files';

/** A source file, a package, why it is neither, or none of these for a stylesheet or other data. */
export interface Resolution {
  file?: string;
  external?: string;
  reason?: string;
  /** Further files that it means: on another platform, under other conditions, or as further matches of a glob. */
  also?: string[];
  /** The answer may be wrong: a registry's package may stand for the file, or an unread alias for the package. */
  doubtful?: true;
}

const ASSET: Resolution = {};
const ASSET_NAME =
  /\.(?:json[c5]?|s?css|sass|less|styl|p(?:ost)?css|svg|png|jpe?g|gif|webp|avif|ico|bmp|woff2?|[ot]tf|eot|mp[34]|webm|wav|ogg|wasm|node|html?|mdx?|txt|csv|xml|ya?ml|toml|graphql|gql|sql|glsl|wgsl|vert|frag|hbs|ejs|pug|njk|pdf|po|webmanifest)$/i;
const PACKAGE_NAME = /^(?:@[\w.-]+\/)?\w[\w.-]*$/;

/** Aliases that Vue, Nuxt and SvelteKit set up without a config that could be read. */
const FRAMEWORK_ALIAS = /^(?:[@~]{1,2}|\$(?=lib(?:\/|$)))\/?(?<=[/$])(.*)/;

interface Request extends Conditions {
  from: string;
  folder: string;
  typed: boolean;
  /** What may stand before a file's extension, best first. */
  suffixes: string[];
}

const among = ([file, ...also]: string[]): Resolution => (also.length > 0 ? { file, also } : { file });

/** Resolves specifiers over a project's list of files, as its compiler, Node or its bundler would. */
export class Resolver {
  private readonly files: ProjectFiles;
  readonly packages: Packages;
  private readonly configs: CompilerConfigs;
  private readonly aliases: BundlerAliases;
  private readonly automatic = new Map<string, AutoImports>();
  private readonly settings = new Map<string, CompilerSettings[]>();

  constructor(host: ResolverHost, earlier?: Resolver) {
    this.files = new ProjectFiles(host, earlier?.files);
    this.packages = new Packages(this.files);
    this.aliases = new BundlerAliases(this.files);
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
    // SvelteKit and React Router generate these types beside each route.
    if (/^\.\/(?:\$types(?:\.js)?$|\+types\/)/.test(specifier)) return ASSET;
    const request = this.requestOf(from, required);
    const found = /^\.\.?(?:\/|$)/.test(specifier) ? this.relative(specifier, request) : this.bare(specifier, request);
    if (found.file === undefined) return found.reason !== undefined && ASSET_NAME.test(specifier) ? ASSET : found;
    const isPlain =
      request.suffixes.length === 0 && !PLATFORM_SUFFIXES.some((each) => each && found.file?.includes(`${each}.`));
    if (found.also || isPlain) return found;
    const suffixes = [...new Set([...request.suffixes, ...PLATFORM_SUFFIXES])];
    return { ...found, ...among(platformFiles(this.files, found.file, specifier, suffixes)) };
  }

  /** The source files that `import.meta.glob` loads. */
  resolveGlob(from: string, patterns: readonly string[]): Resolution {
    const found = globbed(this.files.host.files.keys(), patterns, (base) => this.globBase(base, from));
    return found.length > 0 ? among(found) : ASSET;
  }

  autoImports(from: string): AutoImports {
    const home = this.homeOf(folderOf(from));
    let found = this.automatic.get(home);
    if (!found) this.automatic.set(home, (found = autoImportsIn(this.files, this.packages, home)));
    return found;
  }

  /** The file of a component that a template names without an import. */
  resolveComponent(from: string, name: string): Resolution {
    const { components, declared } = this.autoImports(from);
    const listed = declared.get(name);
    if (listed) return this.resolve(listed.from, listed.specifier);
    const files = components.get(name) ?? components.get(name.replace(/^Lazy/, ''));
    return files ? among(files) : ASSET;
  }

  /** The folder of the innermost package around a folder. */
  homeOf(folder: string): string {
    return this.packages.homeOf(folder);
  }

  dependsOn(file: string, name: string): boolean {
    return this.packages.declared(name, folderOf(file)) !== undefined;
  }

  private globBase(base: string, from: string): string {
    const folder = folderOf(from);
    if (base.startsWith('.')) return this.files.join(folder, base);
    const [mapped] = [...this.pathTargets(`${base}/`, from), ...this.aliases.targets(base, folder)];
    return mapped ?? this.files.join(this.homeOf(folder), `./${base.replace(/^[@~](?=\/|$)|^\$(?=lib)/, 'src/')}`);
  }

  private requestOf(from: string, required: boolean): Request {
    const [{ moduleSuffixes, customConditions: custom = [] } = {}] = this.settingsFor(from);
    const suffixes = moduleSuffixes ?? (this.dependsOn(from, 'react-native') ? PLATFORM_SUFFIXES : []);
    return { from, folder: folderOf(from), typed: !/\.[cm]?jsx?$/.test(from), required, custom, suffixes };
  }

  private settingsFor(file: string): CompilerSettings[] {
    let settings = this.settings.get(file);
    if (!settings) this.settings.set(file, (settings = this.configs.settingsFor(file)));
    return settings;
  }

  private at(target: string, request: Request, folderOnly = false): string | undefined {
    const { typed, suffixes } = request;
    const file = folderOnly ? undefined : sourceFile(this.files, target, typed);
    if (file !== undefined || isOutside(target)) return file;
    const inner = this.packages.at(target);
    // `exports` has no say in an import by path.
    const targets = inner
      ? entryTargets({ ...inner, manifest: { ...inner.manifest, exports: undefined } }, '', request)
      : [];
    const plain = (inner && this.sourceIn(inner, targets)) ?? indexFile(this.files, target, typed);
    if (plain !== undefined) return plain;
    const stems = [...suffixes, ...PLATFORM_SUFFIXES].flatMap((each) =>
      each ? [target + each, `${target}/index${each}`] : [],
    );
    return stems.map((stem) => sourceFile(this.files, stem, typed)).find(Boolean);
  }

  /** The file that was chosen from a package's table, with those that other conditions would choose. */
  private withRivals(file: string, home: Package, table: unknown, key: string, request: Request): Resolution {
    const targets = mappedTargets(table, key, { ...request, loadable: true });
    const rivals = targets.length > 1 ? targets.flatMap((target) => this.sourceIn(home, [target]) ?? []) : [];
    return among([...new Set([file, ...rivals.filter((each) => !/\.d\.[cm]?ts$/.test(each))])]);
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

  /** Where the compiler's `paths` put a specifier. The pattern `*` fits every package too, and is asked for apart. */
  private pathTargets(specifier: string, from: string, withWildcard = false): string[] {
    const { files } = this;
    return this.settingsFor(from).flatMap(({ paths, baseUrl }) => {
      const match = paths && bestPattern([...paths.table.keys()], specifier);
      const patterns = match && (withWildcard || match.key !== '*') ? (paths.table.get(match.key) ?? []) : [];
      const targets = patterns
        .map((pattern) => withStar(pattern, match?.star ?? ''))
        .map((each) =>
          each.startsWith('/') ? files.join(`.${each}`) : files.join(baseUrl ?? paths?.folder ?? '', each),
        );
      return withWildcard && baseUrl !== undefined ? [...targets, files.join(baseUrl, specifier)] : targets;
    });
  }

  private firstAt(targets: readonly string[], request: Request): string | undefined {
    for (const target of targets) {
      const file = this.at(target, request);
      if (file !== undefined) return file;
    }
    return undefined;
  }

  private bare(specifier: string, request: Request, hops = 0): Resolution {
    const { from, folder, required } = request;
    if (specifier.startsWith('node:')) return { external: splitPackage(specifier)[0] };
    // A bundler takes `util` from `baseUrl`, and Node's `require` takes its own.
    const mapped = this.firstAt(this.pathTargets(specifier, from, !(required && isBuiltin(specifier))), request);
    if (mapped !== undefined && !isBuiltin(specifier)) return { file: mapped };
    if (mapped !== undefined && mapped !== from) return { file: mapped, doubtful: true };
    const [aliased] = this.pathTargets(specifier, from);
    const [name, subpath] = splitPackage(specifier);
    // A config that maps an installed package gives it a stand-in, mostly for tests.
    const declared = this.packages.declared(name, folder);
    const local = this.packages.find(name, folder);
    const mayBeAlias = !declared && !local && !isBuiltin(specifier);
    const bundled = mayBeAlias ? this.firstAt(this.aliases.targets(specifier, folder), request) : undefined;
    if (bundled !== undefined) return { file: bundled };
    if (isBuiltin(specifier)) return { external: splitPackage(specifier)[0] };
    if (/^[a-z][\w+-]+:|^\$(?:app|env|service-worker)\b/.test(specifier)) return { external: specifier };
    if (specifier.startsWith('#') && hops === 0) return this.internal(specifier, request, aliased);

    if (local) {
      const found = this.inPackage(local, subpath, request);
      return this.packages.mayBeInstalled(name, folder) ? { ...found, doubtful: true } : found;
    }
    if (declared?.range.startsWith('workspace:'))
      return { reason: `The workspace package ${name} is not in the directory.` };
    if (declared) return { external: name };
    return aliased === undefined ? this.undeclared(specifier, request) : this.missing(aliased);
  }

  /** `#name`, from the `imports` of the nearest manifest. */
  private internal(specifier: string, request: Request, aliased: string | undefined): Resolution {
    const [home] = this.packages.around(request.folder);
    const targets = home ? mappedTargets(home.manifest.imports, specifier, request) : [];
    const [first] = targets;
    if (!home || first === undefined)
      return aliased === undefined
        ? { reason: 'No "imports" entry of the nearest package.json matches it.' }
        : this.missing(aliased);
    if (!first.startsWith('.')) return this.bare(first, request, 1);
    const file = this.sourceIn(home, targets);
    if (file !== undefined) return this.withRivals(file, home, home.manifest.imports, specifier, request);
    return ASSET_NAME.test(first) ? ASSET : this.missing(this.files.join(home.folder, first));
  }

  private inPackage(local: Package, subpath: string, request: Request): Resolution {
    const targets = entryTargets(local, subpath, request);
    if (targets[0] !== undefined && ASSET_NAME.test(targets[0])) return ASSET;
    // A bundle's name says nothing of its source, which then stands where it usually does.
    const usual = subpath ? [`src/${subpath}`, subpath] : ['src/index', 'src/main', 'lib/index', 'index'];
    const file = this.sourceIn(local, [...targets, ...usual]);
    if (file !== undefined)
      return this.withRivals(file, local, local.manifest.exports, subpath ? `./${subpath}` : '.', request);
    return { reason: `The package in ${local.folder || '.'} has no source for ${targets[0] ?? 'its entry'}.` };
  }

  private undeclared(specifier: string, request: Request): Resolution {
    const home = this.homeOf(request.folder);
    const inHome = (rest: string): string | undefined =>
      this.firstAt(
        ['src', 'app', ''].map((folder) => this.files.join(home, folder, `./${rest}`)),
        request,
      );
    const rest = specifier.startsWith('/') ? specifier : FRAMEWORK_ALIAS.exec(specifier)?.[1];
    const file = rest === undefined ? undefined : inHome(rest);
    if (file !== undefined) return { file };
    const [name, subpath] = splitPackage(specifier);
    const twin = subpath ? inHome(specifier) : undefined;
    if (twin === undefined && PACKAGE_NAME.test(name)) return { external: name, doubtful: true };
    const guess = twin === undefined ? '' : ` for ${twin}`;
    return {
      reason: `It is no declared package, and no config maps it with a literal. It may be a bundler's alias${guess}.`,
    };
  }
}
