import path from 'node:path';
import { badArgument } from '../../base/errors';
import { isInside, relativePath } from '../../base/paths';
import type { Task } from '../../base/task';
import { textAt } from '../../git/blobs';
import { branchesOf, resolveBase, type Branches } from '../../git/refs';
import { importGraphOf } from '../../semantics/modules/graph';
import { callGraphOf, lookupIn } from '../../semantics/symbols/graph';
import type { Workspace } from '../../store/workspace';
import { locateOpenFile } from '../findings';
import { functionHistories, gitFor } from '../ranking';
import { entryPointsReaching, type ReachedEntryPoint } from './entry-points';
import { testCommand } from './tests/command';

const MAX_ENTRY_POINTS = 200;

/** What the editor asks about changes. Each that runs git throws an `InputError` where git cannot answer, except `functionHistory`. */
export const changesQueries = {
  branches({ directory }: { directory?: string }, workspace: Workspace, task: Task): Promise<Branches> {
    return branchesOf(gitFor(workspace, workspace.directory(directory), task));
  },

  async checkBase(
    { directory, base }: { directory: string; base: string },
    workspace: Workspace,
    task: Task,
  ): Promise<void> {
    await resolveBase(gitFor(workspace, workspace.directory(directory), task), base);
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

  /** The entry points that reach a symbol, or without `name` anything in a file. Paths are absolute. */
  async entryPoints(
    { file: absolute, name, line }: { file: string; name?: string; line: number },
    workspace: Workspace,
    task: Task,
  ): Promise<{ listed: ReachedEntryPoint[]; omitted: number }> {
    const { snapshot, file } = locateOpenFile({ file: absolute, reuseListing: true }, workspace);
    const graph = await callGraphOf(snapshot, task);
    const starts =
      name === undefined ? graph.definitionsIn(file.path) : [graph.nearest(file.path, name, line) ?? []].flat();
    const all = entryPointsReaching(snapshot, graph, lookupIn(snapshot, task), starts);
    const listed = all
      .slice(0, MAX_ENTRY_POINTS)
      .map((entry) => ({ ...entry, file: path.join(snapshot.root, entry.file) }));
    return { listed, omitted: all.length - listed.length };
  },

  /** The command for the first of these tests, which have absolute paths, and the folder to run it in. */
  async testCommand(
    { files }: { files: string[] },
    workspace: Workspace,
    task: Task,
  ): Promise<{ root: string; command?: string }> {
    const root = workspace.rootOf(files[0] ?? '');
    const snapshot = workspace.snapshot(root);
    const tests = files.map((file) => relativePath(root, file));
    return { root, command: testCommand(snapshot, await importGraphOf(snapshot, task), tests) };
  },

  functionHistory({ file }: { file: string }, workspace: Workspace, task: Task): ReturnType<typeof functionHistories> {
    const located = workspace.locate(file);
    return functionHistories(workspace, located.snapshot, located.file, task);
  },
};
