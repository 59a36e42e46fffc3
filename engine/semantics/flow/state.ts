import { joinFacts, type Facts, type Kinds } from './facts';
import type { AccessPath } from './access-paths';
import type { CfgNode } from './cfg';

/** A path that is supposed to be missing from some node on. */
export interface Origin {
  node: CfgNode;
  path: AccessPath;
  kinds: Kinds;
  /** Where the value gets to while it is missing. */
  arrivals: Arrival[];
}

/** A call that a missing value has come past, and that may have stopped it: by never returning, or by checking it. */
export interface PassedCall {
  call: CfgNode;
  /** The argument that holds the value, if one does. */
  index?: number;
}

/** The routes on which a path still holds the missing value of one origin. */
export interface Carrier {
  /** One number for each pair of origin and path. A state's carriers are sorted by it. */
  id: number;
  origin: Origin;
  path: AccessPath;
  /** The id of the last node that needs the path. */
  lastUse: number;
  /** What holds on those routes. The first fact is about the path itself. */
  facts: Facts;
  /** The tests whose outcome followed from the facts, each as its `Control` names it. */
  decided: readonly CfgNode[];
  passed: readonly PassedCall[];
}

export interface Arrival {
  at: CfgNode;
  carrier: Carrier;
  /** The value is missing on every route to this place. */
  always: boolean;
  /** At a call, the argument that holds the value. */
  index?: number;
}

/** What holds on all routes to a node, and which values are missing on some. */
export interface State {
  facts: Facts;
  carriers: readonly Carrier[];
}

/** More origins of one path would only repeat the findings of the first. */
const MAX_ORIGINS_A_PATH = 6;

export const MAX_PASSED = 6;

const isSubset = (a: readonly PassedCall[], b: readonly PassedCall[]): boolean =>
  a.every(({ call, index }) => b.some((other) => other.call === call && other.index === index));

/** A route that passes fewer calls needs fewer of them to return. Of two different routes, either may be the real one. */
function joinPassed(a: readonly PassedCall[], b: readonly PassedCall[]): readonly PassedCall[] {
  if (isSubset(a, b)) return a;
  if (isSubset(b, a)) return b;
  const more = a.length < MAX_PASSED ? b.filter((call) => !isSubset([call], a)) : [];
  return more.length > 0 ? [...a, ...more] : a;
}

function joinCarrier(a: Carrier, b: Carrier): Carrier {
  if (a === b) return a;
  const facts = joinFacts(a.facts, b.facts);
  const passed = joinPassed(a.passed, b.passed);
  const more = a.decided === b.decided ? [] : b.decided.filter((test) => !a.decided.includes(test));
  if (facts === a.facts && passed === a.passed && more.length === 0) return a;
  return { ...a, facts, passed, decided: [...a.decided, ...more] };
}

function joinCarriers(a: readonly Carrier[], b: readonly Carrier[]): readonly Carrier[] {
  if (a === b || b.length === 0) return a;
  const joined: Carrier[] = [];
  const counts = new Map<AccessPath, number>();
  for (let [i, j] = [0, 0]; ;) {
    const [one, other] = [a[i], b[j]];
    const next =
      one && other && one.id === other.id
        ? joinCarrier(one, other)
        : one && (!other || one.id < other.id)
          ? one
          : other;
    if (!next) break;
    if (one?.id === next.id) i++;
    if (other?.id === next.id) j++;
    const count = counts.get(next.path) ?? 0;
    counts.set(next.path, count + 1);
    if (count < MAX_ORIGINS_A_PATH) joined.push(next);
  }
  return joined.length === a.length && joined.every((carrier, place) => carrier === a[place]) ? a : joined;
}

/** The least upper bound. It is `a` itself if `b` adds nothing. */
export function joinStates(a: State, b: State): State {
  if (a === b) return a;
  const facts = joinFacts(a.facts, b.facts);
  const carriers = joinCarriers(a.carriers, b.carriers);
  return facts === a.facts && carriers === a.carriers ? a : { facts, carriers };
}
