import { setImmediate } from 'node:timers/promises';
import type { Task } from '../../base/task';
import { TrackedMemo } from '../../store/memo';
import type { Snapshot } from '../../store/snapshot';
import { inPathOrder, issuesOf } from '../modules/snapshot-files';
import { ProjectCalls } from './call-graph';
import { link, type Links } from './calls/link';
import type { ProjectView } from './calls/project-view';
import { trackedView } from './calls/tracked';
import { WholeProject, type PassedArguments } from './calls/whole-project';
import type { CallGraph } from './model';
import { moduleIn, moduleMemo } from './snapshot-modules';

/** Linking makes way for other calls this often. */
const SLICE_MS = 50;

const linkMemos = (): { links: TrackedMemo<ProjectView, string, Links>; passed: PassedArguments } => ({
  links: new TrackedMemo(),
  passed: [],
});

export async function buildCallGraph(snapshot: Snapshot, task: Task): Promise<CallGraph> {
  const files = snapshot.derived.get(inPathOrder);
  // The import graph is usually asked for next, and its facts cost little while the tree is there.
  await snapshot.load(files, ['symbols', 'imports'], task);
  const { links, passed } = snapshot.project.memo.get(linkMemos);
  const modules = files.flatMap(({ path }) => moduleIn(snapshot, path) ?? []);
  snapshot.project.memo.get(moduleMemo).prune(snapshot);
  const project = new WholeProject(new Map(modules.map((module) => [module.path, module])), passed);
  const linked = new Map<string, Links>();
  let pause = performance.now() + SLICE_MS;
  for (const module of modules) {
    linked.set(
      module.path,
      links.get(project, module.path, (read) => link(module, trackedView(read, module))),
    );
    if (performance.now() < pause) continue;
    task.onProgress?.({ message: 'Linking calls', done: linked.size, total: modules.length });
    await setImmediate();
    task.signal?.throwIfAborted();
    pause = performance.now() + SLICE_MS;
  }
  links.prune(project);
  passed.forEach((memo) => memo.prune(project));
  return new ProjectCalls(project, linked, issuesOf(snapshot, files, 'symbols'));
}
