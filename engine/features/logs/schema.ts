import { z } from 'zod';
import { warningsField } from '../../toolkit/schemas';
import { findingSchema } from '../findings';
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
  commit: z.string().optional().describe("The git ref that was deployed; frames are carried to today's lines."),
});

const framesSchema = z.array(
  z.object({
    file: z.string(),
    line: z.number(),
    column: z.number().optional(),
    function: z.string().optional(),
    approximate: z.literal(true).optional(),
    built: z.literal(true).optional().describe('A built file whose source was not found.'),
    deployedAt: z.object({ file: z.string(), line: z.number() }).optional(),
    changed: z.enum(['line', 'function']).optional().describe('With commit: what has changed since.'),
  }),
);

export const logOutput = z.object({
  format: z.string(),
  lines: z.number(),
  events: z.number(),
  anomalyCount: z.number(),
  returned: z.number(),
  truncated: z.boolean(),
  inconclusive: z.literal(true).optional().describe('Empty or not understood: not an all-clear.'),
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
      lastLine: z.number().optional(),
      firstSeen: z.string().optional(),
      lastSeen: z.string().optional(),
      frames: framesSchema,
      causeFrames: framesSchema.optional(),
      findings: z.array(findingSchema.extend({ file: z.string() })).optional(),
      suspects: z.array(z.object({ commit: z.string(), date: z.string(), subject: z.string() })).optional(),
      omittedFrames: z.number().optional(),
      unresolvedFrames: z.array(z.string()).optional(),
    }),
  ),
  warnings: warningsField,
});
