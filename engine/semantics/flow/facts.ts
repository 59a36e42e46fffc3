import type { AccessPath } from './access-paths';
import type { CfgNode } from './cfg';

/** What a value can be, as a set of bits. The lattice is these sets, and the join is their union. */
export type Kinds = number;

export const UNDEFINED = 1;
export const NULL = 2;
/** `false`, `0`, `''` and `NaN`. */
export const FALSY = 4;
export const TRUTHY = 8;
export const NULLISH = UNDEFINED | NULL;
export const PRESENT = FALSY | TRUTHY;
export const ANY = NULLISH | PRESENT;

export const isNullish = (kinds: Kinds): boolean => (kinds & PRESENT) === 0;

/** What an access path holds or, with a `key`, whether that comparison of it came out truthy or falsy. */
export interface Fact {
  path: AccessPath;
  key: string | undefined;
  kinds: Kinds;
  /** The other operand of the comparison. */
  other: AccessPath | undefined;
  /** The node that established it. */
  by: CfgNode;
}

/**
 * What holds on every route to a node. A path without a fact can be anything. The list is short, so that each operation
 * takes constant time: forgetting a fact only leaves a later test undecided.
 */
export type Facts = readonly Fact[];

const MAX_FACTS = 24;

export const factAbout = (facts: Facts, path: AccessPath | undefined, key?: string): Fact | undefined =>
  facts.find((fact) => fact.path === path && fact.key === key);

/** Adds or replaces a fact. The first of a list is never forgotten. */
export function withFact(facts: Facts, fact: Fact): Facts {
  const place = facts.findIndex(({ path, key }) => path === fact.path && key === fact.key);
  if (place >= 0) return facts.with(place, fact);
  return [...(facts.length < MAX_FACTS ? facts : facts.toSpliced(1, 1)), fact];
}

/** Forgets the facts that depend on a path that has changed. */
export function without(facts: Facts, changed: (path: AccessPath) => boolean): Facts {
  const isStale = ({ path, other }: Fact): boolean => changed(path) || (!!other && changed(other));
  return facts.some(isStale) ? facts.filter((fact) => !isStale(fact)) : facts;
}

/** Gives `a` itself if `b` takes nothing from it, which is how a fixed point is recognised. */
export function joinFacts(a: Facts, b: Facts): Facts {
  if (a === b) return a;
  const joined: Fact[] = [];
  for (const fact of a) {
    const twin = factAbout(b, fact.path, fact.key);
    const kinds = twin ? fact.kinds | twin.kinds : ANY;
    if (!twin || kinds === (fact.key === undefined ? ANY : PRESENT)) continue;
    // What one route learnt from a dereference and the other from a test was not learnt from a dereference.
    const by = fact.by.kind === 'dereference' && twin.by.kind !== 'dereference' ? twin.by : fact.by;
    joined.push(kinds === fact.kinds && by === fact.by ? fact : { ...fact, kinds, by });
  }
  return joined.length === a.length && joined.every((fact, place) => fact === a[place]) ? a : joined;
}
