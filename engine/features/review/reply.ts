import { z } from 'zod';
import { warningsField } from '../../toolkit/schemas';
import { PROVIDER_IDS, STATUSES } from '../predict';
import { reviewFindingSchema } from './findings';

export const reviewReply = z.object({
  status: z.enum([...STATUSES, 'partial']).describe('partial and unavailable are not clean results.'),
  base: z.string(),
  directory: z.string(),
  calls: z.number().describe('Model calls that this request paid for.'),
  viaProvider: z.enum(PROVIDER_IDS),
  model: z.string().optional(),
  cached: z.literal(true).optional(),
  error: z.string().optional(),
  findings: z.array(reviewFindingSchema).describe('What the change introduces or exposes, one for each cause.'),
  preexisting: z.array(reviewFindingSchema),
  reviewed: z.array(z.string()),
  notReviewed: z.array(z.object({ file: z.string(), reason: z.string() })),
  lookups: z.array(z.string()).describe('What the model asked to see.'),
  maskedSecrets: z.number().optional(),
  warnings: warningsField,
});

export type Review = z.infer<typeof reviewReply>;
