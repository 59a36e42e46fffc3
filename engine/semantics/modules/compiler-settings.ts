import picomatch from 'picomatch';
import { splitPackage } from './patterns';
import { folderOf, isJson, isOutside, textOf, textsOf, type ProjectFiles } from './project-files';

/** What a tsconfig or jsconfig says about finding files, after `extends`. Paths are relative to the project's root. */
export interface CompilerSettings {
  baseUrl?: string;
  paths?: { table: Map<string, string[]>; folder: string };
  outDir?: string;
  rootDir?: string;
  rootDirs?: string[];
  moduleSuffixes?: string[];
  customConditions?: string[];
  files?: string[];
  include?: string[];
  exclude?: string[];
}

interface Config {
  file: string;
  settings: CompilerSettings;
  references: string[];
  includes(file: string): boolean;
}

const MAX_CHAIN = 32;
const CONFIG_DIR = '${configDir}';

/** A pattern names a folder unless it has a wildcard. Only `*` and `?` are special to the compiler. */
function matcher(patterns: readonly string[]): (file: string) => boolean {
  const tests = patterns.map((pattern): ((file: string) => boolean) => {
    // Whatever is above the root holds all of it.
    const inside = pattern.replace(/^(?:\.\.(?:\/|$))+(?=\*|$)/, '');
    if (!/[*?]/.test(inside)) return (file) => !inside || file === inside || file.startsWith(`${inside}/`);
    const glob = inside.slice(0, 1000).replace(/[()[\]{}!+@|]/g, '\\$&');
    return picomatch([glob, `${glob}/**`], { dot: true });
  });
  return (file) => tests.some((test) => test(file));
}

/** Finds the settings that govern each file, as an editor does. */
export class CompilerConfigs {
  private readonly configs = new Map<string, Config>();
  private readonly nearby = new Map<string, Config[]>();

  constructor(
    private readonly files: ProjectFiles,
    /** The folder of a workspace package, by its name and the folder that asks. */
    private readonly packageFolder: (name: string, from: string) => string | undefined,
  ) {}

  /** Those of the config that includes the file, then of the nearest, which a bundler would apply to it regardless. */
  settingsFor(file: string): CompilerSettings[] {
    const candidates = this.candidates(folderOf(file));
    const owner = candidates.find((config) => config.includes(file));
    const [nearest] = candidates;
    const beside = candidates.filter((config) => nearest && folderOf(config.file) === folderOf(nearest.file));
    const isNearest = owner && beside.includes(owner) && (owner.settings.paths ?? owner.settings.baseUrl) !== undefined;
    return (isNearest ? [owner] : [...(owner ? [owner] : []), ...beside]).map((config) => config.settings);
  }

  /** Of each config that stands in a folder. */
  settingsIn(folder: string): CompilerSettings[] {
    const names = ['tsconfig.build.json', 'tsconfig.lib.json', 'tsconfig.json'].map((name) =>
      this.files.join(folder, name),
    );
    return names.filter((file) => this.files.hasConfig(file)).map((file) => this.config(file).settings);
  }

  /** Nearest first, each followed by those that it references. */
  private candidates(folder: string): Config[] {
    let found = this.nearby.get(folder);
    if (found) return found;
    const names = this.files
      .upFrom(folder)
      .flatMap((above) => ['tsconfig.json', 'jsconfig.json'].map((name) => this.files.join(above, name)))
      .filter((file) => this.files.hasConfig(file));
    // Nx keeps its aliases in a base config that a file outside every project reaches by no `extends`.
    if (this.files.hasConfig('tsconfig.base.json')) names.push('tsconfig.base.json');
    const all = new Set<Config>();
    for (const name of names) {
      const group = new Set([this.config(name)]);
      for (const config of group) for (const reference of config.references) group.add(this.config(reference));
      for (const config of group) all.add(config);
    }
    this.nearby.set(folder, (found = [...all]));
    return found;
  }

