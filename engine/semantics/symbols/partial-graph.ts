import { pauseAfter } from '../../base/pause';
import { withPlainNames } from '../../base/escapes';
import { append } from '../../base/multimap';
import type { Task } from '../../base/task';
import { isMarkup } from '../../project/dialect';
import type { IndexedFile } from '../../store/indexed-file';
import type { Snapshot } from '../../store/snapshot';
import { importsInText } from '../modules/importers';
import type { Resolution } from '../modules/resolver';
import { resolverOf } from '../modules/snapshot-files';
import { buildCallGraph, GRAPH_LAYERS } from './build-call-graph';
import { Evaluator } from './calls/evaluator';
import type { Module } from './calls/module';
import type { WholeProject } from './calls/whole-project';
import { ALL_MEMBERS, type SymbolFacts, type TermId } from './extract/facts';
import type { SiteFacts } from './extract/site-facts';
import { searchGlobalWrites } from './global-search';
import type { CallGraph } from './model';
import { moduleIn } from './snapshot-modules';

/** Past this share of the files, searching the rest saves too little. */
const MAX_SHARE = 0.8;

/** An import uses `default` without spelling it, and other letters than these have escapes that the search does not read. */
const UNSEARCHABLE = /^default$|[^ -~]/;

/** What a question reads of a graph. */
export interface Needs {
  /** The files whose definitions' callers and entry points it asks for. */
  files: readonly string[];
  /** The names whose definitions and unresolved uses it asks for. */
  names: readonly string[];
}

/** The strings that a framework may take for a function's name. */
function stringsIn({ slots, sites }: SymbolFacts): string[] {
  const given = (JSON.parse(sites) as SiteFacts).calls.flatMap(({ args }) => args.flatMap(({ texts = [] }) => texts));
  const held = slots.flatMap(({ text = [], texts = {} }) => [text, ...Object.values(texts)]);
  return [...given, ...held].flat().filter((part) => typeof part === 'string');
}

function mentions({ facts, names }: Module, name: string): boolean {
  const tables = [facts.assigned, ...facts.slots.flatMap(({ members = {}, instance = {} }) => [members, instance])];
  return (
    names.has(name) ||
    stringsIn(facts).some((text) => text.endsWith(name)) ||
    tables.some((table) => Object.hasOwn(table, name)) ||
    facts.terms.some((term) => (term[0] === 'member' ? term[2] : term[0] === 'name' && term[1]) === name)
  );
}

/** The names under which a project's files put something of their own on a global. What a test puts there is never read. */
function globalsWritten(project: WholeProject): string[] {
  return [...project.modules.values()].flatMap((module) => {
    const run = new Evaluator(project);
    const shares = (target: TermId, value?: TermId): boolean =>
      run.contents(run.evaluate(module, target)).some(({ is }) => is === 'global') &&
      run.evaluate(module, value).some(({ is }) => is !== 'foreign');
    const isShared = (term: TermId, index: number, pairs: readonly TermId[]): boolean =>
      index % 2 === 0 && run.ask(() => shares(term, pairs[index + 1]), true);
    const names = module.info.test ? [] : module.extensions;
    return names.filter((name) => name !== ALL_MEMBERS && module.assigned(name).some(isShared));
  });
}

/** Files that no import joins to the rest of the project. Values travel both ways along one: as exports, and as arguments. */
class Part {
  readonly paths = new Set<string>();
  private readonly neighbours = new Map<string, string[]>();

  constructor(
    private readonly snapshot: Snapshot,
    private readonly task: Task,
  ) {}

  /** False if a framework joins files without an import. */
  async readImports(): Promise<boolean> {
    const { snapshot } = this;
    const connect = (path: string, targets: Iterable<Resolution>): void => {
      for (const other of [...targets].flatMap(({ file = [], also = [] }) => [file, also].flat())) {
        append(this.neighbours, path, other);
        append(this.neighbours, other, path);
      }
    };
    let isJoined = false;
    const unsearched = await this.parseOutside((text, file) => {
      const { components, declared, modules } = resolverOf(snapshot).autoImports(file.path);
      isJoined ||= components.size + declared.size + modules.length > 0 || /\btemplateUrl\b/.test(text);
      const targets = isJoined ? [] : importsInText(snapshot, file);
      connect(file.path, targets ?? []);
      return !targets;
    });
    for (const { path, targets } of unsearched) connect(path, targets.values());
    return !isJoined;
  }

  add(paths: readonly string[]): void {
    const added = new Set(paths.filter((path) => !this.paths.has(path)));
    for (const path of added) {
      this.paths.add(path);
      for (const next of this.neighbours.get(path) ?? []) added.add(next);
    }
  }

  /** Adds the files that define or use one of `names`, and those that may put one of `globals` on a global. */
  async addNamed(names: readonly string[], globals: ReadonlySet<string>): Promise<void> {
    const words = new RegExp(`(?<![\\w$])(?:${names.map((name) => name.replace(/\W/g, '\\$&')).join('|')})(?![\\w$])`);
    const modules = await this.parseOutside(
      (text, { dialect }) =>
        // A template spells names in its own ways.
        isMarkup(dialect) ||
        (names.length > 0 && words.test(text)) ||
        (globals.size > 0 && searchGlobalWrites(text).some((name) => globals.has(name))),
    );
    const bears = (module: Module): boolean =>
      names.some((name) => mentions(module, name)) ||
      (!module.info.test && module.extensions.some((name) => globals.has(name)));
    this.add(modules.filter(bears).map(({ path }) => path));
  }

  private async parseOutside(isWanted: (text: string, file: IndexedFile) => boolean): Promise<Module[]> {
    const { snapshot, task } = this;
    const files: IndexedFile[] = [];
    for (const [index, file] of [...snapshot.files.values()].entries()) {
      const text = this.paths.has(file.path) ? undefined : snapshot.text(file).text;
      if (text !== undefined && !file.skipped && isWanted(withPlainNames(text), file)) files.push(file);
      await pauseAfter(index + 1, task.signal);
    }
    await snapshot.load(files, GRAPH_LAYERS, task);
    return files.flatMap(({ path }) => moduleIn(snapshot, path) ?? []);
  }
}

/**
 * The graph of a part of the project that answers a question as the whole does, or undefined if none can be shown to.
 * The part grows from `start` until no import, no global and no name that the question needs leads out of it.
 */
export async function partialCallGraph(
  snapshot: Snapshot,
  start: readonly string[],
  task: Task,
  needsIn: (graph: CallGraph) => Needs,
): Promise<CallGraph | undefined> {
  const part = new Part(snapshot, task);
  const isSmall = (): boolean => part.paths.size <= snapshot.files.size * MAX_SHARE;
  if (!(await part.readImports())) return undefined;
  part.add(start);
  while (isSmall()) {
    const { size } = part.paths;
    const graph = await buildCallGraph(snapshot, task, part.paths);
    const needs = needsIn(graph);
    const names = new Set([...needs.names, ...globalsWritten(graph.project)]);
    const { globalsRead } = graph.project;
    if (needs.files.some((file) => graph.receivesIn(file))) return undefined;
    if ([...names, ...globalsRead].some((name) => UNSEARCHABLE.test(name))) return undefined;
    await part.addNamed([...names], globalsRead);
    if (part.paths.size === size) return graph;
  }
  return undefined;
}
