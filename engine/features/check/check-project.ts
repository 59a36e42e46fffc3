import { z } from 'zod';
import { plural } from '../../base/plural';
import { directoryParameter, unlessEmpty, warningsField } from '../../toolkit/schemas';
import { findingSchema } from '../findings';
import { defineTool } from '../../toolkit/tool';
import { fingerprintOf, changesSince, snapshotAtBase, firmFindings, newFindings } from '../changes';
import { filesToRank, survey } from '../ranking';

/** For the command line only. Its reply has no bound, so agents get `analyze_file` and `analyze_changes` instead. */
export const checkProject = defineTool({
  name: 'check',
  title: 'Run the local detectors',
  description: 'Runs the local detectors over a project, tests left out, and gives the firm findings.',
  input: z.object({
    directory: directoryParameter,
    base: z
      .string()
      .optional()
      .describe('A git ref: keep only the findings that are new since. A branch means its merge base.'),
  }),
  output: z.object({
    directory: z.string(),
    scanned: z.number(),
    lines: z.number(),
    findings: z.array(findingSchema.extend({ file: z.string(), fingerprint: z.string() })),
    base: z.string().optional(),
    preexisting: z.number().optional().describe('Findings left out because the base has them too.'),
    notChecked: z.array(z.object({ file: z.string(), reason: z.string() })),
    skipped: z.record(z.string(), z.number()),
    warnings: warningsField,
  }),
  async run({ directory, base }, workspace, task) {
    const snapshot = workspace.snapshot(directory);
    const changes = base === undefined ? undefined : await changesSince(workspace, snapshot, base, task);
    const files = filesToRank(snapshot, false);
    const all = await firmFindings(snapshot, files, task);
    await snapshot.load(files, [], task);
    const { ranked, unparsed, unreadable, skipped } = survey(snapshot, false);
    const checked = new Set(ranked.map(({ file }) => file.path));
    const firm = all.findings.filter(({ file }) => checked.has(file));
    const findings = changes ? await newFindings(firm, snapshotAtBase(snapshot, changes), changes, task) : firm;
    const warnings = [...snapshot.warnings, ...all.warnings, ...(changes?.warnings ?? [])];
    const uncompared = changes?.files.filter(({ file, problem }) => problem && checked.has(file)) ?? [];
    if (uncompared[0]) {
      const { file, problem } = uncompared[0];
      warnings.push(
        `${plural(uncompared.length, 'file')} could not be compared with the base, so old findings may count as new: ${file} ${problem}.`,
      );
    }
    return {
      directory: snapshot.root,
      scanned: ranked.length,
      lines: ranked.reduce((sum, { metrics }) => sum + metrics.lines, 0),
      findings: findings.map((placed) => ({
        file: placed.file,
        ...placed.finding,
        fingerprint: fingerprintOf(placed),
      })),
      base,
      preexisting: changes && firm.length - findings.length,
      notChecked: [
        ...unparsed.map(({ file, parseError }) => ({ file, reason: parseError })),
        ...unreadable,
        ...all.problems.filter(({ file }) => checked.has(file)),
      ],
      skipped,
      warnings: unlessEmpty(warnings),
    };
  },
});
