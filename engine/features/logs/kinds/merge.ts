import { append } from '../../../base/multimap';
import { isRoute } from '../events/http';
import { keyOf, PROOF, type Kind, type Shape } from './kind';
import { hashOf, mix, VALUE } from './tokens';

/** Folds the counts of `from` into `into`. */
export type Absorb = (into: Kind, from: Kind) => void;

const MAX_ROUNDS = 4;
const MAX_SLOTS = 48;
const MIN_WORDS = 2;
/** How many shapes must agree before several words at once are taken for values. */
const CROWD = 10;
/** How many different words a slot must have held before they are taken for names, and not for states. */
const MIN_NAMES = 5;
const MAX_TEMPLATES_PER_FAMILY = 100;

/** What follows one of these is no name, in however many variants it is seen. */
const BEFORE_NO_NAME = new Set('reason cause error err code status state result is'.split(' ').map(hashOf));

const wordCount = (slots: readonly number[]): number => slots.reduce((sum, slot) => sum + (slot === VALUE ? 0 : 1), 0);

/** The kinds that were found to have words for values. A new message is tried against them first. */
export class Templates {
  private readonly byFamily = new Map<number, Kind[]>();

  constructor(kinds: readonly Kind[] = []) {
    for (const kind of kinds.filter(({ absorbed }) => absorbed > 0).sort((a, b) => b.count - a.count)) {
      if ((this.byFamily.get(kind.family)?.length ?? 0) < MAX_TEMPLATES_PER_FAMILY)
        append(this.byFamily, kind.family, kind);
    }
  }

  has(family: number): boolean {
    return this.byFamily.has(family);
  }

  find(shape: Shape): Kind | undefined {
    return this.byFamily.get(shape.family)?.find((template) => template !== shape && fits(template, shape));
  }
}

function fits(template: Kind, { slots, proof }: Shape): boolean {
  let spare = template.absorbed;
  let at = 0;
  for (let i = 0; i < template.slots.length; i++) {
    if (template.slots[i] !== VALUE) {
      if (slots[at++] !== template.slots[i]) return false;
      continue;
    }
    do {
      if (at >= slots.length) return false;
      if (slots[at] !== VALUE && (spare-- === 0 || (proof[at] ?? 0) > template.variants)) return false;
    } while (++at < slots.length && slots[at] !== template.slots[i + 1]);
  }
  return at === slots.length;
}

interface Candidate {
  kind: Kind;
  /** Its slots, with the words in question made values. */
  slots: number[];
}

/** What the steps of merging share. */
interface Merging {
  absorb: Absorb;
  /** The words that this log has shown to be names, as of users, hosts or queues. */
  names: Set<number>;
}

/** The words that filled a slot of the candidates on their own, where that slot held many different ones. */
function namesIn(members: Candidate[]): number[] {
  const bySlot: Set<number>[] = [];
  for (const { kind, slots } of members) {
    let slot = 0;
    for (const [at, word] of kind.slots.entries()) {
      const isAlone = slots[at - 1] === kind.slots[at - 1] && slots[at + 1] === kind.slots[at + 1];
      if (slots[at] !== VALUE) slot++;
      else if (word !== VALUE && isAlone && !BEFORE_NO_NAME.has(slots[at - 1] ?? VALUE))
        (bySlot[slot] ??= new Set()).add(word);
    }
  }
  return bySlot.flatMap((words) => (words.size < MIN_NAMES ? [] : [...words]));
}

/** A word that is a name in one kind of message needs no new proof in another. */
function markNames({ slots, proof }: Kind, names: Set<number>): void {
  for (const [at, usual] of proof.entries())
    if (usual > PROOF.data && usual < PROOF.doubtful && names.has(slots[at] ?? VALUE)) proof[at] = PROOF.data;
}

/** Makes one kind of the candidates, under the slots that they share. */
function unite(members: Candidate[], gone: Set<Kind>, { absorb, names }: Merging): void {
  const [leader, ...others] = members;
  if (!leader) return;
  for (const name of namesIn(members)) names.add(name);
  const { kind, slots } = leader;
  const absorbed = members.reduce(
    (most, one) => Math.max(most, one.kind.absorbed + wordCount(one.kind.slots) - wordCount(one.slots)),
    0,
  );
  const isKept = (_: number, i: number): boolean => i === 0 || slots[i] !== VALUE || slots[i - 1] !== VALUE;
  Object.assign(kind, { slots: slots.filter(isKept), proof: kind.proof.filter(isKept), absorbed });
  for (const other of others) {
    absorb(kind, other.kind);
    gone.add(other.kind);
  }
}

/** A kind's slots with all that looks like data taken out. Undefined if too little would be left to know it by. */
function withoutData({ slots, proof, first }: Kind): number[] | undefined {
  const left = slots.map((slot, at) => ((proof[at] ?? 0) <= PROOF.data ? VALUE : slot));
  const text = slots.filter((_, at) => proof[at] !== PROOF.field);
  // "/orders" and "/orders/7" are different routes.
  return wordCount(left) * 2 >= Math.max(1, wordCount(text)) && !isRoute(first.message) ? left : undefined;
}

/** Keeps of each candidate the words that all of them have. */
function sharedBy(members: Candidate[]): Candidate[] {
  const shared = members.reduce(
    (words, { slots }) => words.filter((word) => slots.includes(word)),
    members[0]?.slots ?? [],
  );
  return members.map(({ kind, slots }) => ({
    kind,
    slots: slots.map((slot) => (shared.includes(slot) ? slot : VALUE)),
  }));
}

