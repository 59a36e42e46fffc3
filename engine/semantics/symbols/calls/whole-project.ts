import { append } from '../../../base/multimap';
import { perObject, TrackedMemo } from '../../../store/memo';
import type { Slot } from '../extract/facts';
import type { Module } from './module';
import { passedArguments, sameArguments } from './passed-arguments';
import type { ProjectView } from './project-view';
import { StarExports, type Providers } from './star-exports';
import { trackedView } from './tracked';
import type { Values } from './values';

/** By the number of hops, then by function. */
export type PassedArguments = TrackedMemo<ProjectView, Slot, readonly Values[]>[];

/** A project with the facts of all its files at hand. */
export class WholeProject implements ProjectView {
  /** The names that evaluation has looked for on globals. */
  readonly globalsRead = new Set<string>();
  private readonly importers = new Map<string, Module[]>();
  private readonly extending = new Map<string, Module[]>();
  readonly starsOf = perObject(
    (module: Module) => new StarExports(module, (paths) => paths.map((path) => this.module(path))),
  );

  constructor(
    readonly modules: ReadonlyMap<string, Module>,
    /** Shared by all versions of the project. */
    private readonly passedByHops: PassedArguments,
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

  globalExtenders(name: string): readonly Module[] {
    this.globalsRead.add(name);
    return this.extenders(name);
  }

  passers(module: Module, keys: readonly (string | Slot)[]): readonly Module[] {
    return (this.importers.get(module.path) ?? []).filter(({ passes }) => keys.some((key) => passes.has(key)));
  }

  passed(module: Module, slot: Slot, hops: number): readonly Values[] {
    const memo = (this.passedByHops[hops] ??= new TrackedMemo(sameArguments));
    return memo.get(this, slot, (read) => passedArguments(trackedView(read, module), module, slot, hops));
  }

  providers(module: Module, name: string): Providers {
    return this.starsOf(module).providers(name);
  }
}
