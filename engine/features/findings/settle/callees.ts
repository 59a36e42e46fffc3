import path from 'node:path';
import { append } from '../../../base/multimap';
import type { Task } from '../../../base/task';
import type { Listing } from '../../../project/discover';
import { mayBeApi, targetOfApi } from '../../../semantics/effects/library-summaries';
import { keyOfQuestion, type Question } from '../../../semantics/effects/questions';
import { solve, type Answer, type Resolve, type Target } from '../../../semantics/effects/solve';
import type { ForeignCallee, FunctionSummary } from '../../../semantics/effects/summary';
import type { Lookup } from '../../../semantics/symbols/model';
import type { IndexedFile } from '../../../store/indexed-file';
import type { Layer } from '../../../store/layer';
import { perObject } from '../../../store/memo';
import type { Snapshot } from '../../../store/snapshot';
import type { CalleeCondition, FileSummaries } from '../claims';
import { questionOf, ruleOn, type Ruling } from '../rulings';
import type { ReadLog } from './read-log';

const plainName = (name: string): string => name.replace(/[^a-z0-9]/gi, '').toLowerCase();

/** By listing, which outlasts the snapshots that typing makes. */
const pathsByName = perObject((listing: Listing) => {
  const byName = new Map<string, string[]>();
  for (const file of listing.files.keys()) append(byName, plainName(path.posix.parse(file).name), file);
  return byName;
});

/** Functions that share an id are the arguments of one wrapper, and the first stands for them. */
const functionsById = perObject(
  ({ functions }: FileSummaries) => new Map(functions.toReversed().map((it) => [it.id, it])),
);

const targetOf = (file: IndexedFile, summary: FunctionSummary): Target => ({
  file: file.path,
  summary,
  doubtful: file.summary?.error && true,
});

/** Finds the functions that claims are about, in any file, and rules on the claims' conditions. */
export class Callees {
  private readonly resolved = new Map<string, Map<number, readonly Target[]>>();
  private readonly answers = new Map<FunctionSummary, Map<string, Answer>>();

  constructor(
    private readonly snapshot: Snapshot,
    private readonly lookup: Lookup,
    private readonly layers: readonly Layer[],
    private readonly task: Task,
    private readonly log: ReadLog,
  ) {}

  /** For each condition, its ruling, or undefined if it does not hold. */
  async rule(file: string, conditions: readonly CalleeCondition[]): Promise<(Ruling | undefined)[]> {
    const targets = await this.resolve(
      file,
      conditions.map(({ callee }) => callee),
    );
    const rulings: (Ruling | undefined)[] = [];
    for (const [index, condition] of conditions.entries()) {
      const reached = targets[index] ?? [];
      const question = questionOf(condition);
      const answers: Answer[] = [];
      if (question) for (const target of reached) answers.push(await this.answer(target, question));
      rulings.push(ruleOn(condition, reached, answers));
    }
    return rulings;
  }

  private async answer(target: Target, question: Question): Promise<Answer> {
    const known = this.answers.get(target.summary) ?? new Map<string, Answer>();
    const key = keyOfQuestion(question);
    const leave = this.log.enter(target.summary);
    const answer = known.get(key) ?? (await solve(target, question, this.resolve));
    leave();
    this.answers.set(target.summary, known.set(key, answer));
    return answer;
  }

  private readonly resolve: Resolve = async (filePath, callees) => {
    const file = this.snapshot.files.get(filePath);
    const known = this.resolved.get(filePath) ?? new Map<number, readonly Target[]>();
    this.resolved.set(filePath, known);
    const missing = callees.filter((it): it is ForeignCallee => typeof it !== 'number' && !known.has(it[0]));
    const leave = this.log.enter(filePath);
    this.log.add(filePath);
    if (missing.length > 0) await this.resolveForeign(filePath, missing, known);
    leave();
    return callees.map((callee) => {
      if (typeof callee !== 'number') return known.get(callee[0]) ?? [];
      const summary = file?.facts('summaries')?.functions[callee];
      return file && summary ? [targetOf(file, summary)] : [];
    });
  };

  private async resolveForeign(
    file: string,
    callees: ForeignCallee[],
    known: Map<number, readonly Target[]>,
  ): Promise<void> {
    const { snapshot } = this;
    const found = await this.lookup.resolve(
      file,
      callees.map(([reference]) => reference),
    );
    const guesses = callees.map(([, , receiver], index) =>
      found[index]?.length || !receiver ? undefined : this.namesake(receiver),
    );
    const homes = [...found.flat().map((definition) => snapshot.files.get(definition.file)), ...guesses];
    for (const home of homes) if (home) this.log.add(home.path);
    await snapshot.load(new Set(homes.filter((home) => home !== undefined)), this.layers, this.task);
    callees.forEach(([reference, method, receiver = ''], index) => {
      const targets = (found[index] ?? []).map(({ file: homePath, id }): Target | undefined => {
        const home = snapshot.files.get(homePath);
        const summaries = home?.facts('summaries');
        const summary = summaries && functionsById(summaries).get(id);
        if (!home || !summary) return undefined;
        const renamed = summary.name !== 'default' && summary.name.split('.').at(-1) !== method;
        return { ...targetOf(home, summary), renamed: renamed || undefined };
      });
      const home = guesses[index];
      const guessed = home
        ?.facts('summaries')
        ?.functions.find(({ name }) => name.endsWith(`.${method}`) && plainName(name) === plainName(receiver + method));
      if (home && guessed) targets.push({ file: home.path, summary: guessed, doubtful: true });
      known.set(reference, targets.every((target) => target !== undefined) ? targets : []);
    });
    const foreign = callees.flatMap(([reference, method], index) =>
      found[index]?.length === 0 && mayBeApi(method) ? reference : [],
    );
    (await this.lookup.apis(file, foreign)).forEach((api, index) => {
      if (api?.described) known.set(foreign[index] ?? 0, [targetOfApi(file, api)]);
    });
  }

  /** In JavaScript nothing says what is injected as `this.mailer`. A sole mailer.js is a guess that can make a lead. */
  private namesake(receiver: string): IndexedFile | undefined {
    const { listing, files } = this.snapshot;
    const paths = pathsByName(listing).get(plainName(receiver)) ?? [];
    const [only, other] = paths.flatMap((file) => files.get(file) ?? []).filter(({ test }) => !test);
    return other ? undefined : only;
  }
}