/** Shapes that have the same words once all that looks like data is taken out. A value may also be missing. */
function mergeByData(kinds: Kind[], merging: Merging): Kind[] {
  const alike = new Map<number, Kind[]>();
  for (const kind of kinds) {
    const slots = withoutData(kind);
    const words = slots?.filter((slot) => slot !== VALUE) ?? [];
    if (slots) append(alike, keyOf(kind.family, words.length > MIN_WORDS ? words : slots), kind);
  }
  const gone = new Set<Kind>();
  for (const members of alike.values())
    if (members.length > 1) unite(sharedBy(members.map((kind) => ({ kind, slots: kind.slots }))), gone, merging);
  return kinds.filter((kind) => !gone.has(kind));
}

/** How many shapes must differ at this word. `replaced` says that one of them has a plain value in its place. */
function proofAt({ slots, proof, absorbed }: Kind, at: number, replaced: boolean): number {
  const usual = proof[at] ?? 0;
  // Round by round, a template would wear down to its labels, as in "mailer[<*>] outbox: <*>", and then fit any sentence.
  if (absorbed > 1 && slots.every((slot, i) => i === at || slot === VALUE || proof[i] === PROOF.doubtful))
    return PROOF.never;
  // One word would be left, which is little to know a kind by.
  if (wordCount(slots) <= MIN_WORDS) return usual < PROOF.doubtful ? PROOF.doubtful : PROOF.never;
  // Beside a value, the word may have been added and not put in a value's place.
  const isAlone = slots[at - 1] !== VALUE && slots[at + 1] !== VALUE;
  return replaced && isAlone && usual < PROOF.doubtful ? 2 : usual;
}

/** Shapes that differ in one word, data aside, where enough different words were seen there. */
function mergeByOneWord(kinds: Kind[], merging: Merging): Kind[] {
  const alike = new Map<number, number[]>();
  for (const [index, kind] of kinds.entries()) {
    const { family } = kind;
    const masked = withoutData(kind);
    const slots = masked && wordCount(masked) > MIN_WORDS ? masked : kind.slots;
    const keys = new Set([keyOf(family, slots)]);
    append(alike, keyOf(family, slots), index * 64 + 63);
    if (slots.length > MAX_SLOTS || wordCount(slots) < MIN_WORDS) continue;
    for (const [at, slot] of slots.entries()) {
      if (slot === VALUE) continue;
      slots[at] = VALUE;
      const key = keyOf(family, slots);
      slots[at] = slot;
      // In "1 up 2 up 3" either word gives the same key, and a kind must not be merged with itself.
      if (!keys.has(key)) append(alike, key, index * 64 + at);
      keys.add(key);
    }
  }
  const gone = new Set<Kind>();
  const changed = new Set<Kind>();
  for (const list of [...alike.values()].filter(({ length }) => length > 1).sort((a, b) => b.length - a.length)) {
    let members = list
      .map((code) => ({ kind: kinds[code >> 6] as Kind, at: code & 63 }))
      .filter(({ kind }) => !changed.has(kind));
    const replaced = members.some(({ at }) => at === 63);
    // Dropping a word that needs more proof leaves less proof for the others.
    for (let size = Infinity; members.length < size;) {
      size = members.length;
      members = members.filter(({ kind, at }) => at === 63 || proofAt(kind, at, replaced) <= size);
    }
    if (members.length < 2) continue;
    for (const { kind } of members) changed.add(kind);
    unite(
      sharedBy(members.map(({ kind, at }) => ({ kind, slots: at === 63 ? kind.slots : kind.slots.with(at, VALUE) }))),
      gone,
      merging,
    );
  }
  return kinds.filter((kind) => !gone.has(kind));
}

/** Shapes that differ in several words, each far rarer at its place than the words around it. */
function mergeByRareWords(kinds: Kind[], merging: Merging): Kind[] {
  const seen = new Map<number, number>();
  const placeOf = ({ family, slots }: Kind, at: number): number =>
    mix(mix(family + at, slots.length), slots[at] ?? 0) >> 2;
  for (const kind of kinds) {
    for (let at = 0; at < kind.slots.length; at++) seen.set(placeOf(kind, at), (seen.get(placeOf(kind, at)) ?? 0) + 1);
  }
  const alike = new Map<number, Candidate[]>();
  for (const kind of kinds) {
    const counts = kind.slots.map((slot, at) => (slot === VALUE ? 0 : (seen.get(placeOf(kind, at)) ?? 0)));
    const most = Math.max(0, ...counts);
    if (most < CROWD) continue;
    const slots = kind.slots.map((slot, at) => ((counts[at] ?? 0) * 4 < most ? VALUE : slot));
    const words = wordCount(slots);
    // "Failed to <*> <*>" is not a kind of event.
    if (words > MIN_WORDS && words * 2 >= wordCount(kind.slots))
      append(alike, keyOf(kind.family, slots), { kind, slots });
  }
  const gone = new Set<Kind>();
  for (const members of alike.values()) if (members.length >= CROWD) unite(members, gone, merging);
  return kinds.filter((kind) => !gone.has(kind));
}

/** Finds the words that are really values, such as names, and joins the kinds that differ only in those. */
export function mergeKinds(all: Kind[], absorb: Absorb): Kind[] {
  const merging = { absorb, names: new Set<number>() };
  let kinds = all;
  for (let round = 0; round < MAX_ROUNDS; round++) {
    const before = kinds.length;
    kinds = mergeByRareWords(mergeByOneWord(mergeByData(kinds, merging), merging), merging);
    if (kinds.length === before) break;
    for (const kind of kinds) markNames(kind, merging.names);
  }
  const templates = new Templates(kinds);
  return kinds.filter((kind) => {
    const template = kind.absorbed === 0 && templates.find(kind);
    if (template) absorb(template, kind);
    return !template;
  });
}
