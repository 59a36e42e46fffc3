import { SOURCE_EXTENSIONS } from '../../../project/dialect';
import { perObject } from '../../../store/memo';
import { folderOf } from '../../modules/project-files';
import type { Slot } from '../extract/facts';
import type { Module } from './module';
import { passedArguments } from './passed-arguments';
import type { ProjectView } from './project-view';
import { StarExports, type Providers } from './star-exports';
import type { Values } from './values';

/** Thrown out of an evaluation that cannot go on. Load these files and ask again. */
export class FilesNeeded extends Error {
  constructor(readonly paths: readonly string[]) {
    super('More files must be loaded.');
  }
}

export interface ModuleSource {
  exists(path: string): boolean;
  isLoaded(path: string): boolean;
  module(path: string): Module | undefined;
}

const MAX_MIXIN_DEPTH = 2;

/** The paths, without extension, at which to look for the code that passes arguments to a CommonJS module. */
export function passerStems(path: string): string[] {
  const folder = folderOf(path);
  return folder ? [`${folder}/index`, folder, `${folderOf(folder)}/index`.replace(/^\//, '')] : ['index'];
}

/**
 * A project of which only the files asked for are loaded. It cannot know who imports a file, so it looks for the two
 * ends of a mixin where they usually are. Its answers do not depend on what happens to be loaded.
 */
export class PartialProject implements ProjectView {
  private readonly passedByHops: Map<Slot, readonly Values[]>[] = [];
  private readonly stars = perObject((module: Module) => new StarExports(module, (paths) => this.all(paths)));

  constructor(private readonly source: ModuleSource) {}

  module(path: string): Module | undefined {
    return this.all([path])[0];
  }

  extenders(name: string, home?: Module): readonly Module[] {
    const found = new Set<Module>();
    let hosts = home?.facts.commonjs ? [home] : [];
    for (let depth = 0; depth < MAX_MIXIN_DEPTH; depth++) {
      const called = hosts.flatMap(({ passes }) =>
        [...passes.keys()].flatMap((key) => (typeof key === 'string' && key[0] === '/' ? key.slice(1) : [])),
      );
      hosts = this.present(called).filter((module) => !found.has(module) && module.extensions.length > 0);
      for (const module of hosts) found.add(module);
    }
    return [...found].filter(({ extensions }) => extensions.includes(name));
  }

  globalExtenders(): readonly Module[] {
    return [];
  }

  passers(module: Module): readonly Module[] {
    if (!module.facts.commonjs) return [];
    const paths = passerStems(module.path).flatMap((stem) => SOURCE_EXTENSIONS.map((extension) => stem + extension));
    return this.present(paths.filter((path) => path !== module.path && this.source.exists(path)));
  }

  passed(module: Module, slot: Slot, hops: number): readonly Values[] {
    const known = (this.passedByHops[hops] ??= new Map<Slot, readonly Values[]>());
    let values = known.get(slot);
    if (!values) known.set(slot, (values = passedArguments(this, module, slot, hops)));
    return values;
  }

  starsOf(module: Module): StarExports {
    return this.stars(module);
  }

  providers(module: Module, name: string): Providers {
    return this.starsOf(module).providers(name);
  }

  private all(paths: readonly string[]): (Module | undefined)[] {
    const missing = paths.filter((path) => !this.source.isLoaded(path));
    if (missing.length > 0) throw new FilesNeeded(missing);
    return paths.map((path) => this.source.module(path));
  }

  private present(paths: readonly string[]): Module[] {
    return this.all(paths).filter((module) => module !== undefined);
  }
}
