import path from 'node:path';
import { append } from '../../../base/multimap';
import type { Task } from '../../../base/task';
import type { Layer } from '../../../store/layer';
import type { Listing } from '../../../project/discover';
import type { CalleeRef, ForeignCallee, FunctionSummary } from '../../../semantics/effects/summary';
import type { Lookup } from '../../../semantics/symbols/model';
import type { IndexedFile } from '../../../store/indexed-file';
import { perObject } from '../../../store/memo';
import type { Snapshot } from '../../../store/snapshot';
import type { CalleeCondition } from '../claims';
import { followsForwarding, ruleOn, LEAD_LIMIT, type Ruling } from '../rulings';

/** How many functions that only return another's result are looked through. */
const MAX_FORWARDS = 3;

interface Callee {
  file: IndexedFile;
  summary: FunctionSummary;
}

export type PlacedRuling = Ruling & { file: string };

const plainName = (name: string): string => name.replace(/[^a-z0-9]/gi, '').toLowerCase();

/** By listing, which outlasts the snapshots that typing makes. */
const pathsByName = perObject((listing: Listing) => {
  const byName = new Map<string, string[]>();
  for (const file of listing.files.keys()) append(byName, plainName(path.posix.parse(file).name), file);
  return byName;
});

function filesNamed({ listing, files }: Snapshot, name: string): IndexedFile[] {
  const byName = pathsByName(listing);
  return (byName.get(plainName(name)) ?? []).flatMap((file) => files.get(file) ?? []).filter(({ test }) => !test);
}

/** Finds the functions that claims are about, in any file, and rules on the claims' conditions. */
export class Callees {
  private readonly resolved = new Map<IndexedFile, Map<number, Callee[]>>();

  constructor(
    private readonly snapshot: Snapshot,
    private readonly lookup: Lookup,
    private readonly layers: readonly Layer[],
    private readonly task: Task,
  ) {}

  /** Must finish before `rule` is asked about these callees. */
  async prepare(file: IndexedFile, callees: readonly CalleeRef[], depth = 0): Promise<void> {
    const known = this.resolved.get(file) ?? new Map<number, Callee[]>();
    this.resolved.set(file, known);
    const foreign = callees.filter(
      (callee): callee is ForeignCallee => typeof callee !== 'number' && !known.has(callee[0]),
    );
    if (foreign.length > 0) await this.resolve(file, foreign, known);
    if (depth === MAX_FORWARDS) return;
    const forwarded = new Map<IndexedFile, Set<CalleeRef>>();
    for (const { file: home, summary } of callees.flatMap((callee) => this.targetsOf(file, callee)))
      if (summary.forwards !== undefined)
        forwarded.set(home, (forwarded.get(home) ?? new Set<CalleeRef>()).add(summary.forwards));
    for (const [home, next] of forwarded) await this.prepare(home, [...next], depth + 1);
  }

  /** The condition must hold of every function that the call can reach. */
  rule(file: IndexedFile, condition: CalleeCondition, callee = condition.callee, depth = 0): PlacedRuling | undefined {
    const rulings = this.targetsOf(file, callee).map(({ file: home, summary }): PlacedRuling | undefined => {
      // Under another name it may be bound to some arguments already, which moves the rest along.
      const renamed =
        typeof callee !== 'number' && summary.name !== 'default' && summary.name.split('.').at(-1) !== callee[1];
      const ruling = renamed && ('index' in condition || 'given' in condition) ? undefined : ruleOn(condition, summary);
      if (ruling)
        return { ...ruling, file: home.path, limit: Math.min(ruling.limit, home.summary?.error ? LEAD_LIMIT : 1) };
      const follows = summary.forwards !== undefined && followsForwarding(condition) && depth < MAX_FORWARDS;
      const inner = follows ? this.rule(home, condition, summary.forwards, depth + 1) : undefined;
      // The function in between chooses the arguments, and may know that they find something.
      return inner && condition.kind === 'nullable' ? { ...inner, limit: Math.min(inner.limit, LEAD_LIMIT) } : inner;
    });
    // A function that we cannot read may never return.
    if (rulings.length === 0 && condition.kind === 'returns') return { limit: LEAD_LIMIT, file: file.path };
    if (rulings.length === 0) return condition.kind === 'unread' ? { limit: 1, file: file.path } : undefined;
    return rulings.includes(undefined) ? undefined : rulings.sort((a, b) => (a?.limit ?? 0) - (b?.limit ?? 0))[0];
  }

  private targetsOf(file: IndexedFile, callee: CalleeRef): Callee[] {
    if (typeof callee !== 'number') return this.resolved.get(file)?.get(callee[0]) ?? [];
    const summary = file.facts('summaries')?.functions[callee];
    return summary ? [{ file, summary }] : [];
  }

  private async resolve(file: IndexedFile, callees: ForeignCallee[], known: Map<number, Callee[]>): Promise<void> {
    const { snapshot } = this;
    const found = await this.lookup.resolve(
      file.path,
      callees.map(([reference]) => reference),
    );
    const homes = callees.map(([, , receiver], index) => {
      const definitions = found[index] ?? [];
      if (definitions.length > 0 || !receiver)
        return definitions.map((definition) => snapshot.files.get(definition.file));
      // In JavaScript nothing says what is injected as `this.mailer`, but a sole class `Mailer` in mailer.js is a safe guess.
      const namesakes = filesNamed(snapshot, receiver);
      return namesakes.length === 1 ? namesakes : [];
    });
    await snapshot.load(new Set(homes.flat().filter((home) => home !== undefined)), this.layers, this.task);
    callees.forEach(([reference, method, receiver = ''], index) => {
      const targets = (homes[index] ?? []).map((home, place) => {
        const definition = found[index]?.[place];
        const summary = home
          ?.facts('summaries')
          ?.functions.find(({ id, name }) =>
            definition
              ? id === definition.id
              : name.endsWith(`.${method}`) && plainName(name) === plainName(receiver + method),
          );
        return home && summary && { file: home, summary };
      });
      known.set(reference, targets.every((target) => target !== undefined) ? targets : []);
    });
  }
}
