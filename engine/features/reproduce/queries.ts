import path from 'node:path';
import { InputError } from '../../base/errors';
import { realPath } from '../../base/paths';
import type { Task } from '../../base/task';
import type { Workspace } from '../../store/workspace';
import { applyEdits, type EditedFile } from './edits';
import { MAX_CALLS } from './model/loop';
import { planTest, type WrittenTest } from './regression/plan';
import { firstPrompt, reproduce, type Request } from './reproduce';
import { Sandbox } from './sandbox/sandbox';
import { isStale, listReproductions, savedReproduction, type Reproduction } from './saved';

/** A result as the editor shows it. Paths in it are relative to `root`. */
export interface ShownReproduction extends Pick<Reproduction, 'line' | 'claim' | 'id' | 'edits' | 'result'> {
  root: string;
  file: string;
  /** Each file of the fix as it was run, and as it would be. */
  edited: EditedFile[];
}

function shown(
  workspace: Workspace,
  name: string,
  { line, claim, id, edits, result }: Reproduction,
): ShownReproduction {
  const { snapshot, file } = workspace.locate(name);
  return { root: snapshot.root, file: file.path, line, claim, id, edits, result, edited: applyEdits(snapshot, edits) };
}

/** What a model's script showed before, if its files have not changed since. */
function savedResult(
  { file, line, claim }: { file: string; line: number; claim: string },
  workspace: Workspace,
): ShownReproduction | undefined {
  const saved = savedReproduction({ file: realPath(file), line, claim, author: 'model' });
  const fits = saved?.result.status === 'reproduced' && !isStale(workspace, workspace.rootOf(file), saved);
  return fits ? shown(workspace, file, saved) : undefined;
}

async function regressionTest(
  { root, file, result }: ShownReproduction,
  workspace: Workspace,
  task: Task,
): Promise<WrittenTest & { file: string; runner: string }> {
  const snapshot = workspace.snapshot(root, { wanted: [path.join(root, file)] });
  const plan = planTest(snapshot, file);
  const title = result.failsWhen
    ? `does not fail when ${result.failsWhen.replace(/\.$/, '')}`
    : 'does not fail as it once did';
  const sandbox = new Sandbox(snapshot, task);
  const written = await sandbox
    .writeTest({ ...plan, script: result.script, source: file, title })
    .finally(() => sandbox.dispose());
  if (typeof written === 'string') throw new InputError(`The test could not be written. ${written}`);
  return { ...written, file: path.join(root, plan.file), runner: plan.runner };
}

export const reproduceQueries = {
  reproduce: async (request: Request, workspace: Workspace, task: Task): Promise<ShownReproduction> =>
    shown(workspace, request.file, await reproduce(request, workspace, task)),
  reproductionPrompt: async (
    request: Request,
    workspace: Workspace,
    task: Task,
  ): Promise<{ text: string; masked: number; maxCalls: number }> => ({
    ...(await firstPrompt(request, workspace, task)),
    maxCalls: MAX_CALLS,
  }),
  savedReproduction: savedResult,
  regressionTest,
  /** The ids of the findings that are confirmed, in files that have not changed since. */
  confirmedFindings: (_input: object, workspace: Workspace): string[] =>
    workspace.roots
      .flatMap((root) => listReproductions(workspace, root))
      .flatMap(({ id, confirmed, stale }) => (id && confirmed && !stale ? id : [])),
};
