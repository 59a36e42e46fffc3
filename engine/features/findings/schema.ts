import { z } from 'zod';
import { PATTERNS } from './finding';

export const findingSchema = z.object({
  detector: z.string(),
  pattern: z.enum(PATTERNS),
  line: z.number(),
  column: z.number().optional(),
  endColumn: z.number().optional(),
  score: z.number(),
  actionable: z.boolean(),
  reason: z.string(),
  evidence: z.array(z.object({ file: z.string(), line: z.number(), note: z.string() })),
});
