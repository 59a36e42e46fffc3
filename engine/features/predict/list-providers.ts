import { z } from 'zod';
import { defineTool } from '../../toolkit/tool';
import { surroundingsOf } from './providers/choose';
import { CLI_IDS } from './providers';
import { providerStatuses } from './providers/status';

export const listProviders = defineTool({
  name: 'list_providers',
  title: 'List model providers',
  description:
    'Says which model CLIs are installed and signed in. Use it when predict_failures answers unavailable. It calls no model.',
  input: z.object({}),
  output: z.object({
    providers: z.array(
      z.object({
        id: z.enum(CLI_IDS),
        installed: z.boolean(),
        version: z.string().optional(),
        signedIn: z.boolean().nullable().describe('Null where only a call would show it.'),
        provisional: z.literal(true).optional().describe('A credential is there, and has not been tried.'),
        hint: z.string().optional(),
      }),
    ),
  }),
  run: async (_input, workspace, task) => ({
    providers: await providerStatuses(surroundingsOf(workspace), task.signal),
  }),
});
