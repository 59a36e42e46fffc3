import { z } from 'zod';
import { quoted } from '../context/listing';
import { strictObject } from '../model/reply';

export const MAX_LOOKUPS = 6;
export const MAX_LOOKUP_LINES = 150;

const name = z.string().trim().min(1).max(300);
const line = z.coerce.number().int().min(1);

/** What a model may ask to see. It has no tools: the engine serves these from the index. */
export const lookupSchema = z.discriminatedUnion('kind', [
  z.object({ kind: z.enum(['definition', 'callers']), symbol: name }),
  z.object({ kind: z.literal('lines'), file: name, from: line, to: line }),
  z.object({ kind: z.literal('search'), text: name }),
]);

export type Lookup = z.infer<typeof lookupSchema>;

/** A malformed look-up is answered as such, and does not spoil the findings beside it. */
export const lookupsField = z
  .array(z.unknown())
  .nullish()
  .transform((list) => list ?? []);

const kind = (...names: string[]): object => ({ type: 'string', enum: names });

export const LOOKUPS_JSON_SCHEMA = {
  type: 'array',
  items: {
    anyOf: [
      strictObject({ kind: kind('definition', 'callers'), symbol: { type: 'string' } }),
      strictObject({
        kind: kind('lines'),
        file: { type: 'string' },
        from: { type: 'integer' },
        to: { type: 'integer' },
      }),
      strictObject({ kind: kind('search'), text: { type: 'string' } }),
    ],
  },
};

export const LOOKUP_FORMS = `Where code that you cannot see would prove or disprove a suspicion, list the suspicion as a finding, and put up to ${MAX_LOOKUPS} of these in "lookups": {"kind":"definition","symbol":"<name or Owner.member>"}, {"kind":"callers","symbol":"<name>"}, {"kind":"lines","file":"<path>","from":<number>,"to":<number>}, {"kind":"search","text":"<exact text>"}. You are then asked again with the results, at most twice. Each round costs the user a call, so ask only where the result would move a finding across 0.7, never to confirm one or to explore.`;

export function describeLookup(lookup: Lookup): string {
  if (lookup.kind === 'search') return `search for ${quoted(lookup.text)}`;
  if (lookup.kind === 'lines') return `lines ${lookup.from}-${lookup.to} of ${quoted(lookup.file)}`;
  return `${lookup.kind} of ${quoted(lookup.symbol)}`;
}
