import { posix } from 'node:path';
import { append } from '../../../base/multimap';
import { comparePaths } from '../../../base/paths';
import { dialectOf, isMarkup } from '../../../project/dialect';
import { pascalCase } from '../../../syntax/templates/statements';
import type { Resolution, Resolver } from '../../modules/resolver';
import {
  GLOBAL,
  MODULE_SLOT,
  UNKNOWN,
  USE_KINDS,
  USE_WIDTH,
  type Reference,
  type Slot,
  type SlotId,
  type SymbolFacts,
  type Term,
  type TermId,
  type UseKind,
} from '../extract/facts';
import type { Definition } from '../model';

const MAX_ALIAS_HOPS = 8;

/** `save` for `User.save`. A callback's name is not made of parts. */
export const shortName = ({ name, callback }: Definition): string =>
  callback ? name : name.slice(name.indexOf('.') + 1);

export const inSourceOrder = (a: Definition, b: Definition): number =>
  a.startLine - b.startLine || b.endLine - a.endLine;

export const compareDefinitions = (a: Definition, b: Definition): number =>
  comparePaths(a.file, b.file) || a.line - b.line || comparePaths(a.name, b.name);

/** The definitions that `name` or `Owner.member` means. */
export function definitionsNamed(name: string, withShortName: (name: string) => readonly Definition[]): Definition[] {
  const member = name.slice(name.indexOf('.') + 1);
  const owned = member === name ? [] : withShortName(member).filter((definition) => definition.name === name);
  return [...withShortName(name), ...owned];
}

export interface Use {
  owner: SlotId;
  term: TermId;
  kind: UseKind;
  line: number;
  reference: Reference;
}

export interface FileInfo {
  path: string;
  test: boolean;
  /** It has a syntax error, so its facts may lack something. */
  partial: boolean;
}

export function resolveTerms(path: string, { terms }: SymbolFacts, resolver: Resolver): Map<TermId, Resolution> {
  const targets = new Map<TermId, Resolution>();
  terms.forEach((term, id) => {
    if (term[0] === 'import' || term[0] === 'require')
      targets.set(id, resolver.resolve(path, term[1], term[0] === 'require'));
  });
  return targets;
}

/** What a framework puts around a file. */
export interface Surroundings {
  /** The free names that it imports, and the files whose exports it may import. */
  names?: Map<string, { files: string[]; exported: string }>;
  modules?: string[];
  /** The tags under which it imports this component. */
  tags?: string[];
  /** The class whose template this file is. */
  host?: { path: string; slot: SlotId };
}

export function surroundingsOf(path: string, { terms }: SymbolFacts, resolver: Resolver): Surroundings {
  const { components, declared, modules } = resolver.autoImports(path);
  if (components.size + declared.size + modules.length === 0) return {};
  const names: Surroundings['names'] = new Map();
  for (const [op, object, name] of terms) {
    if (op !== 'member' || object !== GLOBAL || !(declared.has(name) || path.endsWith('.vue'))) continue;
    const { file, also = [] } = resolver.resolveComponent(path, name);
    if (file !== undefined)
      names.set(name, { files: [file, ...also], exported: declared.get(name)?.name ?? 'default' });
  }
  const tags = path.endsWith('.vue')
    ? [...components].flatMap(([tag, files]) => (files.includes(path) ? tag : []))
    : [];
  return { names, modules, tags };
}

export const templatePath = (component: string, url: string): string => posix.join(posix.dirname(component), url);

/** `PriceTag` for `price-tag.vue` and `price-tag/index.vue`. A route's file has no such name, and keeps its own. */
export function componentName(path: string): string {
  const name = posix.basename(path.replace(/(?:\/index)?(?:\.(?:client|server))?\.\w+$/, ''));
  return /^[a-z][\w.-]*$/i.test(name) ? pascalCase(name) : posix.basename(path);
}

/** One version of one file with its imports resolved. It lasts across snapshots for as long as both stay the same. */
export class Module {
  readonly path: string;
  readonly root: Slot;
  private described?: Map<Slot, Definition>;
  private sorted?: Definition[];
  private named?: Map<string, Definition[]>;
  private passed?: Map<string | Slot, TermId[]>;
  private extended?: string[];

  constructor(
    readonly info: FileInfo,
    readonly facts: SymbolFacts,
    /** Where each `import` and `require` term leads. */
    readonly targets: ReadonlyMap<TermId, Resolution>,
    readonly surroundings: Surroundings = {},
  ) {
    this.path = info.path;
    this.root = this.slot(MODULE_SLOT);
  }

  slot(id: SlotId): Slot {
    return this.facts.slots[id] ?? { is: 'object' };
  }

  term(id: TermId): Term {
    return this.facts.terms[id] ?? ['unknown'];
  }

