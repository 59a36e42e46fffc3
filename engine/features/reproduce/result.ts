import { z } from 'zod';
import { warningsField } from '../../toolkit/schemas';

export const editSchema = z.object({ file: z.string(), find: z.string(), replace: z.string() });

export type Edit = z.infer<typeof editSchema>;

const place = { file: z.string(), line: z.number() };

export const resultSchema = z.object({
  status: z.enum(['reproduced', 'not_reproduced', 'inconclusive', 'unavailable']),
  reason: z.string(),
  confirmed: z.boolean().describe('Reproduced, and the input can arrive.'),
  failsWhen: z.string().optional().describe("The failing input or order of events, in the model's words."),
  error: z.object({ message: z.string(), ...place }).optional(),
  script: z.string().describe('Empty if none was written.'),
  stubs: z.array(z.object({ name: z.string(), why: z.string() })).describe('What did not run for real.'),
  calls: z.number().describe('Model calls made. Saved answers do not count.'),
  reachable: z
    .object({
      answer: z.enum(['yes', 'no', 'unknown']),
      reason: z.string(),
      evidence: z.array(z.object({ ...place, note: z.string() })),
    })
    .optional()
    .describe("A separate model call's judgement of whether the input can arrive. Its quotes are checked."),
  fix: z
    .object({
      patch: z.string().describe('A unified diff, relative to the project.'),
      verified: z.boolean().describe('With it both parts pass, and no new firm finding appears.'),
      reason: z.string().optional().describe('Why it is not verified.'),
    })
    .optional(),
  logs: z.array(z.string()).optional().describe('What the deciding part printed.'),
  warnings: warningsField,
});

export type Result = z.infer<typeof resultSchema>;

/** What running a script and its edits showed, with no model's word in it. */
export type Outcome = Pick<Result, 'status' | 'reason' | 'error' | 'stubs' | 'fix' | 'logs'>;

export const isConfirmed = ({ status, reachable }: Pick<Result, 'status' | 'reachable'>): boolean =>
  status === 'reproduced' && reachable?.answer === 'yes';
