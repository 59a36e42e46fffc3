import path from 'node:path';
import type { Task } from '../../base/task';
import type { Workspace } from '../../store/workspace';
import { changesSince } from './change-set';

/** The changed source that is worth a model's review, as absolute paths, and how many changed tests are left out. */
export async function changedFiles(
  { directory, base }: { directory: string; base: string },
  workspace: Workspace,
  task: Task,
): Promise<{ files: string[]; tests: number }> {
  const snapshot = workspace.snapshot(directory);
  const changes = await changesSince(workspace, snapshot, base, task);
  const source = changes.files
    .flatMap(({ file }) => snapshot.files.get(file) ?? [])
    .filter(({ dialect }) => dialect !== 'dts');
  const files = source.filter(({ test }) => !test).map((file) => path.join(snapshot.root, file.path));
  return { files, tests: source.length - files.length };
}
