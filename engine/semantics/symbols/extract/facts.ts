import type { NamedFunction } from '../../../syntax/function-facts';
import type { Text } from './site-facts';

/**
 * A file's symbols as plain data. Whatever has an identity (a function, a class, an object, a top-level variable) is a
 * slot. Whatever an expression or a type stands for is a term: a row that refers to slots and to earlier rows. Terms know
 * nothing of other files but a specifier; the graph evaluates them across the project.
 */

export const SYMBOL_KINDS = ['function', 'class', 'method', 'type', 'interface', 'enum', 'variable'] as const;

export type SymbolKind = (typeof SYMBOL_KINDS)[number] | 'module';

/** Names one use in a file, such as the callee of one call: the offset at which that expression ends. */
export type Reference = number;

export type TermId = number;
export type SlotId = number;

/** Nothing is known of it. */
export const UNKNOWN: TermId = 0;
/** Not the project's: a primitive, a global, or something from a package. */
export const FOREIGN: TermId = 1;
/** `module.exports` of this file. */
export const EXPORTS: TermId = 2;
/** The global object, which browser scripts share their names through. */
export const GLOBAL: TermId = 3;

/** The file itself, whose members are its ES exports. */
export const MODULE_SLOT: SlotId = 0;

/** As the name of an assignment: all members of the value are copied or inherited. */
export const ALL_MEMBERS = '*';

/** A member of this name on a value that is not the project's is taken to be the language's own. */
export const isPrimitiveMember = (name: string): boolean => name in String.prototype || name in Number.prototype;

/** A `list` is whatever yields its items when iterated. A `record` is an object used as a dictionary. */
export type Container = 'list' | 'promise' | 'map' | 'record';

export type Term =
  | [op: 'unknown' | 'foreign' | 'exports' | 'global']
  /** The instance of the component whose template this file is. */
  | [op: 'host']
  | [op: 'slot', slot: SlotId]
  /** A global of the platform, or with `#` a value of its type. */
  | [op: 'platform', name: string]
  /** A variable that is called, and of which only the name is known. */
  | [op: 'name', name: string]
  | [op: 'import' | 'require', specifier: string]
  | [op: 'member', object: TermId, name: string]
  | [op: 'call' | 'new', callee: TermId, ...args: TermId[]]
  /** A call with a written type argument. */
  | [op: 'call-as', call: TermId, type: TermId]
  /** The result of a call that may hand back the function it was given. */
  | [op: 'wrap', call: TermId, wrapped: TermId]
  /** An instance of a class or a value of a named type, with type arguments. */
  | [op: 'type', name: TermId, ...args: TermId[]]
  | [op: 'this', owner: SlotId]
  /** What reads the state of a function that was made a store. */
  | [op: 'getter', store: SlotId]
  /** A base class or its instance, whose members no override can replace. */
  | [op: 'super', base: TermId]
  | [op: 'generic', owner: SlotId, index: number, constraint: TermId]
  /** A value with a written type. */
  | [op: 'typed', value: TermId, type: TermId]
  | [op: 'await' | 'item' | 'index' | Container, of: TermId]
  | [op: 'tuple' | 'either', ...parts: TermId[]]
  /** The type that a callee declares for one of its parameters. */
  | [op: 'expected', callee: TermId, index: number]
  /** The value that a function of some type receives. `handed` counts only what a library file says. */
  | [op: 'received' | 'handed', type: TermId, index: number, arity: number]
  /** The objects that callers pass for a parameter with no type. */
  | [op: 'passed', callee: SlotId, index: number]
  | [op: 'returned', callee: TermId];

/** Read it with `Object.hasOwn`: a member may be called `constructor`. */
export type Members = Record<string, TermId>;

/** How reports show a slot. A class, a type or a variable gets its `id` as a function does. */
export interface Declared extends NamedFunction {
  kind: SymbolKind;
  /** The whole declaration, without the comment above it. */
  startLine: number;
  endLine: number;
  /** Its head as written, on one line. */
  signature: string;
  exported?: true;
  async?: true;
  callback?: true;
  /** A decorator may have it called in ways that no edge shows. */
  hiddenCallers?: 'decorator';
  /** It is a method of an interface or a type. */
  bodiless?: true;
  /** It is bound to a name that no other file sees, unless it is `exported`. */
  scoped?: true;
  /** It is marked `"use server"`, itself or through its file. */
  serverAction?: true;
  /** The class, interface or object that it is written in. */
  owner?: SlotId;
}

export interface Slot {
  /** A `shape` is an interface or a type literal; a `signature` is the type of a function. */
  is: 'module' | 'function' | 'signature' | 'class' | 'shape' | 'alias' | 'object' | 'variable';
  declared?: Declared;
  /** What a variable or an alias stands for, a module's `module.exports`, or a function's written type or wrapper. */
  value?: TermId;
  /** Its own members: exports, statics, properties. */
  members?: Members;
  /** Exported types that are not also values. */
  types?: Members;
  /** The members of its instances. */
  instance?: Members;
  /** What it inherits or copies members from: base types, spread objects, `export *`. */
  bases?: TermId[];
  /** The types that it says it satisfies. */
  implemented?: TermId[];
  /** A class's constructor, or a shape's call signature. */
  callable?: SlotId;
  parameters?: TermId[];
  returns?: TermId;
  /** The least and the most arguments; -1 for no limit. */
  arity?: [number, number];
  /** The string that a variable holds or a function returns, and those that members hold. */
  text?: Text;
  texts?: Record<string, Text>;
  /** It may have members that are not listed. */
  open?: true;
}

export const USE_KINDS = [
  'calls',
  'instantiates',
  'renders',
  'references',
  'type_ref',
  'extends',
  'implements',
  'imports',
] as const;

export type UseKind = (typeof USE_KINDS)[number];

/** The numbers that one use takes in `uses`: the slot it stands in, its term, its kind, its line and its `Reference`. */
export const USE_WIDTH = 5;

export interface SymbolFacts {
  slots: Slot[];
  terms: Term[];
  /** A JSON array of numbers. It is read once, and as text it takes less than half the memory. */
  uses: string;
  /** `target.name = value`, by name, as pairs of target and value. */
  assigned: Record<string, TermId[]>;
  /** The `call` and `new` terms that hand an object to a function, which may keep it or fill it. */
  passes: TermId[];
  commonjs?: true;
  /** `SiteFacts` as JSON, for the same reason as `uses`. */
  sites: string;
  /** The offset from which references are in templates. */
  templateStart?: number;
  /** The Angular classes whose template is a file. */
  templateUrls?: { url: string; host: SlotId; line: number }[];
}

declare module '../../../store/layer' {
  interface Layers {
    symbols: SymbolFacts;
  }
}
