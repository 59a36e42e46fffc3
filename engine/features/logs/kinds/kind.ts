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

/**
 * A word of a `field`, or one that looks like it, is a value as soon as anything else is seen in its place, in however
 * many places at once. So is a word that may be `data`, as long as such words are at most half of the message's text.
 */
export const PROOF = { field: 0, data: 1, sameSite: 2, usual: 3, failure: 5, doubtful: 8, never: 1e9 };

const INTRODUCERS = new Set('for from by as user customer account tenant id name key host file'.split(' ').map(hashOf));

/** Words that say how something went, or which way. Two messages that differ in one are likely to be opposites. */
const OUTCOMES = new Set(
  'up down on off in out ok yes no open close start stop hit miss allow deny success failure'.split(' ').map(hashOf),
);

const LITERALS = new Set('true false True False null undefined NaN nil None'.split(' ').map(hashOf));
/** A name with a digit, a host's or a file's name, an address, or a mix of cases that spells nothing. */
const LOOKS_LIKE_DATA = /\d|@|^[a-z-]+(?:\.[a-z-]+)+\.?$|\.[a-z]{2,4}$|(?:[a-z][A-Z]{1,2}){3}/;

/** Names of codes, verbs of a protocol and states, each of which is a kind of its own. */
const CONSTANT = /^[A-Z][A-Z_]{2,}$/;
/** What names the source of a message, before its first word. */
const LABELS = /^(?:\S+[:\]] +|[^\w\s] )+/;
/** Brackets that hold no space and are joined to a word or a path: `lookup[MX]`, `worker(ann,7)`, `(none)/(none)@db`. */
const ARGUMENTS = /[[(<](?:(?<=[\w/@].)[^\s()[\]]{1,80}[\])>]|[\w-]{1,80}[\])>](?=[/@]))/g;
/** A quotation that holds no space is a name, an address or a payload, whatever marks are in it. */
const PAYLOAD = /(["'`])(?<=\w:? .)\S{1,300}\1(?![\w:])/g;
const FIELD = /(?<=[\s,;{(])[\w.-]{1,40}=|(?<=[,{] ?)(?:"[\w.-]{1,40}":|[\w.-]{1,40}: )/g;
const SAYS_WHY =
  /(?<![a-z])(?:err|reason|cause|exception|message|msg|code)|Err|Reason|Cause|Exception|Message|Msg|Code/;

/**
 * For each character of a message, whether it is in the fields that follow the text: `key=value`, or several of
 * `, key: value`. As in a JSON record, their values make no new kind, except those that say why something failed.
 */
function fieldsOf(message: string, failing: boolean): (at: number) => boolean {
  const keys = /[=:]/.test(message) ? [...message.matchAll(FIELD)] : [];
  const [first] = keys;
  const hasText = first && /[A-Za-z]{2}.* [A-Za-z]{2}/.test(message.slice(0, first.index));
  if (!hasText || (keys.length < 2 && !first[0].endsWith('='))) return () => false;
  return (at) => {
    const key = keys.findLast(({ index }) => index <= at)?.[0];
    return key !== undefined && !(failing && SAYS_WHY.test(key));
  };
}

/** For each character of a message, whether it is in a match of the pattern. */
function spansOf(message: string, pattern: RegExp): (at: number) => boolean {
  // Most messages have no match, which `search` says far sooner.
  if (message.search(pattern) < 0) return () => false;
  const spans = [...message.matchAll(pattern)];
  return (at) => spans.some(({ index, 0: text }) => index < at && at < index + text.length);
}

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
  const inField = fieldsOf(message, failing);
  const inArguments = spansOf(message, ARGUMENTS);
  const inPayload = spansOf(failing ? '' : message, PAYLOAD);
  const textStart = LABELS.exec(message)?.[0].length ?? 0;
  let quote = 0;
  for (let i = 0; i < tokens.count; i++) {
    const [start, end] = [tokens.starts[i] as number, tokens.ends[i] as number];
    for (let at = tokens.ends[i - 1] ?? 0; at < start; at++) {
      const code = message.charCodeAt(at);
      // An apostrophe stands between two letters.
      if (code === 39 && i > 0 && start - at === 1 && at === tokens.ends[i - 1]) continue;
      if (code === quote) quote = 0;
      else if (quote === 0 && (code === 34 || code === 39 || code === 96)) quote = code;
    }
    if (tokens.repeatsValue(i)) continue;
    const word = message.slice(start, end);
    const [before, after] = [message.charCodeAt(start - 1), message.charCodeAt(end)];
    const introduced = quote !== 0 || (i > 0 && INTRODUCERS.has(tokens.hashes[i - 1] as number));
    // What stands before a colon or a bracket labels a value, or names the code that logs.
    const isLabel = after === 40 || (after === 58 && !/\d/.test(message.charAt(end + 1)));
    const opensText = i === 0 || (start === textStart && i + 2 < tokens.count);
    const isOutcome = (word.length > 4 && word.endsWith('ed')) || OUTCOMES.has(tokens.hashes[i] as number);
    // In a failure, brackets may hold the name or the code of its error.
    const isArgument = inArguments(start) && !isOutcome && !(failing && /^[A-Z]/.test(word));
    const isData =
      before === 61 ||
      LITERALS.has(tokens.hashes[i] as number) ||
      ((!isLabel || (after === 58 && start > textStart)) && LOOKS_LIKE_DATA.test(word));
    if (inPayload(start)) proof.push(PROOF.field);
    else if (after === 61 && (before === 32 || !inField(start))) proof.push(PROOF.never);
    else if (inField(start)) proof.push(PROOF.field);
    else if (before === 47) proof.push(PROOF.doubtful);
    else if (isData || isArgument) proof.push(PROOF.field);
    else if (quote !== 0 && !failing && !isLabel) proof.push(PROOF.data);
    else if (stack) proof.push(PROOF.sameSite);
    else if (!introduced && CONSTANT.test(word)) proof.push(PROOF.doubtful);
    else if (opensText || (isLabel && !introduced) || isOutcome || word.endsWith('ing')) proof.push(PROOF.doubtful);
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
