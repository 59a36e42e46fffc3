import { comparePaths } from '../../base/paths';
import { perObject } from '../../store/memo';
import type { Api } from '../libraries/api';
import { soleApi } from './calls/apis';
import type { ExportBounds } from './calls/evaluation';
import { Evaluator } from './calls/evaluator';
import { isStronger } from './calls/link';
import { shortName, type Module, type Use } from './calls/module';
import { exportsOf } from './calls/module-exports';
import { FilesNeeded, type PartialProject } from './calls/partial-project';
import { calledBy, isCall, outcomeOf, type Target } from './calls/targets';
import { isEntity, type Values } from './calls/values';
import type { Reference, TermId } from './extract/facts';
import {
  EDGE_KINDS,
  type CallEdge,
  type Definition,
  type EdgeKind,
  type Lookup,
  type ModuleExports,
  type Usage,
} from './model';

const CONTEXT_BOUNDS: ExportBounds = { reExports: 4, steps: 128 };
const MAX_CALLING_FILES = 24;

export interface LookupHost {
  project: PartialProject;
  load(paths: readonly string[]): Promise<void>;
  resolveImport(file: string, specifier: string): string | undefined;
  /** The files that may call into one, best first. */
  dependents(file: string): Promise<string[]>;
}

type EdgeUse = Use & { kind: EdgeKind };

const usesIn = (module: Module): EdgeUse[] => module.readUses().filter((use): use is EdgeUse => use.kind !== 'imports');

/** Each reference and its term, in order of reference. Settling asks about a file again and again, and about every file. */
const termTable = perObject((module: Module) => {
  const uses = usesIn(module).sort((a, b) => a.reference - b.reference);
  return { references: Int32Array.from(uses, (use) => use.reference), terms: Int32Array.from(uses, (use) => use.term) };
});

/** Calls are listed first, and so win over a name that ends at the same place. */
export function termAt(module: Module, reference: Reference): TermId | undefined {
  const { references, terms } = termTable(module);
  let [low, high] = [0, references.length];
  while (low < high) {
    const middle = (low + high) >> 1;
    if ((references[middle] ?? 0) < reference) low = middle + 1;
    else high = middle;
  }
  return references[low] === reference ? terms[low] : undefined;
}

const withLine = (lines: number[], line: number): number[] => [...new Set([...lines, line])].sort((a, b) => a - b);

export class LazyLookup implements Lookup {
  constructor(private readonly host: LookupHost) {}

  resolveImport(file: string, specifier: string): string | undefined {
    return this.host.resolveImport(file, specifier);
  }

  resolve(file: string, references: readonly Reference[]): Promise<Definition[][]> {
    const runAtOnce = (run: Evaluator, values: Values): Definition[] =>
      calledBy(
        run,
        run.contents(values).filter((value) => !(isEntity(value) && value.deferred)),
      );
    return this.about(file, references, runAtOnce, []);
  }

  apis(file: string, references: readonly Reference[]): Promise<(Api | undefined)[]> {
    return this.about(file, references, soleApi, undefined);
  }

  private async about<Answer>(
    file: string,
    references: readonly Reference[],
    read: (run: Evaluator, values: Values) => Answer,
    unknown: Answer,
  ): Promise<Answer[]> {
    const module = references.length > 0 ? await this.module(file) : undefined;
    if (!module) return references.map(() => unknown);
    const run = new Evaluator(this.host.project);
    return this.answerAll(references, (reference) =>
      run.ask(() => read(run, run.evaluate(module, termAt(module, reference))), unknown),
    );
  }

  async definitionsIn(file: string): Promise<readonly Definition[]> {
    return (await this.module(file))?.definitions ?? [];
  }

  async exportsOf(file: string, namesOnly = false): Promise<ModuleExports | undefined> {
    const { project } = this.host;
    const run = new Evaluator(project);
    const module = await this.module(file);
    return (
      module && (await this.answerAll([module], () => exportsOf(run, module, project.starsOf(module), namesOnly)))[0]
    );
  }

  async usedBy(file: string): Promise<Usage[]> {
    const module = await this.module(file);
    if (!module) return [];
    const usages = new Map<Definition, Usage>();
    for (const [{ line }, targets] of await this.follow(module, usesIn(module), CONTEXT_BOUNDS)) {
      for (const { definition, kind } of targets.filter((target) => target.definition.file !== file)) {
        const known = usages.get(definition) ?? { definition, kind, lines: [] };
        usages.set(definition, {
          definition,
          kind: isStronger(kind, known.kind) ? kind : known.kind,
          lines: withLine(known.lines, line),
        });
      }
    }
    const order = ({ kind }: Usage): number => EDGE_KINDS.indexOf(kind);
    return [...usages.values()].sort((a, b) => order(a) - order(b) || (a.lines[0] ?? 0) - (b.lines[0] ?? 0));
  }

  async callSites(file: string): Promise<CallEdge[]> {
    const names = new Set((await this.definitionsIn(file)).map(shortName));
    const paths = (await this.host.dependents(file)).slice(0, MAX_CALLING_FILES);
    await this.host.load(paths);
    const edges: CallEdge[] = [];
    for (const module of paths.flatMap((path) => this.host.project.module(path) ?? [])) {
      // Following every call would load much of the project, so only those that could end in the file are followed.
      const candidates = usesIn(module).filter(({ kind, term: id }) => {
        const term = module.term(id);
        return (
          isCall(kind) &&
          (term[0] === 'member'
            ? term[2] === 'default' || names.has(term[2])
            : term[0] === 'require' || term[0] === 'slot')
        );
      });
      const own: CallEdge[] = [];
      for (const [{ owner, line }, targets] of await this.follow(module, candidates)) {
        const from = module.definitionOf(module.slot(owner));
        for (const { definition: to, kind } of targets) {
          if (!from || to.file !== file || !isCall(kind)) continue;
          const known = own.find((edge) => edge.from === from && edge.to === to);
          if (known) known.lines = withLine(known.lines, line);
          else own.push({ from, to, kind, lines: [line] });
        }
      }
      edges.push(...own.sort((a, b) => a.from.line - b.from.line || comparePaths(a.to.name, b.to.name)));
    }
    return edges;
  }

  private async module(file: string): Promise<Module | undefined> {
    await this.host.load([file]);
    return this.host.project.module(file);
  }

  private async follow(module: Module, uses: readonly EdgeUse[], bounds?: ExportBounds): Promise<[Use, Target[]][]> {
    const shared = new Evaluator(this.host.project);
    const keyOf = ({ term, kind }: Use): string => `${kind} ${term}`;
    const distinct = [...new Map(uses.map((use) => [keyOf(use), use])).values()];
    const answers = await this.answerAll(distinct, (use): [string, Target[]] => {
      // Bounds hold for each name, so none may profit from the steps that another has taken.
      const run = bounds ? new Evaluator(this.host.project, bounds) : shared;
      return [keyOf(use), run.ask(() => outcomeOf(run, module, use.term, use.kind).targets, [])];
    });
    const targets = new Map(answers);
    return uses.map((use) => [use, targets.get(keyOf(use)) ?? []]);
  }

  /** Asks each question in turn, and loads what one needs before it is asked again. */
  private async answerAll<Question, Answer>(
    questions: readonly Question[],
    answer: (question: Question) => Answer,
  ): Promise<Answer[]> {
    const answers: Answer[] = [];
    while (answers.length < questions.length) {
      try {
        answers.push(answer(questions[answers.length] as Question));
      } catch (error) {
        if (!(error instanceof FilesNeeded)) throw error;
        await this.host.load(error.paths);
      }
    }
    return answers;
  }
}
