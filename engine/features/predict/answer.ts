import { z } from 'zod';
import { PATTERNS, type Pattern } from '../findings';
import { ProviderFailure } from './failure';
import { CATEGORIES } from './system-prompt';

const MAX_FINDINGS = 30;
const MAX_TEXT_LENGTH = 1200;
const MAX_SEARCHED_LENGTH = 200_000;
const MAX_CANDIDATES = 200;

/** What a model said, once it is valid. Nothing in it has been compared with the file yet. */
export const answerSchema = z.object({
  findings: z.array(
    z.object({
      pattern: z.enum(PATTERNS),
      score: z.number().min(0).max(1),
      line: z.number().nullable(),
      quote: z.string(),
      reason: z.string(),
    }),
  ),
  checked: z.array(z.string()),
});

export type Answer = z.infer<typeof answerSchema>;
export type Claim = Answer['findings'][number];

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

const strictObject = (properties: Record<string, object>): object => ({
  type: 'object',
  properties,
  required: Object.keys(properties),
  additionalProperties: false,
});

const category = { type: 'string', enum: Object.keys(CATEGORIES) };

/** For a service that can hold a model to a schema. The reason comes before the score, so that it informs it. */
export const ANSWER_JSON_SCHEMA = strictObject({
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

function endOfObject(text: string, start: number): number {
  let depth = 0;
  let inString = false;
  for (let i = start; i < text.length; i++) {
    const char = text[i];
    if (inString && char === '\\') i++;
    else if (char === '"') inString = !inString;
    else if (!inString && char === '{') depth++;
    else if (!inString && char === '}' && --depth === 0) return i + 1;
  }
  return text.length;
}

/** Models wrap the object in fences or prose, and some draft one first. The last counts, even if it is broken. */
function lastObject(reply: string): unknown {
  const text = reply.slice(-MAX_SEARCHED_LENGTH);
  let last = '';
  let from = 0;
  for (const { index } of [...text.matchAll(/\{\s*"(?:findings|checked)"\s*:/g)].slice(0, MAX_CANDIDATES)) {
    if (index >= from) last = text.slice(index, (from = endOfObject(text, index)));
  }
  for (const candidate of [reply, last, text.slice(text.indexOf('{'), text.lastIndexOf('}') + 1)]) {
    try {
      return JSON.parse(candidate);
    } catch {
      // The next way of cutting it out may do.
    }
  }
  return undefined;
}

function patternOf(name: string): Pattern {
  const spelled = name.trim().toLowerCase().replace(/[ -]/g, '_');
  return PATTERNS.find((pattern) => pattern === spelled) ?? 'unknown';
}

const shortened = (text: string): string =>
  text.length > MAX_TEXT_LENGTH ? `${text.slice(0, MAX_TEXT_LENGTH)}…` : text;

/** Throws a `ProviderFailure` for a reply that is no answer. One bad finding spoils it: dropping it could read as clean. */
export function parseAnswer(reply: string): Answer {
  if (reply.trim() === '') throw new ProviderFailure('empty');
  const json = lastObject(reply);
  if (json === undefined) throw new ProviderFailure('malformed', `It began: ${reply.trim().slice(0, 100)}`);
  const { data, error } = replySchema.safeParse(json);
  if (!data) {
    const [issue] = error.issues;
    throw new ProviderFailure('malformed', `${issue?.path.join('.') || 'reply'}: ${issue?.message}`);
  }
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
