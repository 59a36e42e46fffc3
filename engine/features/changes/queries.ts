import { badArgument } from '../../base/errors';
import { isInside, relativePath } from '../../base/paths';
import type { Task } from '../../base/task';
import { textAt } from '../../git/blobs';
import { branchesOf, resolveBase, type Branches } from '../../git/refs';
import type { Workspace } from '../../store/workspace';
import { functionHistories, gitFor } from '../ranking';

/** What the editor asks of git. Each throws an `InputError` where git cannot answer, except `functionHistory`. */
export const changesQueries = {
  branches({ directory }: { directory?: string }, workspace: Workspace, task: Task): Promise<Branches> {
    return branchesOf(gitFor(workspace, workspace.directory(directory), task));
  },

  /** A file's normalised text at a base. For a renamed file, ask for its `from`. `text` is undefined if it was not there. */
  async textAtBase(
    { directory, file, base = 'HEAD' }: { directory?: string; file: string; base?: string },
    workspace: Workspace,
    task: Task,
  ): Promise<{ text?: string }> {
    const root = workspace.directory(directory);
    const absolute = workspace.resolve(file, root);
    if (!isInside(root, absolute)) throw badArgument('file', `${absolute} is outside directory ${root}.`);
    const git = gitFor(workspace, root, task);
    const { commit } = await resolveBase(git, base);
    const old = commit === undefined ? undefined : await textAt(git, commit, relativePath(root, absolute));
    if (old?.problem) throw badArgument('file', `${file} at ${base} ${old.problem}.`);
    return { text: old?.text };
  },

  functionHistory({ file }: { file: string }, workspace: Workspace, task: Task): ReturnType<typeof functionHistories> {
    const located = workspace.locate(file);
    return functionHistories(workspace, located.snapshot, located.file, task);
  },
};
