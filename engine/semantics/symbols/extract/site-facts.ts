import type { SlotId, TermId } from './facts';

/** The calls that may join an application's pieces, as plain data. Library files say later what each one does. */

/** A string as its literal parts, and for each other part its term and its spelling. */
export type Text = (string | [term: TermId, spelling: string])[];

/**
 * What keeps an object, such as a router or a queue: the slot that `term` leads to, and the `part` of it, which is
 * empty, `()` for its result, `:0` for a parameter or `.name` for a field. `local` stands in where there is no such slot.
 */
export type Holder = [term: TermId, part: string, local: number];

export interface SiteArgument {
  /** The strings that it can be. */
  texts?: Text[];
  /** Its value, and the values that it wraps, as in `wrap(handler)`. */
  values?: TermId[];
  /** The lines of a function without a name that it is or wraps. */
  inline?: [start: number, end: number];
  holder?: Holder;
  /** Of an object literal. `open` if it may have more. */
  options?: Record<string, SiteArgument>;
  open?: true;
}

export interface Site {
  owner: SlotId;
  line: number;
  /** The callee as it is spelled, without the arguments of calls on the way. */
  path: string[];
  callee: TermId;
  args: SiteArgument[];
  /** The offsets between which its arguments stand, and their last line. */
  extent: [start: number, end: number, endLine: number];
  /** The argument of `.route(…)` or `.command(…)` earlier in the chain. */
  chained?: SiteArgument;
  /** What it is called on, or else the callee. */
  receiver?: Holder;
  result?: Holder;
  /** The class or method that it decorates. */
  decorates?: SlotId;
  /** Its result is awaited, as a request's is and a route's is not. */
  awaited?: true;
}

export interface SiteFacts {
  calls: Site[];
  /** Pairs of holders, where the first is given what the second keeps. */
  flows: [to: Holder, from: Holder][];
  /** The elements, pipes and components that templates name, and that no binding explains. */
  tags: { owner: SlotId; channel: string; name: string; line: number }[];
}

/** The names by which a project's own code sends and takes messages. */
export const SENDING = /^\$?(?:emit|publish|dispatch|trigger|enqueue|broadcast|schedule)|^(?:add|queue|run|send)Job$/;
export const RECEIVING = /^\$?(?:on|once|addListener|subscribe)$/;
