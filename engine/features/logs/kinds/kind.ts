import type { LogEvent } from '../events/event';
import { isRoute } from '../events/http';
import { hashOf, mix, Tokens, VALUE } from './tokens';
import type { Wording } from './wording';

/** The words of a message, with its values taken out. */
export interface Shape {
  /** A hash of what two events must share to be of one kind, whatever their words: level, status, wording, throw site. */
  family: number;
  slots: number[];
  /** For each slot, how many different words must be seen there before it is taken for a value. */
  proof: number[];
}

/** One kind of event, and every time that it happened. */
export interface Kind extends Shape {
  first: LogEvent;
  /** Its latest event. `unread` is that event while its time has not been looked up. */
  last: { line: number; time?: string; unread?: LogEvent };
  firstTime?: string;
  wording: Wording;
  count: number;
  /** Start lines, in order. */
  occurrences: number[];
  /** How often each stack was seen, by its JSON. */
  stacks?: Map<string, number>;
  /** How many shapes it was merged from, and how many of their words its slots stand for. */
  variants: number;
  absorbed: number;
}

const PROOF = { sameSite: 2, usual: 3, failure: 5, doubtful: 8, never: 1e9 };

const INTRODUCERS = new Set('for from by as user customer account tenant id name key host file'.split(' ').map(hashOf));

export function keyOf(family: number, slots: ArrayLike<number>, count = slots.length): number {
  let high = family;
  let low = ~family;
  let previous = 1;
  for (let i = 0; i < count; i++) {
    const slot = slots[i] as number;
    if (slot === VALUE && previous === VALUE) continue;
    high = mix(high, slot);
    low = mix(low + 0x632be5ab, slot * 3);
    previous = slot;
  }
  return high * 0x100000 + (low >>> 12);
}

export function slotsOf(tokens: Tokens): number[] {
  const slots: number[] = [];
  for (let i = 0; i < tokens.count; i++) if (!tokens.repeatsValue(i)) slots.push(tokens.hashes[i] as number);
  return slots;
}

/** Merging two different failures hides one, so they take more proof than two routine events do. */
export function proofOf(tokens: Tokens, { message, stack }: LogEvent, failing: boolean): number[] {
  const proof: number[] = [];
  for (let i = 0; i < tokens.count; i++) {
    if (tokens.repeatsValue(i)) continue;
    const end = tokens.ends[i] as number;
    const before = message.charCodeAt((tokens.starts[i] as number) - 1);
    const introduced =
      before === 61 || before === 34 || before === 39 || (i > 0 && INTRODUCERS.has(tokens.hashes[i - 1] as number));
    const isVerb = message.endsWith('ed', end) || message.endsWith('ing', end);
    if (message.charCodeAt(end) === 61) proof.push(PROOF.never);
    else if (before === 47) proof.push(PROOF.doubtful);
    else if (stack) proof.push(PROOF.sameSite);
    else if (isVerb || i === 0) proof.push(PROOF.doubtful);
    else proof.push(failing && !introduced ? PROOF.failure : PROOF.usual);
  }
  return proof;
}

const scratch = new Tokens();

/** The kind's first message, with `<*>` for what varies. */
export function templateOf({ first: { message, status }, slots, wording }: Kind): string {
  const route = isRoute(message);
  scratch.read(message, route);
  const words = slots.filter((slot) => slot !== VALUE);
  let template = '';
  let copied = 0;
  let next = 0;
  for (let i = 0; i < scratch.count; i++) {
    const start = scratch.starts[i] as number;
    const text = message.slice(start, scratch.ends[i]);
    if (scratch.hashes[i] === words[next]) next++;
    else if (text !== String(status) && !(text === '0' && wording.weight === 0 && /error|fail/i.test(message))) {
      template += `${message.slice(copied, start)}<*>`;
      copied = start + text.length;
    }
  }
  template += message.slice(copied);
  return (route ? template.replace(/(?<=\S)\?\S+/g, '') : template).replace(/<\*>(?:[ :,]{1,2}<\*>)+/g, '<*>');
}
