import { z } from 'zod';
import { plural } from '../../base/plural';
import { warningsField } from '../../toolkit/schemas';
import { findingSchema, type ListedFinding } from '../findings';
import { BROKEN_KINDS } from './broken';
import { CHANGES } from './changed-file';
import { ENTRY_KINDS } from './entry-points';

const place = { file: z.string(), line: z.number() };

const risks = {
  riskBefore: z.number().describe('riskScore at the base; 0 for what is new.'),
  riskAfter: z.number().describe('riskScore now; 0 for what was deleted.'),
};

const changedFile = z.object({
  file: z.string(),
  change: z.enum(CHANGES),
  from: z.string().optional().describe('The old path of a renamed file.'),
  test: z.literal(true).optional(),
  ...risks,
  problem: z.string().optional().describe('Why the versions could not be compared: empty lists then prove nothing.'),
  functions: z.array(
    z.object({
      name: z.string(),
      line: z.number().describe('For a deleted function, its line at the base.'),
      change: z.enum(CHANGES),
      from: z.string().optional().describe('The old name or file of a renamed or moved function.'),
      ...risks,
    }),
  ),
  newFindings: z.array(findingSchema),
  removedCalls: z.array(z.object({ name: z.string(), from: z.string(), line: z.number() })),
  removedTests: z.array(z.string()),
  omitted: z.record(z.string(), z.number()).optional().describe('Rows cut from each list of this file.'),
});

export const changesReply = z.object({
  base: z.string(),
  baseCommit: z.string().optional().describe('The commit compared with; for a branch, its merge base.'),
  truncated: z.boolean(),
  files: z.array(changedFile),
  broken: z.array(
    z.object({
      name: z.string(),
      file: z.string(),
      line: z.number().optional(),
      kind: z.enum(BROKEN_KINDS),
      what: z.string(),
      usedAt: z.array(z.object(place)),
      omittedUses: z.number().optional(),
    }),
  ),
  findingsElsewhere: z
    .array(findingSchema.extend({ file: z.string() }))
    .optional()
    .describe('New findings in unchanged files that import a changed one.'),
  affected: z.array(z.object({ name: z.string(), ...place, depth: z.number() })),
  entryPoints: z
    .array(z.object({ kind: z.enum(ENTRY_KINDS), name: z.string(), ...place, path: z.array(z.string()) }))
    .describe('From where the change is reached, nearest first. A path runs from the handler to the changed code.'),
  tests: z.array(z.object({ file: z.string(), reason: z.string() })),
  testsInOtherPackages: z
    .number()
    .optional()
    .describe('Linked tests left out because the changed package has its own.'),
  testCommand: z
    .string()
    .optional()
    .describe("Runs the first ten tests with the project's runner, from directory. Never run by us."),
  untested: z.array(z.string()).describe('Changed files to which no link from a test was found.'),
  notAnalyzed: z.array(z.string()),
  omitted: z.record(z.string(), z.number()).optional().describe('Rows cut from each list.'),
  hint: z.string().optional(),
  warnings: warningsField,
});

export type ChangesReply = z.output<typeof changesReply>;

/** How many rows were cut from the lists of this name, over all files. */
export function omittedOf({ files, omitted }: ChangesReply, name: string): number {
  return files.reduce((sum, file) => sum + (file.omitted?.[name] ?? 0), omitted?.[name] ?? 0);
}

export function allNewFindings(reply: ChangesReply): { findings: ListedFinding[]; moreFindings: number } {
  const own = reply.files.flatMap(({ file, newFindings }) => newFindings.map((finding) => ({ file, ...finding })));
  return {
    findings: [...own, ...(reply.findingsElsewhere ?? [])],
    moreFindings: omittedOf(reply, 'newFindings') + omittedOf(reply, 'findingsElsewhere'),
  };
}

export function totalOf({ base, baseCommit, files, omitted }: ChangesReply): string {
  const commit = baseCommit === undefined || baseCommit.startsWith(base) ? '' : ` (${baseCommit.slice(0, 10)})`;
  return `${plural(files.length + (omitted?.files ?? 0), 'source file')} changed since ${base}${commit}.`;
}