  private config(file: string): Config {
    let config = this.configs.get(file);
    if (config) return config;
    const folder = folderOf(file);
    const settings = this.read(file, folder, { left: MAX_CHAIN }, []);
    const listed = this.files.json(file)?.references;
    const references = (Array.isArray(listed) ? (listed as unknown[]) : []).flatMap((reference) => {
      const target = this.files.join(folder, (isJson(reference) && textOf(reference.path)) || '.');
      const name = target.endsWith('.json') ? target : this.files.join(target, 'tsconfig.json');
      if (this.files.json(name)) return name;
      this.files.report(file, `It references ${name}, which could not be read.`);
      return [];
    });
    const included = matcher(settings.include ?? (settings.files ? [] : [folder]));
    const excluded = matcher(settings.exclude ?? []);
    const includes = (source: string): boolean =>
      settings.files?.includes(source) || (included(source) && !excluded(source));
    this.configs.set(file, (config = { file, settings, references, includes }));
    return config;
  }

  private read(file: string, leaf: string, budget: { left: number }, chain: readonly string[]): CompilerSettings {
    const json = this.files.json(file) ?? {};
    const folder = folderOf(file);
    const settings: CompilerSettings = {};
    for (const name of textsOf(json.extends)) {
      const base = this.findBase(name, folder);
      if (base === undefined)
        this.files.report(file, `It extends ${name}, which was not found. Its own options are kept.`);
      else if (base === file || chain.includes(base) || budget.left-- <= 0)
        this.files.report(file, `Its "extends" leads back to itself, or through more than ${MAX_CHAIN} files.`);
      else Object.assign(settings, this.read(base, leaf, budget, [...chain, file]));
    }

    const place = (value: string): string =>
      value.startsWith(CONFIG_DIR)
        ? this.files.join(leaf, `.${value.slice(CONFIG_DIR.length)}`)
        : this.files.join(folder, value);
    const options = isJson(json.compilerOptions) ? json.compilerOptions : {};
    for (const key of ['baseUrl', 'outDir', 'rootDir'] as const) {
      if (key in options) settings[key] = textsOf(options[key]).map(place)[0];
    }
    for (const key of ['moduleSuffixes', 'customConditions'] as const)
      if (key in options) settings[key] = textsOf(options[key]);
    if ('rootDirs' in options) settings.rootDirs = textsOf(options.rootDirs).map(place);
    for (const key of ['files', 'include', 'exclude'] as const)
      if (key in json) settings[key] = textsOf(json[key]).map(place);
    if (isJson(options.paths)) {
      // A leading slash marks a target that is already relative to the root.
      const target = (value: string): string => (value.startsWith(CONFIG_DIR) ? `/${place(value)}` : value);
      const rows = Object.entries(options.paths).map(([key, targets]) => [key, textsOf(targets).map(target)] as const);
      settings.paths = { table: new Map(rows), folder };
    }
    return settings;
  }

  private findBase(name: string, folder: string): string | undefined {
    const { files } = this;
    const firstAt = (target: string): string | undefined =>
      [...(target.endsWith('.json') ? [target] : []), `${target}.json`, files.join(target, 'tsconfig.json')].find(
        (file) => files.read(file).text !== undefined,
      );
    if (name.startsWith('.') || isOutside(name))
      return firstAt(isOutside(name) && name[0] !== '.' ? files.join(name) : files.join(folder, name));
    const [packageName, subpath] = splitPackage(name);
    const local = this.packageFolder(packageName, folder);
    const installed = files.upFrom(folder).map((above) => files.join(above, 'node_modules', packageName));
    for (const home of local === undefined ? installed : [local]) {
      const manifest = files.json(files.join(home, 'package.json'));
      const exported = isJson(manifest?.exports) ? textOf(manifest.exports[subpath ? `./${subpath}` : '.']) : undefined;
      const entry = exported?.endsWith('.json') ? exported : subpath || (textOf(manifest?.tsconfig) ?? 'tsconfig.json');
      const found = firstAt(files.join(home, entry));
      if (found !== undefined) return found;
    }
    return undefined;
  }
}
