import { append } from '../../base/multimap';
import { comparePaths } from '../../base/paths';
import type { ImportFacts } from '../../syntax/imports/facts';
import type { ImportEdge, ImportGraph, Issue, Neighbor, UnresolvedImport } from './model';
import type { Resolution, Resolver } from './resolver';

const COMPUTED: Resolution = { reason: 'The specifier is computed when the code runs.' };

/** A file's imports, each with where it leads. */
export interface ResolvedImports {
  facts: ImportFacts;
  resolutions: Resolution[];
}

export function resolveImports(file: string, facts: ImportFacts, resolver: Resolver): ResolvedImports {
  const resolutions = facts.imports.map(({ specifier, kind, globs, component }) => {
    if (globs) return resolver.resolveGlob(file, globs);
    if (component) return resolver.resolveComponent(file, component);
    return specifier === undefined ? COMPUTED : resolver.resolve(file, specifier, kind === 'require');
  });
  return { facts, resolutions };
}

/** A lazy import runs after its importer has loaded, and so closes no cycle. */
const loadsEagerly = (edge: ImportEdge): boolean => !edge.typeOnly && edge.kind !== 'dynamic-import';

const strength = (edge: ImportEdge): number => (loadsEagerly(edge) ? 2 : edge.typeOnly ? 0 : 1);

export class ProjectImports implements ImportGraph {
  readonly files: string[];
  readonly unresolvedCount: number = 0;
  private readonly outgoing = new Map<string, ImportEdge[]>();
  private readonly incoming = new Map<string, ImportEdge[]>();

  constructor(
    private readonly resolved: ReadonlyMap<string, ResolvedImports>,
    readonly issues: readonly Issue[],
  ) {
    this.files = [...resolved.keys()].sort(comparePaths);
    for (const from of this.files) {
      const edges = new Map<string, ImportEdge>();
      const { facts, resolutions = [] } = resolved.get(from) ?? {};
      for (const [index, { line, kind, typeOnly, unlessValues }] of facts?.imports.entries() ?? []) {
        const { file, also = [], reason } = resolutions[index] ?? {};
        if (reason !== undefined) this.unresolvedCount++;
        for (const to of [file, ...also]) {
          if (to === undefined || to === from) continue;
          const edge: ImportEdge = { from, to, line, kind };
          const types = unlessValues && resolved.get(to)?.facts.types;
          if (typeOnly || (types && unlessValues.every((name) => types.includes(name)))) edge.typeOnly = true;
          const known = edges.get(to);
          if (!known || strength(edge) > strength(known)) edges.set(to, edge);
        }
      }
      this.outgoing.set(
        from,
        [...edges.values()].sort((a, b) => comparePaths(a.to, b.to)),
      );
      for (const edge of edges.values()) append(this.incoming, edge.to, edge);
    }
  }

  importsOf(file: string): readonly ImportEdge[] {
    return this.outgoing.get(file) ?? [];
  }

  importersOf(file: string): readonly ImportEdge[] {
    return this.incoming.get(file) ?? [];
  }

  unresolvedIn(file: string): UnresolvedImport[] {
    const { facts, resolutions = [] } = this.resolved.get(file) ?? {};
    return (facts?.imports ?? []).flatMap(({ line, specifier }, index) => {
      const reason = resolutions[index]?.reason;
      return reason === undefined ? [] : { line, specifier, reason };
    });
  }

  externalOf(file: string): string[] {
    const names = this.resolved.get(file)?.resolutions.flatMap(({ external }) => external ?? []);
    return [...new Set(names)].sort(comparePaths);
  }

  neighbors(file: string, direction: 'dependencies' | 'dependents', depth: number, runtime = false): Neighbor[] {
    const forward = direction === 'dependencies';
    const seen = new Set([file]);
    const levels: Neighbor[][] = [[{ file, via: [] }]];
    while (levels.length <= depth && levels.at(-1)?.length) {
      const next: Neighbor[] = [];
      for (const { file: near, via } of levels.at(-1) ?? []) {
        for (const edge of forward ? this.importsOf(near) : this.importersOf(near)) {
          const far = forward ? edge.to : edge.from;
          if (seen.has(far) || (runtime && edge.typeOnly)) continue;
          seen.add(far);
          next.push({ file: far, via: forward ? [...via, edge] : [edge, ...via] });
        }
      }
      levels.push(next.sort((a, b) => comparePaths(a.file, b.file)));
    }
    return levels.slice(1).flat();
  }

  cyclesThrough(file: string): string[][] {
    // For each file that leads back to this one, its next step on the shortest way there.
    const nextStep = new Map([[file, file]]);
    for (const near of nextStep.keys()) {
      for (const edge of this.importersOf(near))
        if (loadsEagerly(edge) && !nextStep.has(edge.from)) nextStep.set(edge.from, near);
    }
    const closing = this.importsOf(file).filter((edge) => loadsEagerly(edge) && nextStep.has(edge.to));
    const cycles = closing.map(({ to }) => {
      const cycle = [file];
      for (let step = to; step !== file; step = nextStep.get(step) ?? file) cycle.push(step);
      return cycle;
    });
    return cycles.sort((a, b) => a.length - b.length);
  }
}

declare module '../../store/layer' {
  interface Layers {
    imports: ImportFacts;
  }
}
