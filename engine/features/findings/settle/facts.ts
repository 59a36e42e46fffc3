import type { Task } from '../../../base/task';
import { folderOf } from '../../../semantics/modules/project-files';
import { resolverOf } from '../../../semantics/modules/snapshot-files';
import type { SymbolFacts } from '../../../semantics/symbols/extract/facts';
import type { Lookup, ModuleExports } from '../../../semantics/symbols/model';
import type { IndexedFile } from '../../../store/indexed-file';
import type { Layer } from '../../../store/layer';
import { perObject } from '../../../store/memo';
import type { Snapshot } from '../../../store/snapshot';
import type { ProjectCondition } from '../claims';
import { LEAD_LIMIT, type Ruling } from '../rulings';
import { ruleOnExport } from './exports';
import { filesMentioning, ProjectGlobals } from './globals';
import type { ReadLog } from './read-log';

const HOLDS: Ruling = { limit: 1 };

const globalsOf = (snapshot: Snapshot): ProjectGlobals => new ProjectGlobals(snapshot);

/** The names for which `supplies` may have an answer. */
export function memberNames({ assigned, slots }: SymbolFacts): Set<string> {
  const tables = [assigned, ...slots.flatMap(({ members = {}, instance = {} }) => [members, instance])];
  return new Set(tables.flatMap((table) => Object.keys(table)));
}

/** How a file might give some class a member: as a subclass or by assignment, or perhaps by a mixin or `bind`. */
export function supplies({ slots, terms, assigned }: SymbolFacts, name: string): 'yes' | 'maybe' | undefined {
  const has = (members = {}): boolean => Object.hasOwn(members, name);
  const targets = (has(assigned) ? (assigned[name] ?? []) : []).filter((_, index) => index % 2 === 0);
  const isUnrelated = (target: number): boolean => {
    const term = terms[target];
    const slot = term?.[0] === 'this' ? slots[term[1]] : undefined;
    return slot?.is === 'class' && !slot.bases;
  };
  if (!targets.every(isUnrelated) || slots.some((slot) => slot.bases && (has(slot.instance) || has(slot.members))))
    return 'yes';
  return slots.some(({ is, members, instance }) => (is === 'object' ? has(members) : has(instance)))
    ? 'maybe'
    : undefined;
}

/** The specifiers of the required modules that a file gives a member of this name. */
function extendedModules(facts: SymbolFacts | undefined, name: string): string[] {
  if (!facts || !Object.hasOwn(facts.assigned, name)) return [];
  return (facts.assigned[name] ?? []).flatMap((id, index) => {
    const held = index % 2 === 0 ? facts.terms[id] : undefined;
    const term = held?.[0] === 'slot' ? facts.terms[facts.slots[held[1]]?.value ?? id] : held;
    return term?.[0] === 'require' ? term[1] : [];
  });
}

/** Rules on the conditions that are not about a function of the project. */
export class ProjectFacts {
  private readonly exports = new Map<string, ModuleExports | undefined>();
  private readonly searched = new Set<string>();
  private readonly callSitesOf = perObject((file: IndexedFile) => this.lookup.callSites(file.path));

  constructor(
    private readonly snapshot: Snapshot,
    private readonly lookup: Lookup,
    private readonly layers: readonly Layer[],
    private readonly task: Task,
    private readonly log: ReadLog,
  ) {}

