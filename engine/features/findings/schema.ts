import { z } from 'zod';
import { PATTERNS, TIERS } from './finding';

export const findingSchema = z.object({
  id: z.string(),
  tier: z.enum(TIERS),
  detector: z.string(),
  pattern: z.enum(PATTERNS),
  line: z.number(),
  column: z.number().optional(),
  endColumn: z.number().optional(),
  score: z.number(),
  actionable: z.boolean(),
  reason: z.string(),
  evidence: z.array(z.object({ file: z.string(), line: z.number(), note: z.string() })),
  cause: z.string().optional(),
});
