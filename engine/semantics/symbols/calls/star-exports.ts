import { append } from '../../../base/multimap';
import type { Module } from './module';

export interface Providers {
  modules: readonly Module[];
  /** A package is among the stars. */
  foreign: boolean;
  /** One of the stars could not be resolved or read in full. */
  unreadable: boolean;
  /** How many files were searched, and the most that re-export the name on its way. */
  steps: number;
  hops: number;
}

/** Everything behind one module's `export *`, flattened, so that a large barrel is searched once and not for each name. */
export class StarExports {
  readonly owners = new Map<string, Module[]>();
  /** CommonJS files, whose names only evaluation can tell. */
  readonly dynamic: Module[] = [];
  foreign = false;
  unreadable = false;
  /** Each file with the one whose star led to it. */
  private readonly via = new Map<Module, Module | undefined>();

  constructor(barrel: Module, load: (paths: string[]) => (Module | undefined)[]) {
    this.via.set(barrel, undefined);
    for (const module of this.via.keys()) {
      const stars = (module.root.bases ?? []).map((term) => module.targets.get(term) ?? {});
      this.foreign ||= stars.some(({ external }) => external !== undefined);
      this.unreadable ||= stars.some(({ file, external }) => file === undefined && external === undefined);
      for (const next of load(stars.flatMap(({ file }) => file ?? []))) {
        this.unreadable ||= !next || next.info.partial;
        if (!next || this.via.has(next)) continue;
        this.via.set(next, module);
        if (next.facts.commonjs) this.dynamic.push(next);
        for (const name of Object.keys({ ...next.root.members, ...next.root.types })) append(this.owners, name, next);
      }
    }
    this.owners.delete('default');
  }

  providers(name: string): Providers {
    const owners = this.owners.get(name) ?? [];
    // A file's own export hides what its stars would give.
    const visible = owners.filter((module) => !this.wayTo(module).some((above) => owners.includes(above)));
    const modules = visible.length > 0 || name === 'default' ? visible : this.dynamic;
    const hops = Math.max(0, ...visible.map((module) => this.wayTo(module).length));
    return { modules, foreign: this.foreign, unreadable: this.unreadable, steps: this.via.size, hops };
  }

  private wayTo(module: Module): Module[] {
    const way: Module[] = [];
    for (let above = this.via.get(module); above; above = this.via.get(above)) way.push(above);
    return way;
  }
}
