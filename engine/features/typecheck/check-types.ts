import { z } from 'zod';
import { isInside, relativePath } from '../../base/paths';
import { plural } from '../../base/plural';
import { MAX_DIAGNOSTICS } from '../../semantics/types/checker';
import { checkerOf } from '../../semantics/types/service';
import { unlessEmpty, warningsField } from '../../toolkit/schemas';
import { defineTool } from '../../toolkit/tool';
import { configPath, sortFiles } from './inputs';

const MAX_CONTEXT_ISSUES = 20;
const MAX_DIAGNOSTIC_TEXT = 12_000;

/** How many diagnostics each file may show, so that one broken file does not hide the others. */
function shareOf(files: { diagnostics: { message: string }[] }[]): number {
  for (let share = MAX_DIAGNOSTICS; share > 1; share--) {
    const shown = files.flatMap(({ diagnostics }) => diagnostics.slice(0, share));
    const text = shown.reduce((sum, { message }) => sum + message.length + 60, 0);
    if (shown.length <= MAX_DIAGNOSTICS && text <= MAX_DIAGNOSTIC_TEXT) return share;
  }
  return 1;
}

export const checkTypes = defineTool({
  name: 'check_types',
  title: 'Type-check files',
  description:
    "Gives the TypeScript compiler's errors for a few files, with their own tsconfig; JavaScript too. Use it after an edit: it stays warm and runs " +
    'nothing of the project. For a whole project, or Vue and Svelte, its own tsc script is better; for runtime bugs, analyze_file. Only status "clean" means clean.',
  input: z.object({
    files: z.array(z.string().min(1)).min(1).max(20).describe('1 to 20 source files.'),
    project: z.string().min(1).optional().describe('A tsconfig or jsconfig. Default: the one that includes each file.'),
  }),
  output: z.object({
    status: z.enum(['clean', 'errors', 'incomplete', 'unavailable']),
    compiler: z.string(),
    projects: z.array(z.string()),
    checked: z.array(z.string()),
    skipped: z.array(z.object({ file: z.string(), reason: z.string() })),
    diagnosticCount: z.number(),
    diagnostics: z.array(
      z.object({ file: z.string(), line: z.number(), column: z.number(), code: z.number(), message: z.string() }),
    ),
    contextIssues: z.array(
      z.object({
        file: z.string().optional(),
        line: z.number().optional(),
        code: z.number().optional(),
        message: z.string(),
      }),
    ),
    truncated: z.boolean(),
    error: z.string().optional(),
    warnings: warningsField,
  }),
  async run(input, workspace, task) {
    const { files, skipped } = sortFiles(input.files, workspace);
    const project = input.project === undefined ? undefined : configPath(input.project, workspace);
    const checker = checkerOf(workspace);
    const result = files.length > 0 ? await checker.check({ files, project }, task) : { files: [] };
    const [root] = workspace.roots;
    const shown = (file: string): string =>
      root !== undefined && isInside(root, file) ? relativePath(root, file) : file;

    const checked = files.flatMap((file) => {
      const outcome = result.files.find((one) => one.file === file);
      if (outcome && outcome.skipped === undefined) return [outcome];
      skipped.push({ file, reason: outcome?.skipped ?? 'was not finished when the compiler stopped' });
      return [];
    });
    const share = shareOf(checked);
    const diagnostics = checked.flatMap(({ file, diagnostics }) =>
      diagnostics.slice(0, share).map((one) => ({ file: shown(file), ...one })),
    );
    const diagnosticCount = checked.reduce((sum, { total }) => sum + total, 0);
    const issues = [
      ...new Map(checked.flatMap((one) => one.contextIssues).map((issue) => [JSON.stringify(issue), issue])).values(),
    ];
    const warnings = checked.flatMap(({ file, notes }) => notes.map((note) => `${shown(file)} ${note}.`));
    if (issues.length > MAX_CONTEXT_ISSUES)
      warnings.push(`contextIssues lists ${MAX_CONTEXT_ISSUES} of ${plural(issues.length, 'issue')}.`);

    const withoutErrors = skipped.length + issues.length > 0 ? ('incomplete' as const) : ('clean' as const);
    const finished = diagnosticCount > 0 ? ('errors' as const) : withoutErrors;
    return {
      status: checked.length === 0 || result.failure ? ('unavailable' as const) : finished,
      compiler: checker.compiler,
      projects: [...new Set(checked.map((one) => (one.project ? shown(one.project) : 'inferred options')))],
      checked: checked.map(({ file }) => shown(file)),
      skipped: skipped.map(({ file, reason }) => ({ file: shown(file), reason })),
      diagnosticCount,
      diagnostics,
      contextIssues: issues
        .slice(0, MAX_CONTEXT_ISSUES)
        .map((issue) => ({ ...issue, file: issue.file && shown(issue.file) })),
      truncated: diagnostics.length < diagnosticCount || issues.length > MAX_CONTEXT_ISSUES,
      error: result.failure,
      warnings: unlessEmpty(warnings),
    };
  },
});
