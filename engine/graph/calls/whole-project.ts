import type { Slot } from '../../syntax/symbols/facts';
import { append } from '../multimap';
import { link, type Links } from './link';
import type { Module } from './module';
import type { ProjectView } from './project-view';
import { StarExports, type Providers } from './star-exports';

/** A project with the facts of all its files at hand. */
export class WholeProject implements ProjectView {
  private readonly importers = new Map<string, Module[]>();
  private readonly extending = new Map<string, Module[]>();
  private readonly stars = new Map<Module, StarExports>();

  constructor(readonly modules: ReadonlyMap<string, Module>) {
    for (const module of modules.values()) {
      for (const name of module.extensions) append(this.extending, name, module);
      for (const { file } of module.targets.values()) {
        if (file !== undefined && file !== module.path && this.importers.get(file)?.at(-1) !== module)
          append(this.importers, file, module);
      }
    }
  }

  module(path: string): Module | undefined {
    return this.modules.get(path);
  }

  extenders(name: string): readonly Module[] {
    return this.extending.get(name) ?? [];
  }

  passers(module: Module, keys: readonly (string | Slot)[]): readonly Module[] {
    return (this.importers.get(module.path) ?? []).filter(({ passes }) => keys.some((key) => passes.has(key)));
  }

  providers(module: Module, name: string): Providers {
    return this.starsOf(module).providers(name);
  }

  starsOf(module: Module): StarExports {
    let stars = this.stars.get(module);
    if (!stars)
      this.stars.set(module, (stars = new StarExports(module, (paths) => paths.map((path) => this.module(path)))));
    return stars;
  }
}

/** A file's links, with all that they were worked out from. */
export interface TrackedLinks {
  links: Links;
  /** True if linking the file again in that project would give the same. */
  holdsIn(project: ProjectView): boolean;
}

const sameItems = (a: readonly unknown[], b: readonly unknown[]): boolean =>
  a.length === b.length && a.every((item, i) => item === b[i]);

const essentials = ({ modules, foreign }: Providers): unknown[] => [foreign, ...modules];

/** The answers that one file's linking was given. Holds no project, so that an old one can be freed. */
class Answers {
  readonly modules = new Map<string, Module | undefined>();
  readonly extenders = new Map<string, readonly Module[]>();
  readonly passers: [Module, readonly (string | Slot)[], readonly Module[]][] = [];
  readonly providers: [Module, string, unknown[]][] = [];

  holdIn(project: ProjectView): boolean {
    for (const [path, module] of this.modules) if (project.module(path) !== module) return false;
    for (const [name, modules] of this.extenders) if (!sameItems(project.extenders(name), modules)) return false;
    return (
      this.passers.every(([module, keys, modules]) => sameItems(project.passers(module, keys), modules)) &&
      this.providers.every(([module, name, answer]) => sameItems(essentials(project.providers(module, name)), answer))
    );
  }
}

/** Links a file and notes each answer that it was given, so that after an edit only the files it touched are linked again. */
export function linkTracked(module: Module, project: ProjectView): TrackedLinks {
  const answers = new Answers();
  answers.modules.set(module.path, module);
  const links = link(module, {
    module(path) {
      const found = project.module(path);
      answers.modules.set(path, found);
      return found;
    },
    extenders(name) {
      const found = project.extenders(name);
      answers.extenders.set(name, found);
      return found;
    },
    passers(home, keys) {
      const found = project.passers(home, keys);
      answers.passers.push([home, keys, found]);
      return found;
    },
    providers(barrel, name) {
      const found = project.providers(barrel, name);
      answers.providers.push([barrel, name, essentials(found)]);
      return found;
    },
  });
  return { links, holdsIn: answers.holdIn.bind(answers) };
}
