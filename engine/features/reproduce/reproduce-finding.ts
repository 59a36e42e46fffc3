import { z } from 'zod';
import { fileParameter } from '../../toolkit/schemas';
import { defineTool } from '../../toolkit/tool';
import { PROVIDER_IDS } from '../predict';
import { reproduce } from './reproduce';
import { editSchema, resultSchema } from './result';

export const reproduceFinding = defineTool({
  name: 'reproduce_finding',
  title: 'Reproduce a finding',
  description:
    "Runs the project's real code in a sandbox (no disk or network) to show that a line fails, and checks a fix in memory. " +
    'Give script, or a model writes it.',
  callsModel: true,
  input: z.object({
    file: fileParameter,
    line: z.int().min(1).describe('The line that fails.'),
    claim: z.string().max(4000).optional().describe('How it fails. Default: the finding there.'),
    script: z
      .string()
      .max(50_000)
      .optional()
      .describe(
        'JavaScript. control(fn) must pass; trigger(fn) must run the line and fail. ' +
          'Has load(file, name?), require, stub(module, exports, why), expect(ok, message), sleep(ms), render(Component, props).',
      ),
    edits: z.array(editSchema).max(20).optional().describe('A fix to check with script.'),
    provider: z.enum(PROVIDER_IDS).optional().describe('Default: first installed CLI.'),
    model: z.string().optional().describe("Default: the provider's."),
    refresh: z.boolean().default(false).describe('Ignore saved answers.'),
  }),
  output: resultSchema,
  run: async (input, workspace, task) => (await reproduce(input, workspace, task)).result,
});
