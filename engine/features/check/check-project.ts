import { z } from 'zod';
import { badArgument } from '../../base/errors';
import { plural } from '../../base/plural';
import { Cuts, SIDE_LIST_ROOM } from '../../toolkit/fit';
import { directoryParameter, unlessEmpty, warningsField } from '../../toolkit/schemas';
import { defineTool } from '../../toolkit/tool';
import { CHECKER_STATES, findingSchema, TIERS } from '../findings';
import { BASELINE_FILE, readBaseline, writeBaseline } from './baseline';
import { collect, type Collected } from './collect';

const input = z.object({
  directory: directoryParameter,
  base: z.string().max(1000).optional().describe('A git ref: only what is new since, and uses that the change broke.'),
  detectors: z.array(z.string()).optional().describe('Only these, by name.'),
  tier: z.enum(TIERS).default('failure').describe('The lowest to return.'),
  checker: z.boolean().default(true).describe('Ask the types of installed packages.'),
  limit: z.int().min(1).max(500).default(50).describe('Findings to return.'),
  offset: z.int().min(0).default(0).describe('Findings to pass over.'),
});

const output = z.object({
  directory: z.string(),
  scanned: z.number(),
  lines: z.number(),
  total: z.number().describe('Findings before limit and offset.'),
  failures: z.number().describe('Those of them that are actionable.'),
  truncated: z.boolean(),
  findings: z.array(findingSchema.extend({ file: z.string(), fingerprint: z.string() })),
  base: z.string().optional(),
  preexisting: z.number().optional().describe('Findings left out because the base has them too.'),
  baselined: z.number().optional().describe(`Findings left out because ${BASELINE_FILE} has them.`),
  checker: z.enum(CHECKER_STATES).describe('Whether the types of installed packages had a say.'),
  notChecked: z.array(z.object({ file: z.string(), reason: z.string() })),
  skipped: z.record(z.string(), z.number()),
  error: z.string().optional().describe('Why this is not a clean result, whatever was found.'),
  warnings: warningsField,
});

function nothingChecked({ directory, notChecked, skipped }: Collected): string {
  const cause =
    notChecked.length > 0
      ? 'none could be read'
      : Object.values(skipped).some(Boolean)
        ? 'all are left out, as tests, as built or foreign code, or by faultline.json'
        : 'there is none, or faultline.json includes none';
  return `No source file was checked in ${directory}: ${cause}.`;
}

function replyOf(
  all: Collected,
  outsideBaseline: Collected['findings'] | undefined,
  { base, offset, limit = Infinity }: { base?: string; offset: number; limit?: number },
): z.output<typeof output> {
  const findings = outsideBaseline ?? all.findings;
  const page = findings.slice(offset, offset + limit);
  return {
    ...all,
    total: findings.length,
    failures: findings.filter(({ actionable }) => actionable).length,
    truncated: page.length < findings.length - offset,
    findings: page,
    base,
    baselined: outsideBaseline && all.findings.length - findings.length,
    error: all.scanned === 0 && !all.skipped.unaffected ? nothingChecked(all) : undefined,
    warnings: unlessEmpty(all.warnings),
  };
}

export const checkProject = defineTool({
  name: 'check_project',
  title: 'Find bugs in a project',
  description:
    'Runs the local detectors over a whole project, tests left out. A failure has a path that fails, a contradiction is code ' +
    'that disagrees with itself, a lead is unproven. Free; nothing leaves the machine.',
  input,
  output,
  async run(given, workspace, task) {
    const outsideBaseline = readBaseline(workspace.directory(given.directory));
    const all = await collect(given, workspace, task);
    const cuts = new Cuts();
    const notChecked = cuts.keep('notChecked', all.notChecked, Infinity, SIDE_LIST_ROOM);
    const warnings = [...all.warnings, ...cuts.warnings];
    const otherRoots = given.directory === undefined ? workspace.roots.slice(1) : [];
    if (otherRoots.length > 0)
      warnings.push(`Only ${all.directory} was checked. Give directory for the other roots: ${otherRoots.join(', ')}.`);
    return replyOf({ ...all, notChecked, warnings }, outsideBaseline?.(all.findings), given);
  },
});

/** `check_project` for the command line, where no list is cut unless asked and a file may be written. */
export const check = defineTool({
  ...checkProject,
  name: 'check',
  input: input.extend({
    detectors: input.shape.detectors.describe('Only these, by name, with commas between.'),
    limit: z.int().min(1).optional().describe('Findings to list. Default: all.'),
    strict: z.boolean().default(false).describe('Exit with 2 if any file could not be checked in full.'),
    writeBaseline: z.boolean().default(false).describe(`Accept today's findings by writing them to ${BASELINE_FILE}.`),
  }),
  output: output.extend({ baselineWritten: z.string().optional() }),
  async run(given, workspace, task) {
    if (given.writeBaseline && (given.base !== undefined || given.detectors?.length))
      throw badArgument(
        undefined,
        'A baseline holds all findings, so --write-baseline takes no --base or --detectors.',
      );
    const outsideBaseline = given.writeBaseline ? undefined : readBaseline(workspace.directory(given.directory));
    const all = await collect(given, workspace, task);
    const reply = replyOf(all, outsideBaseline?.(all.findings), given);
    const unchecked = new Set(all.notChecked.map(({ file }) => file)).size;
    if (given.strict && unchecked > 0)
      reply.error ??= `--strict does not allow ${plural(unchecked, 'unchecked file')}.`;
    if (!given.writeBaseline || reply.error) return reply;
    return { ...replyOf(all, [], given), baselineWritten: writeBaseline(all.directory, all.findings) };
  },
});
