import type { Api } from '../libraries/api';
import type { Issue } from '../modules/model';
import type { Declared, Reference } from './extract/facts';

/** What the call graph answers. Every `file` is relative to the project, with `/`. */

export interface Definition extends Omit<Declared, 'exported' | 'owner'> {
  file: string;
  exported: boolean;
  /** Of a function: how many arguments it needs and takes. `most` is Infinity with a rest parameter or overloads. */
  arity?: { least: number; most: number };
  /** The class, interface or object that it is written in. */
  owner?: Definition;
  /** For the `<module>` of a Vue, Svelte or Astro file or of an Angular template: the name that people know it by. */
  component?: string;
}

/** What carries an edge that crosses a framework. */
export const VIAS = ['template', 'http', 'rpc', 'queue', 'event', 'injection', 'store'] as const;

export type Via = (typeof VIAS)[number];

/** A way into the program from outside, named as people write it: `POST /api/orders`, `order.refund`, `/checkout`. */
export interface EntryPoint {
  kind: 'route' | 'procedure' | 'page' | 'job' | 'listener' | 'command';
  name: string;
}

/** Strongest first. */
export const EDGE_KINDS = [
  'calls',
  'instantiates',
  'renders',
  'references',
  'type_ref',
  'extends',
  'implements',
] as const;

export type EdgeKind = (typeof EDGE_KINDS)[number];

/** `lines` are in `from.file`. Within one graph, definitions can be compared by identity. */
export interface CallEdge {
  from: Definition;
  to: Definition;
  kind: EdgeKind;
  lines: number[];
  /** It exists only through an override or an implemented interface. */
  dispatch?: true;
  via?: Via;
}

export interface Reached {
  definition: Definition;
  depth: number;
  /** The edge to the symbol one step nearer. */
  edge: CallEdge;
}

export interface Place {
  file: string;
  line: number;
}

export interface ModuleExports {
  /** Values and types, `default` included, each with what it leads to where that is known. */
  names: Map<string, Definition | undefined>;
  /** No other name can be exported: there is no computed key, unreadable `export *`, mixin or syntax error. */
  complete: boolean;
  commonjs: boolean;
}

export interface CallGraph {
  readonly issues: readonly Issue[];
  /** In source order, `<module>` first. */
  definitionsIn(file: string): readonly Definition[];
  /** The definition of a name that is nearest to a line, since edits move a symbol that an editor still points at. */
  nearest(file: string, name: string, line: number): Definition | undefined;
  /** By `name`, `Owner.member`, a component's name or an entry point's. A bare name finds members too. */
  find(name: string): Definition[];
  /** A stand-in without a file for a package's API that the project uses, such as `prisma.order.update`. Ask for its callers at once. */
  findExternal(name: string): Definition | undefined;
  nearNames(name: string): string[];
  /** The symbol that is named at a place, such as the cursor, or else the innermost one around it. */
  definitionsAt(file: string, line: number, word?: string): Definition[];
  /** One edge for each other symbol, with its strongest kind. The two mirror each other. */
  callersOf(definition: Definition): CallEdge[];
  calleesOf(definition: Definition): CallEdge[];
  /** Breadth first: each symbol once, at its least depth. */
  reach(
    starts: readonly Definition[],
    direction: 'callers' | 'callees',
    depth: number,
    follow?: (edge: CallEdge) => boolean,
  ): Reached[];
  /** What a variable such as `export const a = other.b` stands for. Uses of the variable are edges to that. */
  aliased(definition: Definition): Definition[];
  /** How many calls in its body lead to nothing known. Calls into packages and the platform are not counted. */
  unresolvedCalls(definition: Definition): number;
  /** The calls into packages in their bodies, which are no edges. */
  packageCalls(definitions: readonly Definition[]): PackageCall[];
  /** Unresolved uses of its name, and requests and messages that may be for it: places to check, never edges. */
  possibleCallers(definition: Definition): Place[];
  /** The routes, procedures, pages, jobs, listeners and commands that a definition itself serves. Mostly none or one. */
  entryPointsOf(definition: Definition): readonly EntryPoint[];
  exportsOf(file: string): ModuleExports | undefined;
}

export interface PackageCall extends Place {
  name: string;
}

/** A definition in another file, and where this file uses it. */
export interface Usage {
  definition: Definition;
  kind: EdgeKind;
  lines: number[];
}

/** Answers about single files, loading only the files that an answer needs. */
export interface Lookup {
  /** The project file that a specifier leads to, unless it has a rival: on another platform, or from a registry. */
  resolveImport(file: string, specifier: string): string | undefined;
  /** For each reference, the functions or classes that it can be: none if unknown, several for a union. */
  resolve(file: string, references: readonly Reference[]): Promise<Definition[][]>;
  /** For each reference, the API of a package or the platform that it is, if it is one and has no rival. */
  apis(file: string, references: readonly Reference[]): Promise<(Api | undefined)[]>;
  definitionsIn(file: string): Promise<readonly Definition[]>;
  /** `namesOnly` leaves the definitions out, and so does not load what a barrel re-exports by name. */
  exportsOf(file: string, namesOnly?: boolean): Promise<ModuleExports | undefined>;
  /** What a file uses from other files, calls first. A name is followed through 4 re-exporting files and 128 steps. */
  usedBy(file: string): Promise<Usage[]>;
  /** Calls of the file's functions from the files that import it, tests last. This one reads all imports. */
  callSites(file: string): Promise<CallEdge[]>;
}
