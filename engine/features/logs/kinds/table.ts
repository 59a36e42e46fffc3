import { detached } from '../detached';
import type { LogEvent } from '../events/event';
import { isRoute } from '../events/http';
import { timeIn } from '../events/times';
import { LEVELS } from '../report';
import { keyOf, proofOf, slotsOf, type Kind } from './kind';
import { mergeKinds, Templates } from './merge';
import { scoreOf } from './score';
import { hashOf, mix, Tokens } from './tokens';
import { NO_WORDING, wordingOf, type Wording } from './wording';

export const MAX_KINDS = 8000;
export const FIRST_OCCURRENCES = 10;
/** Over all kinds, beyond the first few of each. */
export const MAX_OCCURRENCES = 1_000_000;

const MAX_STACKS_PER_KIND = 16;
/** Characters of all kept stacks. Past half of it, only a kind's first stack is kept. */
const MAX_STACK_TEXT = 24_000_000;
const MAX_KEPT_BODY = 3000;
const RECENT = 1 << 14;
const FILTER = 1 << 17;
const [INFO, NONE] = [LEVELS.indexOf('info'), LEVELS.indexOf('none')];

const ascending = (a: number, b: number): number => a - b;

/** Sorts a stream of events into kinds, in bounded memory. When it is full, it keeps those that would score highest. */
export class KindTable {
  events = 0;
  /** Events that are in no kind because the table was full, and the highest score that one of them could have had. */
  readonly dropped = { events: 0, score: 0 };
  private readonly kinds = new Map<number, Kind>();
  /** Spares the map, whose large keys are slow, most of the look-ups that would fail. */
  private readonly mayKnow = new Uint8Array(FILTER);
  private templates = new Templates();
  private readonly tokens = new Tokens();
  /** The last message seen under each hash. Nearly every line of a real log is answered from here. */
  private readonly recentCheck = new Int32Array(RECENT);
  private readonly recentKind = new Array<Kind | undefined>(RECENT).fill(undefined);
  /** What a new kind must outscore, or else repeat, to be let in. */
  private floor = -1;
  private spareOccurrences: number;
  private stackText = 0;
  private readonly unread: Kind[] = [];

  constructor(private readonly allOccurrences: boolean) {
    this.spareOccurrences = allOccurrences ? MAX_OCCURRENCES : 0;
  }

  add(event: LogEvent): void {
    this.events++;
    const { tokens } = this;
    tokens.read(event.message, isRoute(event.message));
    const traits =
      (event.level === 'info' ? INFO : event.level === 'none' ? NONE : LEVELS.indexOf(event.level)) +
      (event.traced ? 8 : 0) +
      (event.status ?? 0) * 16;
    const origin = mix(mix(1, traits), event.stack ? hashOf(event.stack.site) : 0);
    let hash = mix(origin, tokens.zeros);
    let check = hash;
    for (let i = 0; i < tokens.count; i++) {
      hash = mix(hash, tokens.hashes[i] as number);
      check = (Math.imul(check, 31) + (tokens.hashes[i] as number)) | 0;
    }
    const place = hash & (RECENT - 1);
    const repeated = this.recentCheck[place] === check;
    const kind = (repeated ? this.recentKind[place] : undefined) ?? this.kindOf(event, origin, repeated);
    this.recentCheck[place] = check;
    this.recentKind[place] = kind;
    if (kind) this.record(kind, event);
  }

  finish(): Kind[] {
    return this.merged();
  }

  /** Looks up the time of each kind's latest event, which is too slow to do for every event. */
  readTimes(): void {
    for (const { last } of this.unread.splice(0)) {
      last.time = last.unread && timeOf(last.unread);
      last.unread = undefined;
    }
  }

  private kindOf(event: LogEvent, origin: number, repeated: boolean): Kind | undefined {
    if (this.kinds.size >= MAX_KINDS) this.makeRoom();
    // The words of a request that succeeded are those of its address.
    const wording =
      event.basis === 'status' && event.level === 'info' ? NO_WORDING : wordingOf(event.message, this.tokens);
    const family =
      wording === NO_WORDING ? origin : mix(origin, hashOf(`${wording.phrase.replace(/\d+/, '')} ${wording.excuse}`));
    const key = keyOf(family, this.tokens.hashes, this.tokens.count);
    const known = this.mayKnow[key & (FILTER - 1)] ? this.kinds.get(key) : undefined;
    if (known) return known;
    const score = scoreOf(event, wording, 1);
    const admitted = score > this.floor || repeated;
    if (admitted || this.templates.has(family)) {
      const shape = {
        family,
        slots: slotsOf(this.tokens),
        proof: proofOf(this.tokens, event, score >= 0.5 && (event.level !== 'warn' || wording.weight > 0)),
      };
      const template = this.templates.find(shape);
      if (template) return template;
      if (admitted) {
        const kind = {
          ...shape,
          first: kept(event),
          firstTime: timeOf(event),
          last: { line: 0, time: undefined, unread: undefined },
          wording: keptWording(wording),
          count: 0,
          occurrences: [],
          stacks: undefined,
          variants: 1,
          absorbed: 0,
        };
        this.keep(key, kind);
        return kind;
      }
    }
    this.drop(1, score);
    return undefined;
  }

