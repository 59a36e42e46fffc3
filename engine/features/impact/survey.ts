import { append } from '../../base/multimap';
import { plural } from '../../base/plural';
import type { Task } from '../../base/task';
import { importGraphAround } from '../../semantics/modules/importers';
import type { Definition, Place, Reached } from '../../semantics/symbols/model';
import { callerNotes, startsFor } from './dependency-notes';
import type { Scope, Searched } from './symbol-search';
import { inMarkup, inStrings } from './unread-callers';

export type Direction = 'callers' | 'callees';

export interface Row {
  project: Searched;
  reached: Reached;
  way: Direction;
  /** The definition that was asked for, and that this row leads to. */
  origin: Definition;
  /** Its place among the rows of its depth and direction. */
  turn: number;
}

const MAX_NOTED = 3;
const MAX_APIS = 12;
const MAX_STARTS = 50;

/** Gathers the edges around some definitions, with all that they may lack. */
export class Survey {
  readonly rows: Row[] = [];
  readonly possible = new Map<string, Place & { project: Searched }>();
  /** The definitions whose own edges were listed. */
  readonly opened = new Set<Definition>();
  readonly notes = new Set<string>();
  unresolvedCalls = 0;
  outOfScope = 0;

  constructor(
    private readonly depth: number,
    private readonly scope: Scope,
    private readonly task: Task,
  ) {}

  async add(project: Searched, definitions: readonly Definition[], way: Direction): Promise<void> {
    const { graph } = project;
    const origins = new Map(
      definitions.flatMap((definition) => startsFor(graph, definition).map((start) => [start, definition])),
    );
    const starts = [...origins.keys()];
    const all = graph.reach(starts, way, this.depth);
    const turns: number[] = [];
    for (const reached of all) {
      const near = way === 'callers' ? reached.edge.to : reached.edge.from;
      const origin = origins.get(near) ?? near;
      if (!origins.has(reached.definition)) origins.set(reached.definition, origin);
      if (!project.inScope(reached.definition.file, this.scope)) this.outOfScope++;
      else
        this.rows.push({
          project,
          reached,
          way,
          origin,
          turn: (turns[reached.depth] = (turns[reached.depth] ?? 0) + 1),
        });
    }
    const inner = all.flatMap((each) => (each.depth < this.depth ? each.definition : []));
    for (const definition of new Set([...starts, ...inner])) {
      this.opened.add(definition);
      if (way === 'callees') this.unresolvedCalls += graph.unresolvedCalls(definition);
    }
    if (way === 'callees') this.notePackageCalls(project, [...starts, ...inner]);
    if (way === 'callers' && starts.length > 0)
      await this.addDoubts(project, definitions, starts, inner, all.length === 0);
  }

  private notePackageCalls({ graph, spell }: Searched, definitions: readonly Definition[]): void {
    const places = new Map<string, string[]>();
    for (const { name, file, line } of graph.packageCalls(definitions)) append(places, name, `${spell(file)}:${line}`);
    const some = (items: string[], most: number): string =>
      items.slice(0, most).join(', ') + (items.length > most ? ` and ${items.length - most} more` : '');
    const calls = [...places].map(([name, at]) => `${name} (${some([...new Set(at)], MAX_NOTED)})`);
    if (calls.length > 0) this.notes.add(`Also called, in packages: ${some(calls, MAX_APIS)}.`);
  }

  private async addDoubts(
    project: Searched,
    definitions: readonly Definition[],
    starts: Definition[],
    inner: Definition[],
    isEmpty: boolean,
  ): Promise<void> {
    const { graph, spell } = project;
    for (const start of definitions.slice(0, MAX_NOTED))
      for (const note of callerNotes(graph, start)) this.notes.add(note);
    if (starts.length > MAX_STARTS)
      this.notes.add(`Possible callers were sought for ${MAX_STARTS} of the definitions.`);
    const unread = inMarkup(project, starts);
    if (unread[0])
      this.notes.add(`The name also stands in files of a kind that is not read, such as ${spell(unread[0].file)}.`);
    const unexplained = isEmpty ? starts.filter((start) => graph.entryPointsOf(start).length === 0) : [];
    const places = [
      ...starts.slice(0, MAX_STARTS).flatMap((start) => graph.possibleCallers(start)),
      ...unread,
      ...inStrings(project, unexplained),
    ];
    for (const { file, line } of places) {
      if (project.inScope(file, this.scope)) this.possible.set(`${spell(file)}:${line}`, { project, file, line });
      else this.outOfScope++;
    }

    const doubtful = inner.filter(
      (each) => project.inScope(each.file, this.scope) && graph.possibleCallers(each).length > 0,
    );
    if (doubtful[0])
      this.notes.add(
        `${plural(doubtful.length, 'caller')}, such as ${doubtful[0].name}, may have further callers. Ask for each to list them.`,
      );
    const homes = unexplained.map(({ file }) => file);
    const imports = homes.length > 0 ? await importGraphAround(project.snapshot, homes, this.task) : undefined;
    const unloaded = unexplained.find(
      ({ file, exported, component }) => (exported || component) && imports?.importersOf(file).length === 0,
    );
    if (unloaded)
      this.notes.add(
        `No file imports ${spell(unloaded.file)}. A framework, a computed path or another project may load it.`,
      );
  }
}
