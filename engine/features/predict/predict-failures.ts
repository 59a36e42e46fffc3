import { z } from 'zod';
import { badArgument, InputError } from '../../base/errors';
import { metricsSchema, warningsField } from '../../toolkit/schemas';
import { defineTool } from '../../toolkit/tool';
import { findingSchema, PATTERNS, TIERS } from '../findings';
import { REVIEW_REMINDER } from './instructions';
import { predict } from './predict';
import { PROVIDER_IDS } from './providers';
import { failureRows } from './subjects';
import { STATUSES } from './verdict';

const text = z.string().min(1);

const prediction = z.object({
  id: z.string().optional(),
  tier: z.enum(TIERS).optional(),
  pattern: z.enum(PATTERNS),
  score: z.number(),
  line: z.number().nullable(),
  reason: z.string(),
  actionable: z.boolean(),
  introduced: z.boolean().optional().describe('With base: it lies in changed code.'),
  dismissed: z.literal(true).optional().describe('The user has dismissed it in the editor.'),
});

const verdict = z.object({
  file: z.string(),
  root: z.string().optional().describe("The file's project, where that is not the first root."),
  status: z.enum(STATUSES).describe('unavailable is not a clean result.'),
  ...prediction.shape,
  checked: z.array(z.string()).describe("The model's own report of the categories it considered."),
  findings: z.array(prediction).optional().describe('All but the strongest.'),
  localFindings: z.array(findingSchema),
  omittedLocalFindings: z.number().optional(),
  combinedScore: z.number(),
  staticRisk: z.number(),
  logRisk: z.number().optional(),
  viaProvider: z.enum(PROVIDER_IDS),
  model: z.string().optional(),
  cached: z.literal(true).optional(),
  truncated: z.string().optional().describe('The line ranges that were not reviewed.'),
  masked: z.number().optional().describe('How many keys and passwords were masked in the prompt.'),
  lookups: z.array(z.string()).optional().describe('With investigate: what the model asked to see.'),
  parseError: z.string().optional(),
  error: z.string().optional(),
  logError: z.string().optional(),
  warnings: warningsField,
  metrics: metricsSchema.optional(),
  logs: z
    .array(
      z.object({ line: z.number(), sourceLine: z.number(), score: z.number(), count: z.number(), text: z.string() }),
    )
    .optional(),
  usage: z.object({ inputTokens: z.number(), outputTokens: z.number(), costUsd: z.number() }).partial().optional(),
  context: z
    .object({
      definitions: z.array(z.string()),
      callSites: z.array(z.string()),
      leads: z.number(),
      omittedDefinitions: z.number(),
    })
    .optional(),
});

export type VerdictReply = z.infer<typeof verdict>;

/** The files that a request names. */
export function filesOf({ file, files }: { file?: string; files?: string[] }): string[] {
  if (files) return files;
  if (file !== undefined) return [file];
  throw badArgument(undefined, 'file is required without files. Give one source file as file, or several as files.');
}

export const predictFailures = defineTool({
  name: 'predict_failures',
  title: 'Predict runtime failures',
  description:
    'Has a model review source files and name the lines likeliest to fail, with reasons. For a change, use review_changes. ' +
    'It sends code to the provider and costs one call per file; analyze_file is free.',
  callsModel: true,
  input: z.object({
    file: text.optional().describe('One source file.'),
    files: z.array(text).min(1, 'must name at least one file').optional().describe('A batch; wins over file.'),
    concurrency: z.int().min(1).max(8).default(4).describe('Calls at a time.'),
    provider: z.enum(PROVIDER_IDS).optional().describe('Default: first installed CLI. local sends nothing.'),
    model: text.optional().describe("Default: the provider's."),
    calleeContext: z.boolean().default(true).describe('Send related code from other files.'),
    multi: z.boolean().default(false).describe('Ask for every finding, not the eight likeliest.'),
    investigate: z.boolean().default(false).describe('Allow look-ups: up to 3 calls a file.'),
    failure: text.optional().describe('An error to explain; it is sent.'),
    base: text.optional().describe('Git ref: look first at changes since.'),
    logFile: text.optional().describe('Log to blend into combinedScore; never sent.'),
    verbose: z.boolean().default(false).describe('Add metrics, logs and usage.'),
    refresh: z.boolean().default(false).describe('Ignore saved verdicts.'),
  }),
  // One object serves both forms, because MCP wants an object at the top: a verdict's fields, or a batch's.
  output: z.object({
    ...verdict.partial().shape,
    results: z.array(verdict).optional().describe('With files: a verdict for each, in order.'),
    failures: z
      .array(z.object({ file: z.string(), error: z.string() }))
      .optional()
      .describe('With files: those that could not be read, and were not sent.'),
    review: z.string(),
  }),
  async run(input, workspace, task) {
    const { results, failures } = await predict(workspace, { ...input, files: filesOf(input) }, task);
    if (input.files) return { results, failures: failureRows(failures, task), review: REVIEW_REMINDER };
    if (failures[0]) throw new InputError(failures[0].problem);
    return { ...results[0], review: REVIEW_REMINDER };
  },
});
