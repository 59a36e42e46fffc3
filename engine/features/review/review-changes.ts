import { z } from 'zod';
import { directoryParameter } from '../../toolkit/schemas';
import { defineTool } from '../../toolkit/tool';
import { PROVIDER_IDS } from '../predict';
import { planReview } from './plan';
import { reviewReply } from './reply';
import { review } from './review';

export const reviewChanges = defineTool({
  name: 'review_changes',
  title: 'Review a change',
  description:
    'Has a model review the whole diff since a git ref, with callers and look-ups, for defects that it introduces. ' +
    'Use it once the work is done, after the free analyze_changes. It sends code to the provider; usually 1 to 3 calls.',
  callsModel: true,
  input: z.object({
    directory: directoryParameter,
    base: z.string().max(1000).default('HEAD').describe('A commit, tag or branch (its merge base).'),
    intent: z.string().optional().describe('What the change is meant to do. Default: its commit messages.'),
    provider: z.enum(PROVIDER_IDS).optional().describe('Default: first installed CLI. local sends nothing.'),
    model: z.string().optional().describe("Default: the provider's."),
    maxCalls: z.int().min(1).max(100).default(6).describe('Most model calls.'),
    calleeContext: z.boolean().default(true).describe('Send related code from other files.'),
    refresh: z.boolean().default(false).describe('Ignore saved answers.'),
  }),
  output: reviewReply,
  run: async (input, workspace, task) => review(await planReview(workspace, input, task), input, task),
});
