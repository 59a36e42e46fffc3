import { z } from 'zod';
import { comparePaths } from '../../base/paths';
import { plural } from '../../base/plural';
import { directoryParameter, metricsSchema, unlessEmpty, warningsField } from '../../toolkit/schemas';
import { defineTool } from '../../toolkit/tool';
import { prioritize, type PrioritizedFile } from './history';
import { filesToRank, survey, type RankedFile } from './ranking';
import { roleOf } from './role';
import { rounded, roundedRisk } from './score';
import { signalsOf } from './signals';

const MAX_LISTED_PROBLEMS = 50;

export const scanProject = defineTool({
  name: 'scan_project',
  title: 'Rank files by risk',
  description:
    'Ranks the JavaScript and TypeScript files of a project by structural risk. Use it to choose what to read or review first. ' +
    'The order is a reading order, not a list of defects: for those use check_project or predict_failures. Local and fast.',
  input: z.object({
    directory: directoryParameter,
    limit: z.int().min(1).max(500).default(50).describe('Rows to return.'),
    offset: z.int().min(0).default(0).describe('Rows to pass over.'),
    includeTests: z.boolean().default(false).describe('Also rank tests, fixtures, examples and mocks.'),
    verbose: z.boolean().default(false).describe('Add the metrics of each file.'),
    orderBy: z
      .enum(['riskDensity', 'riskScore', 'priority'])
      .default('riskDensity')
      .describe('Risk per line, total risk, or with git history (best at predicting fixes).'),
  }),
  output: z.object({
    scanned: z.number(),
    returned: z.number(),
    orderedBy: z.string(),
    commits: z.number().optional().describe('Commits behind priority. 0: it comes from structure alone.'),
    truncated: z.boolean(),
    files: z.array(
      z.object({
        file: z.string(),
        riskDensity: z.number(),
        riskScore: z.number(),
        priority: z.number().optional(),
        lines: z.number(),
        role: z.literal('tooling').optional().describe('A script, config, benchmark or docs site.'),
        signals: z.array(z.string()),
        metrics: metricsSchema.optional(),
      }),
    ),
    unparsed: z.array(z.object({ file: z.string(), parseError: z.string() })),
    unreadable: z.array(z.object({ file: z.string(), reason: z.string() })),
    skipped: z.record(z.string(), z.number()),
    warnings: warningsField,
  }),
  async run({ directory, limit, offset, includeTests, verbose, orderBy }, workspace, task) {
    const snapshot = workspace.snapshot(directory);
    await snapshot.load(filesToRank(snapshot, includeTests), [], task);
    const { ranked, unparsed, unreadable, skipped } = survey(snapshot, includeTests);
    if (orderBy === 'riskScore')
      ranked.sort((a, b) => b.riskScore - a.riskScore || comparePaths(a.file.path, b.file.path));
    const priorities = orderBy === 'priority' ? await prioritize(workspace, snapshot, ranked, task) : undefined;
    const page: (RankedFile & Partial<PrioritizedFile>)[] = (priorities?.ranked ?? ranked).slice(
      offset,
      offset + limit,
    );
    const warnings = [...snapshot.warnings, ...(priorities?.warnings ?? [])];
    for (const [name, { length }] of Object.entries({ unparsed, unreadable })) {
      if (length > MAX_LISTED_PROBLEMS)
        warnings.push(`${name} lists ${MAX_LISTED_PROBLEMS} of ${plural(length, 'file')}.`);
    }
    const otherRoots = directory === undefined ? workspace.roots.slice(1) : [];
    if (otherRoots.length > 0)
      warnings.push(`Only ${snapshot.root} was scanned. Give directory for the other roots: ${otherRoots.join(', ')}.`);
    return {
      scanned: ranked.length + unparsed.length,
      returned: page.length,
      orderedBy: orderBy,
      commits: priorities?.commits,
      truncated: offset + page.length < ranked.length || snapshot.listing.limits.length > 0,
      files: page.map((row) => ({
        file: row.file.path,
        ...roundedRisk(row),
        priority: row.priority === undefined ? undefined : rounded(row.priority),
        lines: row.metrics.lines,
        role: roleOf(snapshot, row.file.path),
        signals: signalsOf(row.metrics, row.history),
        metrics: verbose ? row.metrics : undefined,
      })),
      unparsed: unparsed.slice(0, MAX_LISTED_PROBLEMS),
      unreadable: unreadable.slice(0, MAX_LISTED_PROBLEMS),
      skipped,
      warnings: unlessEmpty(warnings),
    };
  },
});
