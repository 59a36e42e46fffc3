import { append } from '../../../base/multimap';
import type { Slot, TermId } from '../extract/facts';
import type { Evaluation } from './evaluation';
import type { Module } from './module';
import { isEntity, isSame, type Entity, type Value } from './values';

const MANY_ASSIGNMENTS = 64;

/** Finds what a file assigns to a member. Where hundreds of classes set a field of one name, it searches them once for all. */
export class Assignments {
  private readonly indexes = new Map<readonly TermId[], Record<Entity['is'], Map<Slot, TermId[]>>>();

  constructor(private readonly run: Evaluation & { totalSteps: number }) {}

  to(target: Value, module: Module, name: string): TermId[] {
    const { run } = this;
    const pairs = module.assigned(name);
    const known = this.indexes.get(pairs);
    if (known && isEntity(target)) return known[target.is].get(target.slot) ?? [];
    const index =
      pairs.length > MANY_ASSIGNMENTS
        ? { itself: new Map<Slot, TermId[]>(), instance: new Map<Slot, TermId[]>() }
        : undefined;
    const terms: TermId[] = [];
    run.totalSteps += pairs.length;
    for (let i = 0; i < pairs.length; i += 2) {
      const holders = run.contents(run.evaluate(module, pairs[i]));
      if (holders.some((value) => isSame(value, target))) terms.push(pairs[i + 1] ?? 0);
      if (index) for (const { is, slot } of holders.filter(isEntity)) append(index[is], slot, pairs[i + 1] ?? 0);
    }
    if (index) this.indexes.set(pairs, index);
    return terms;
  }
}
