import { createHash } from 'node:crypto';
import { z } from 'zod';
import type { Prompt } from '../model/prompt';
import { Shelf } from './files';

/** Part of the saved format: unlike the cache's digest, it may never change. */
export function lastingDigest(...parts: string[]): string {
  return createHash('sha256').update(JSON.stringify(parts)).digest('hex').slice(0, 32);
}

/** The prompt holds the source, the context and our wording. A release that changes none of them keeps the key. */
export function answerKey({ system, prompt }: Prompt, provider: string, model = ''): string {
  return lastingDigest(provider, model, system, prompt);
}

interface SavedAnswer {
  savedAt: string;
  provider: string;
  model?: string;
  answer: unknown;
}

/** What models said, by `answerKey`. It is validated and checked again on each use, so those steps can improve at no cost. */
export function answersTo(schema: z.ZodType): Shelf<SavedAnswer> {
  const answer = z.unknown().refine((json) => schema.safeParse(json).success);
  return new Shelf(
    'answers',
    z.object({ savedAt: z.string(), provider: z.string(), model: z.string().optional(), answer }),
  );
}
