import { append } from '../../../base/multimap';
import type { Slot } from '../extract/facts';
import type { Module } from './module';
import { passedArguments, sameArguments } from './passed-arguments';
import type { ProjectView } from './project-view';
import { StarExports, type Providers } from './star-exports';
import { tracked, type Tracked } from './tracked';
import type { Values } from './values';

/** By the number of hops, then by function. */
export type PassedArguments = Map<Slot, Tracked<readonly Values[]>>[];

/** A project with the facts of all its files at hand. */
export class WholeProject implements ProjectView {
  private readonly importers = new Map<string, Module[]>();
  private readonly extending = new Map<string, Module[]>();
  private readonly stars = new Map<Module, StarExports>();

  readonly passedArguments: PassedArguments = [];

  constructor(
    readonly modules: ReadonlyMap<string, Module>,
    /** Those of an earlier version of the project, which are kept where they still hold. */
    private readonly earlier: PassedArguments = [],
  ) {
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

  passed(module: Module, slot: Slot, hops: number): readonly Values[] {
    const known = (this.passedArguments[hops] ??= new Map<Slot, Tracked<readonly Values[]>>());
    let entry = known.get(slot);
    if (!entry) {
      const before = this.earlier[hops]?.get(slot);
      entry = before?.answers.holdIn(this)
        ? before
        : tracked(this, module, (view) => passedArguments(view, module, slot, hops));
      // An equal result stays the same object, so that what was built on it still holds.
      if (before && sameArguments(before.result, entry.result)) entry.result = before.result;
      known.set(slot, entry);
    }
    return entry.result;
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
