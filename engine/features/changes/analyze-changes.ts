import { z } from 'zod';
import type { Git } from '../../git/git';
import { branchesOf } from '../../git/refs';
import { directoryParameter } from '../../toolkit/schemas';
import { defineTool } from '../../toolkit/tool';
import { gitFor } from '../ranking';
import { reportChanges } from './build-report';
import { changesSince } from './change-set';
import { DEFAULT_LIMIT, fitReply, MAX_LIMIT } from './fit-reply';
import { changesReply } from './reply';

export async function hintFor(git: Git, base: string): Promise<string> {
  const nothing = `Nothing has changed since ${base}.`;
  if (base !== 'HEAD') return nothing;
  const { current, defaultBranch } = await branchesOf(git);
  if (defaultBranch === undefined) return `${nothing} For committed work, give an earlier commit or a branch as base.`;
  return defaultBranch === current
    ? `${nothing} This is the default branch, ${defaultBranch}: for its last commit, give HEAD~1 as base.`
    : `${nothing} For the committed work of this branch, give the default branch, ${defaultBranch}, as base.`;
}

export const analyzeChanges = defineTool({
  name: 'analyze_changes',
  title: 'See what a change puts at risk',
  description:
    'Compares the working tree with a git ref: removed or altered exports that are still used, new runtime bugs, dropped calls, ' +
    'deleted or skipped tests, affected callers, routes and jobs, and the tests to run. Use it after editing and before committing. ' +
    'Local. For the changed text itself use git diff; for a review by a model, review_changes.',
  input: z.object({
    directory: directoryParameter,
    base: z.string().max(1000).default('HEAD').describe('A commit, tag or branch. A branch means its merge base.'),
    limit: z.int().min(1).max(MAX_LIMIT).default(DEFAULT_LIMIT).describe('Most rows in each list.'),
  }),
  output: changesReply,
  async run({ directory, base, limit }, workspace, task) {
    const snapshot = workspace.snapshot(directory);
    const changes = await changesSince(workspace, snapshot, base, task);
    const report = await reportChanges(snapshot, changes, task);
    const otherRoots = directory === undefined ? workspace.roots.slice(1) : [];
    if (otherRoots.length > 0)
      report.warnings.push(
        `Only ${snapshot.root} was compared. Give directory for the other roots: ${otherRoots.join(', ')}.`,
      );
    const unchanged = report.files.length + report.notAnalyzed.length === 0;
    return {
      base,
      baseCommit: changes.base.commit,
      ...fitReply(report, limit),
      hint: unchanged ? await hintFor(gitFor(workspace, snapshot.root, task), base) : undefined,
    };
  },
});
