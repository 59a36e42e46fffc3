import { z } from 'zod';

/** Parameters and reply fields that several tools share. */

export const directoryParameter = z.string().optional().describe('Project folder. Default: the root.');

export const fileParameter = z.string().min(1).describe('Source file, absolute or relative to the project.');

export const warningsField = z.array(z.string()).optional().describe('What makes this answer less than complete.');

/** Keeps an empty list out of a reply. */
export const unlessEmpty = <T>(list: T[]): T[] | undefined => (list.length > 0 ? list : undefined);

export const metricsSchema = z.object({
  lines: z.number(),
  functions: z.number(),
  branches: z.number(),
  cyclomatic: z.number(),
  cognitive: z.number(),
  maxNesting: z.number(),
  nestedLoops: z.number(),
  longFunctions: z.number(),
  asyncBoundaries: z.number(),
  mutations: z.number(),
  tryCatch: z.number(),
  imports: z.number(),
});
