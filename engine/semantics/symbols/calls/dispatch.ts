import { append } from '../../../base/multimap';
import type { Slot } from '../extract/facts';
import type { CallEdge, Definition } from '../model';
import type { Subtype, Links, VirtualUse } from './link';

/** The edges that exist only through an override or an implemented interface. Both directions read the same rule. */
export class Dispatch {
  private readonly bySlot = new Map<Slot, Subtype>();
  private readonly subtypes = new Map<Slot, Subtype[]>();
  private readonly namesOf = new Map<Definition, string[]>();
  private readonly byName = new Map<string, VirtualUse[]>();
  private readonly byCaller = new Map<Definition, VirtualUse[]>();
  private readonly reached = new Map<Slot, Map<string, Set<Definition>>>();

  constructor(all: readonly Links[]) {
    for (const subtype of all.flatMap((links) => links.subtypes)) {
      this.bySlot.set(subtype.slot, subtype);
      for (const base of [...subtype.extended, ...subtype.implemented]) append(this.subtypes, base, subtype);
      for (const [name, methods] of subtype.methods) for (const method of methods) append(this.namesOf, method, name);
    }
    for (const { virtual } of all) {
      for (const use of virtual) {
        if (!this.subtypes.has(use.receiver)) continue;
        append(this.byName, use.name, use);
        append(this.byCaller, use.from, use);
      }
    }
  }

  from(caller: Definition): CallEdge[] {
    return (this.byCaller.get(caller) ?? []).flatMap((use) => [...this.targetsOf(use)].map((to) => edgeOf(use, to)));
  }

  to(method: Definition): CallEdge[] {
    const uses = [...new Set(this.namesOf.get(method))].flatMap((name) => this.byName.get(name) ?? []);
    return uses.filter((use) => this.targetsOf(use).has(method)).map((use) => edgeOf(use, method));
  }

  private targetsOf({ receiver, name }: VirtualUse): ReadonlySet<Definition> {
    let byName = this.reached.get(receiver);
    if (!byName) this.reached.set(receiver, (byName = new Map<string, Set<Definition>>()));
    let targets = byName.get(name);
    if (!targets) {
      const below = new Set(this.subtypes.get(receiver));
      for (const subtype of below) for (const next of this.subtypes.get(subtype.slot) ?? []) below.add(next);
      byName.set(name, (targets = new Set([...below].flatMap((subtype) => this.methodOf(subtype, name)))));
    }
    return targets;
  }

  /** A class may implement an interface with a method that it inherits. */
  private methodOf(start: Subtype, name: string): Definition[] {
    const ancestry = new Set([start]);
    for (const subtype of ancestry) {
      const methods = subtype.methods.get(name);
      if (methods) return methods;
      for (const base of subtype.extended.flatMap((slot) => this.bySlot.get(slot) ?? [])) ancestry.add(base);
    }
    return [];
  }
}

function edgeOf({ from, kind, line }: VirtualUse, to: Definition): CallEdge {
  return { from, to, kind, lines: [line], dispatch: true };
}
