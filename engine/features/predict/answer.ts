import { z } from 'zod';
import { PATTERNS, type Pattern } from '../findings';
import { strictObject, type ReplyFormat } from './model/reply';
import { CATEGORIES } from './system-prompt';

const MAX_FINDINGS = 30;
const MAX_TEXT_LENGTH = 1200;
/** The model is told to leave out what scores less. */
const LEAST_SCORE = 0.3;

export interface Claim {
  pattern: Pattern;
  score: number;
  line: number | null;
  quote: string;
  reason: string;
}

/** What a model said, once it is valid. Nothing in it has been compared with the file yet. */
export interface Answer {
  findings: Claim[];
  checked: string[];
}

/** Models write 12 and "12" alike. */
const numeric = z.union([
  z.number(),
  z
    .string()
    .regex(/^\d*\.?\d+$/)
    .transform(Number),
]);

const replySchema = z.object({
  findings: z.array(
    z.object({
      pattern: z.string(),
      score: numeric.pipe(z.number().min(0).max(1)),
      line: numeric.nullish(),
      quote: z.string().nullish(),
      reason: z.string().trim().min(1),
    }),
  ),
  checked: z.array(z.string()).nullish(),
});

const category = { type: 'string', enum: Object.keys(CATEGORIES) };

/** For a service that can hold a model to a schema. The reason comes before the score, so that it informs it. */
const ANSWER_JSON_SCHEMA = strictObject({
  findings: {
    type: 'array',
    items: strictObject({
      pattern: category,
      line: { type: 'integer' },
      quote: { type: 'string' },
      reason: { type: 'string' },
      score: { type: 'number' },
    }),
  },
  checked: { type: 'array', items: category },
});

function patternOf(name: string): Pattern {
  const spelled = name.trim().toLowerCase().replace(/[ -]/g, '_');
  return PATTERNS.find((pattern) => pattern === spelled) ?? 'unknown';
}

const shortened = (text: string): string =>
  text.length > MAX_TEXT_LENGTH ? `${text.slice(0, MAX_TEXT_LENGTH)}…` : text;

function normalized(data: z.infer<typeof replySchema>): Answer {
  const findings = data.findings
    .map(({ pattern, score, line, quote, reason }) => ({
      pattern: patternOf(pattern),
      score,
      line: line ?? null,
      quote: (quote ?? '').slice(0, MAX_TEXT_LENGTH),
      reason: shortened(reason.replaceAll('\\u0024', '$').replaceAll('\\u0040', '@')),
    }))
    .filter(({ pattern, score }) => pattern !== 'none' && score > 0)
    .sort((a, b) => b.score - a.score);
  const checked = new Set((data.checked ?? []).map(patternOf).filter((name) => name in CATEGORIES));
  return { findings: findings.slice(0, MAX_FINDINGS), checked: [...checked] };
}

/** One bad finding spoils an answer: dropping it could read as clean. */
export const ANSWER_FORMAT: ReplyFormat<Answer> = {
  schema: replySchema
    .refine(
      ({ findings }) => findings.every(({ pattern, score }) => patternOf(pattern) !== 'none' || score < LEAST_SCORE),
      {
        path: ['findings'],
        error: 'a finding has the pattern "none" and the score of a defect',
      },
    )
    .transform(normalized),
  jsonSchema: ANSWER_JSON_SCHEMA,
  isClean: ({ findings }) => findings.length === 0,
  isBlank: ({ checked }) => checked.length === 0,
};
