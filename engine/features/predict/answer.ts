import { z } from 'zod';
import { PATTERNS, type Pattern } from '../findings';
import { LOOKUPS_JSON_SCHEMA, lookupsField } from './lookups/lookup';
import { strictObject, type ReplyFormat } from './model/reply';
import { CATEGORIES } from './system-prompt';

const MAX_FINDINGS = 30;
const MAX_TEXT_LENGTH = 1200;
/** The model is told to leave out what scores less. */
const LEAST_SCORE = 0.3;

/** Models write 12 and "12" alike. */
const numeric = z.union([
  z.number(),
  z
    .string()
    .regex(/^\d*\.?\d+$/)
    .transform(Number),
]);

function patternOf(name: string): Pattern {
  const spelled = name.trim().toLowerCase().replace(/[ -]/g, '_');
  return PATTERNS.find((pattern) => pattern === spelled) ?? 'unknown';
}

const shortened = (text: string): string =>
  text.length > MAX_TEXT_LENGTH ? `${text.slice(0, MAX_TEXT_LENGTH)}…` : text;

/** One finding as a model states it. A bad one spoils its answer: dropping it could read as clean. */
export const claimSchema = z
  .object({
    pattern: z.string().transform(patternOf),
    score: numeric.pipe(z.number().min(0).max(1)),
    line: numeric.nullish().transform((line) => line ?? null),
    quote: z
      .string()
      .nullish()
      .transform((quote) => (quote ?? '').slice(0, MAX_TEXT_LENGTH)),
    reason: z
      .string()
      .trim()
      .min(1)
      .transform((reason) => shortened(reason.replaceAll('\\u0024', '$').replaceAll('\\u0040', '@'))),
  })
  .refine(({ pattern, score }) => pattern !== 'none' || score < LEAST_SCORE, {
    error: 'a finding has the pattern "none" and the score of a defect',
  });

export type Claim = z.output<typeof claimSchema>;

/** Those that claim something, strongest first. */
export const strongestClaims = <T extends Claim>(claims: T[]): T[] =>
  claims
    .filter(({ pattern, score }) => pattern !== 'none' && score > 0)
    .sort((a, b) => b.score - a.score)
    .slice(0, MAX_FINDINGS);

const answerSchema = z.object({
  findings: z.array(claimSchema).transform(strongestClaims),
  checked: z
    .array(z.string())
    .nullish()
    .transform((names): string[] => [...new Set((names ?? []).map(patternOf).filter((name) => name in CATEGORIES))]),
  lookups: lookupsField,
});

/** What a model said, once it is valid. Nothing in it has been compared with the file yet. */
export type Answer = z.output<typeof answerSchema>;

const category = { type: 'string', enum: Object.keys(CATEGORIES) };

/** For a service that can hold a model to a schema. The reason comes before the score, so that it informs it. */
export const CLAIM_JSON_PROPERTIES = {
  pattern: category,
  line: { type: 'integer' },
  quote: { type: 'string' },
  reason: { type: 'string' },
  score: { type: 'number' },
};

const JSON_PROPERTIES = {
  findings: { type: 'array', items: strictObject(CLAIM_JSON_PROPERTIES) },
  checked: { type: 'array', items: category },
};

export const ANSWER_FORMAT: ReplyFormat<Answer> = {
  schema: answerSchema,
  jsonSchema: strictObject(JSON_PROPERTIES),
  isClean: ({ findings }) => findings.length === 0,
  isBlank: ({ checked, lookups }) => checked.length + lookups.length === 0,
};

export const INVESTIGATING_FORMAT: ReplyFormat<Answer> = {
  ...ANSWER_FORMAT,
  jsonSchema: strictObject({ ...JSON_PROPERTIES, lookups: LOOKUPS_JSON_SCHEMA }),
};