  /** For each condition, its ruling, or undefined if it does not hold. */
  async rule(file: IndexedFile, conditions: readonly ProjectCondition[]): Promise<(Ruling | undefined)[]> {
    const globals = this.snapshot.derived.get(globalsOf);
    const names = conditions.flatMap((it) => (it.kind === 'no-global' ? it.name : []));
    for (const name of names) this.searched.add(name);
    await globals.prepare(names, this.layers, this.task);
    const references = conditions.flatMap((it) => (it.kind === 'api' ? it.reference : []));
    const apis = await this.lookup.apis(file.path, references);

    const rulings: (Ruling | undefined)[] = [];
    for (const condition of conditions) {
      if (condition.kind === 'api') rulings.push(apis.shift()?.behaviour[condition.fact] ? HOLDS : undefined);
      else if (condition.kind === 'no-global') {
        const status = globals.statusOf(condition.name, file.path, condition.inPage);
        rulings.push(status === 'present' ? undefined : status === 'absent' ? HOLDS : { limit: LEAD_LIMIT });
      } else if (condition.kind === 'older') rulings.push(this.older(file, condition));
      else if (condition.kind === 'uncaught') rulings.push(await this.uncaught(file, condition.line));
      else if (condition.kind === 'no-member') rulings.push(await this.noMember(condition.name));
      else rulings.push(await this.notExported(file, condition));
    }
    return rulings;
  }

  /** The names that were looked for in all files since the last call. */
  takeSearched(): string[] {
    const names = [...this.searched];
    this.searched.clear();
    return names;
  }

  private async mentioning(name: string): Promise<IndexedFile[]> {
    this.searched.add(name);
    const files = await filesMentioning(this.snapshot, [name], this.task);
    await this.snapshot.load(files, this.layers, this.task);
    return files;
  }

  private older(file: IndexedFile, condition: Extract<ProjectCondition, { kind: 'older' }>): Ruling | undefined {
    const rangeOf = (name: string): string | undefined =>
      resolverOf(this.snapshot).packages.declared(name, folderOf(file.path))?.range;
    const major = Number(/\d+/.exec(rangeOf(condition.package) ?? '')?.[0]);
    return major < condition.major && !condition.or.some(rangeOf) ? HOLDS : undefined;
  }

  private async uncaught(file: IndexedFile, line: number): Promise<Ruling> {
    const { files } = this.snapshot;
    const edges = await this.callSitesOf(file);
    const calls = edges.filter(({ from, to }) => to.line === line && !files.get(from.file)?.test);
    const callers = calls.flatMap(({ from }) => files.get(from.file) ?? []);
    await this.snapshot.load(callers, this.layers, this.task);
    const places = calls.flatMap(({ from, lines }) => lines.map((at) => ({ file: from.file, line: at })));
    const open = places.find((at) => !files.get(at.file)?.facts('summaries')?.caught.includes(at.line));
    if (open) return { limit: 1, evidence: [{ ...open, note: 'this caller does not catch it either' }] };
    return places[0] ? { limit: LEAD_LIMIT, evidence: [{ ...places[0], note: 'each caller catches it' }] } : HOLDS;
  }

  private async noMember(name: string): Promise<Ruling | undefined> {
    const files = await this.mentioning(name);
    const answers = files.flatMap((file) => file.facts('symbols') ?? []).map((facts) => supplies(facts, name));
    return answers.includes('yes') ? undefined : answers.includes('maybe') ? { limit: LEAD_LIMIT } : HOLDS;
  }

  private async notExported(
    file: IndexedFile,
    condition: Extract<ProjectCondition, { kind: 'not-exported' }>,
  ): Promise<Ruling | undefined> {
    const target = this.lookup.resolveImport(file.path, condition.specifier);
    if (target === undefined) return undefined;
    const leave = this.log.enter(`exports of ${target}`);
    if (!this.exports.has(target)) this.exports.set(target, await this.lookup.exportsOf(target, true));
    leave();
    const exported = this.exports.get(target);
    const ruling = ruleOnExport(condition, file.path, target, exported);
    return ruling && exported?.commonjs && (await this.isAddedLater(condition.name, target)) ? undefined : ruling;
  }

  /** The exports of a CommonJS module are one object, to which any importer can add. */
  private async isAddedLater(name: string, target: string): Promise<boolean> {
    return (await this.mentioning(name)).some((file) =>
      extendedModules(file.facts('symbols'), name).some((it) => this.lookup.resolveImport(file.path, it) === target),
    );
  }
}