  private keep(key: number, kind: Kind): void {
    this.kinds.set(key, kind);
    this.mayKnow[key & (FILTER - 1)] = 1;
  }

  private record(kind: Kind, event: LogEvent): void {
    kind.count++;
    const { occurrences, last } = kind;
    if (event.line >= last.line) {
      if (!last.unread) this.unread.push(kind);
      last.line = event.line;
      last.unread = event;
    }
    const grows = occurrences.length < FIRST_OCCURRENCES || (this.spareOccurrences > 0 && this.spareOccurrences-- > 0);
    // The events of interleaved writers end out of order.
    if (event.line < (occurrences[occurrences.length - 1] ?? 0)) {
      occurrences.splice(occurrences.findLastIndex((line) => line < event.line) + 1, 0, event.line);
      if (!grows) occurrences.pop();
      if (event.line < kind.first.line) Object.assign(kind, { first: kept(event), firstTime: timeOf(event) });
    } else if (grows) occurrences.push(event.line);
    if (event.stack) this.countStack(kind, event.stack.json, 1);
  }

  private countStack(kind: Kind, json: string, count: number): void {
    const stacks = (kind.stacks ??= new Map<string, number>());
    const known = stacks.get(json);
    if (known === undefined) {
      if (stacks.size >= MAX_STACKS_PER_KIND || (stacks.size > 0 && this.stackText > MAX_STACK_TEXT / 2)) return;
      this.stackText += json.length;
    }
    stacks.set(json, (known ?? 0) + count);
  }

  private merged(): Kind[] {
    this.readTimes();
    const grown = new Set<Kind>();
    const kinds = mergeKinds([...this.kinds.values()], (into, from) => {
      if (from.first.line < into.first.line) Object.assign(into, { first: from.first, firstTime: from.firstTime });
      if (from.last.line > into.last.line) into.last = from.last;
      into.count += from.count;
      into.variants += from.variants;
      for (let i = 0, { length } = from.occurrences; i < length; i++)
        into.occurrences.push(from.occurrences[i] as number);
      for (const [json, count] of from.stacks ?? []) this.countStack(into, json, count);
      grown.add(into);
    });
    for (const { occurrences } of grown) {
      occurrences.sort(ascending);
      if (!this.allOccurrences) occurrences.splice(FIRST_OCCURRENCES);
    }
    return kinds;
  }

  private makeRoom(): void {
    // Merging costs far more than reading, so it is not tried again on a log that it did not help.
    const kinds = this.floor < 0 ? this.merged() : [...this.kinds.values()];
    if (kinds.length > MAX_KINDS / 2) {
      const scoreAlone = (kind: Kind): number => scoreOf(kind.first, kind.wording, 1);
      // A kind that repeats stands for many events, and so is worth a little more.
      const worth = new Map(kinds.map((kind) => [kind, scoreAlone(kind) + Math.min(0.3, Math.log10(kind.count) / 10)]));
      kinds.sort((a, b) => (worth.get(b) ?? 0) - (worth.get(a) ?? 0));
      for (const kind of kinds.splice(MAX_KINDS / 2)) {
        this.drop(kind.count, scoreAlone(kind));
        this.floor = Math.max(this.floor, scoreAlone(kind));
      }
    }
    this.kinds.clear();
    this.mayKnow.fill(0);
    for (const kind of kinds) this.keep(keyOf(kind.family, kind.slots), kind);
    this.templates = new Templates(kinds);
    this.recentKind.fill(undefined);
    this.stackText = 0;
    for (const { stacks } of kinds) for (const json of stacks?.keys() ?? []) this.stackText += json.length;
  }

  private drop(events: number, score: number): void {
    this.dropped.events += events;
    this.dropped.score = Math.max(this.dropped.score, score);
  }
}

function timeOf({ raw, message }: LogEvent): string | undefined {
  const time = timeIn(raw, message);
  return time && detached(time);
}

const kept = (event: LogEvent): LogEvent => ({
  ...event,
  raw: '',
  body: event.stack || event.traced ? detached(event.body.slice(0, MAX_KEPT_BODY)) : '',
  message: detached(event.message),
  stack: event.stack && { site: detached(event.stack.site), json: event.stack.json },
});

const keptWording = (wording: Wording): Wording =>
  wording === NO_WORDING ? wording : { ...wording, phrase: detached(wording.phrase), excuse: detached(wording.excuse) };
