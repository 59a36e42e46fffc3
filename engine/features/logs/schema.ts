import { z } from 'zod';
import { warningsField } from '../../toolkit/schemas';
import { DEFAULT_THRESHOLD, LEVELS } from './report';

export const logInput = z.object({
  logFile: z.string().min(1).optional().describe('Log file; may be gzipped.'),
  text: z.string().optional().describe('A pasted trace or log, in place of logFile.'),
  threshold: z
    .number()
    .min(0)
    .max(1)
    .default(DEFAULT_THRESHOLD)
    .describe('Lowest score to report; 0 gives every kind of event.'),
  limit: z.int().min(1).max(500).default(20).describe('Rows to return.'),
  verbose: z.boolean().default(false).describe('List every occurrence and frame, with longer text.'),
  directory: z.string().optional().describe('Where stack frames are looked up. Default: the root.'),
});

const framesSchema = z.array(
  z.object({
    file: z.string(),
    line: z.number(),
    column: z.number().optional(),
    function: z.string().optional(),
    approximate: z.literal(true).optional(),
  }),
);

export const logOutput = z.object({
  format: z.string(),
  lines: z.number(),
  events: z.number(),
  anomalyCount: z.number(),
  returned: z.number(),
  truncated: z.boolean(),
  directory: z.string().optional(),
  anomalies: z.array(
    z.object({
      line: z.number(),
      endLine: z.number(),
      score: z.number(),
      level: z.enum(LEVELS),
      text: z.string(),
      reason: z.string(),
      template: z.string(),
      count: z.number(),
      occurrences: z.array(z.number()),
      frames: framesSchema,
      causeFrames: framesSchema.optional(),
      omittedFrames: z.number().optional(),
      unresolvedFrames: z.array(z.string()).optional(),
    }),
  ),
  warnings: warningsField,
});
