import { append } from '../../../base/multimap';
import type { CallEdge, Definition, EdgeKind, EntryPoint, Place, Via } from '../model';

/** What the project's manifests say of a file. */
export interface Packaging {
  /** The folder of its package. */
  homeOf(file: string): string;
  dependsOn(file: string, name: string): boolean;
  isTest(file: string): boolean;
}

export interface Origin {
  from: Definition;
  line: number;
}

/** All that frameworks add to the call graph. */
export class Joins {
  readonly edges: CallEdge[] = [];
  readonly entryPoints = new Map<Definition, EntryPoint[]>();
  readonly possible = new Map<Definition, Place[]>();
  /** Symbols for listeners that have no name. */
  readonly symbols: Definition[] = [];
  /** The files that have a route, a procedure, a job or a listener, or its handler, whether or not anything leads there. */
  readonly receiving = new Set<string>();

  constructor(readonly packaging: Packaging) {}

  connect({ from, line }: Origin, to: Definition, via: Via, kind: EdgeKind = 'calls'): void {
    this.edges.push({ from, to, kind, lines: [line], via });
  }

  suspect({ from, line }: Origin, to: Definition): void {
    append(this.possible, to, { file: from.file, line });
  }

  enter(definition: Definition, entry: EntryPoint): void {
    const known = this.entryPoints
      .get(definition)
      ?.some(({ kind, name }) => kind === entry.kind && name === entry.name);
    this.receiving.add(definition.file);
    if (!known) append(this.entryPoints, definition, entry);
  }

  /** Of the targets that have one name: those in the caller's package, if it has any. What a test declares is its own. */
  nearest<Target>({ from }: Origin, targets: readonly Target[], fileOf: (target: Target) => string): Target[] {
    const { packaging } = this;
    const visible = targets.filter((each) => fileOf(each) === from.file || !packaging.isTest(fileOf(each)));
    const inFile = packaging.isTest(from.file) ? visible.filter((each) => fileOf(each) === from.file) : [];
    const atHome = visible.filter((each) => packaging.homeOf(fileOf(each)) === packaging.homeOf(from.file));
    return [inFile, atHome].find(({ length }) => length > 0) ?? visible;
  }
}