  /** Calls come first. */
  readUses(): Use[] {
    const numbers = JSON.parse(this.facts.uses) as number[];
    const at = (index: number): number => numbers[index] ?? 0;
    const uses: Use[] = [];
    for (let i = 0; i < numbers.length; i += USE_WIDTH)
      uses.push({
        owner: at(i),
        term: at(i + 1),
        kind: USE_KINDS[at(i + 2)] ?? 'imports',
        line: at(i + 3),
        reference: at(i + 4),
      });
    return uses;
  }

  /** Pairs of target and value. */
  assigned(name: string): readonly TermId[] {
    return (Object.hasOwn(this.facts.assigned, name) && this.facts.assigned[name]) || [];
  }

  definitionOf(slot: Slot): Definition | undefined {
    return slot.declared && (this.described ??= this.describe()).get(slot);
  }

  get definitions(): readonly Definition[] {
    return (this.sorted ??= [...(this.described ??= this.describe()).values()].sort(inSourceOrder));
  }

  /** By short name. */
  get names(): ReadonlyMap<string, Definition[]> {
    if (!this.named) {
      this.named = new Map();
      for (const definition of this.definitions.slice(1)) append(this.named, shortName(definition), definition);
      const root = this.definitionOf(this.root);
      const tags = root?.component ? [root.component, componentName(this.path), ...(this.surroundings.tags ?? [])] : [];
      for (const tag of new Set(tags)) if (root && !this.named.has(tag)) append(this.named, tag, root);
    }
    return this.named;
  }

  /** The calls that hand objects over, by callee: a slot of this file, a member's name, or `/` and a module's path. */
  get passes(): ReadonlyMap<string | Slot, TermId[]> {
    if (!this.passed) {
      this.passed = new Map();
      for (const id of this.facts.passes) {
        const key = this.calleeKey(this.term(id)[1] as TermId);
        if (key !== undefined) append(this.passed, key, id);
      }
    }
    return this.passed;
  }

  /** The names of the members that this file may put on other files' objects. */
  get extensions(): readonly string[] {
    return (this.extended ??= Object.keys(this.facts.assigned).filter((name) =>
      this.assigned(name).some((target, i, pairs) => i % 2 === 0 && this.extendsOther(target, pairs[i + 1] ?? UNKNOWN)),
    ));
  }

  /** The term behind a variable that only gives another name to it. */
  private unaliased(start: TermId): TermId {
    let id = start;
    for (let hops = 0; hops < MAX_ALIAS_HOPS; hops++) {
      const term = this.term(id);
      const slot = term[0] === 'slot' ? this.slot(term[1]) : undefined;
      if (slot?.is !== 'variable') break;
      id = slot.value ?? UNKNOWN;
    }
    return id;
  }

  private calleeKey(callee: TermId): string | Slot | undefined {
    let id = this.unaliased(callee);
    const term = this.term(id);
    if (term[0] === 'slot') return this.slot(term[1]);
    if (term[0] === 'member' && term[2] !== 'default') return term[2];
    if (term[0] === 'member') id = term[1];
    const file = this.targets.get(id)?.file;
    return file === undefined ? undefined : `/${file}`;
  }

  private extendsOther(target: TermId, value: TermId, hops = 0): boolean {
    const term = this.term(this.unaliased(target));
    if (value === UNKNOWN || hops > MAX_ALIAS_HOPS) return false;
    if (term[0] === 'member') return this.extendsOther(term[1], value, hops + 1);
    if (term[0] === 'either')
      return (term.slice(1) as TermId[]).some((part) => this.extendsOther(part, value, hops + 1));
    // Most writes to a parameter store data. A mixin stores functions, objects and modules.
    if (term[0] === 'passed') return /^(?:slot|require|wrap)$/.test(this.term(value)[0]) || this.isMixin(term[1]);
    return term[0] === 'import' || term[0] === 'require' || term[0] === 'global';
  }

  private isMixin(id: SlotId): boolean {
    const exported = this.term(this.root.value ?? UNKNOWN);
    return exported[0] === 'slot' && exported[1] === id;
  }

  private describe(): Map<Slot, Definition> {
    const described = new Map<Slot, Definition>();
    for (const slot of this.facts.slots) {
      if (!slot.declared) continue;
      const { exported = false, owner: _, ...shown } = slot.declared;
      const definition: Definition = { file: this.path, exported, ...shown };
      if (slot.arity) definition.arity = { least: slot.arity[0], most: slot.arity[1] < 0 ? Infinity : slot.arity[1] };
      const { host, tags } = this.surroundings;
      if (slot === this.root && (host || isMarkup(dialectOf(this.path))))
        definition.component = host ? posix.basename(this.path) : (tags?.[0] ?? componentName(this.path));
      described.set(slot, definition);
    }
    for (const [{ declared }, definition] of described) {
      if (declared?.owner !== undefined) definition.owner = described.get(this.slot(declared.owner));
    }
    return described;
  }
}
