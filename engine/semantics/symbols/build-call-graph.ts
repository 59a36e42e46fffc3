import { setImmediate } from 'node:timers/promises';
import { plural } from '../../base/plural';
import type { Task } from '../../base/task';
import { TrackedMemo } from '../../store/memo';
import type { Snapshot } from '../../store/snapshot';
import { folderOf } from '../modules/project-files';
import { inPathOrder, issuesOf, resolverOf } from '../modules/snapshot-files';
import { ProjectCalls } from './call-graph';
import { link, type Links } from './calls/link';
import type { ProjectView } from './calls/project-view';
import { trackedView } from './calls/tracked';
import { WholeProject, type PassedArguments } from './calls/whole-project';
import { moduleIn, moduleMemo } from './snapshot-modules';
import { loadTemplates } from './templates';

/** Linking makes way for other calls this often. */
const SLICE_MS = 50;

/** The import graph is usually asked for next, and its facts cost little while the tree is there. */
export const GRAPH_LAYERS = ['symbols', 'imports'] as const;

const linkMemos = (): { links: TrackedMemo<ProjectView, string, Links>; passed: PassedArguments } => ({
  links: new TrackedMemo(),
  passed: [],
});

/** With `part`, as if the project had no other files. */
export async function buildCallGraph(
  snapshot: Snapshot,
  task: Task,
  part?: ReadonlySet<string>,
): Promise<ProjectCalls> {
  const all = snapshot.derived.get(inPathOrder);
  const files = all.filter(({ path }) => part?.has(path) ?? true);
  await snapshot.load(files, GRAPH_LAYERS, task);
  const { links, passed } = snapshot.project.memo.get(linkMemos);
  const modules = files.flatMap(({ path }) => moduleIn(snapshot, path) ?? []);
  const templates = await loadTemplates(snapshot, modules, task);
  for (const template of templates.modules) modules.push(template);
  snapshot.project.memo.get(moduleMemo).prune(snapshot);
  const project = new WholeProject(new Map(modules.map((module) => [module.path, module])), passed);
  const linked = new Map<string, Links>();
  let pause = performance.now() + SLICE_MS;
  const makeWay = async (): Promise<void> => {
    task.onProgress?.({ message: 'Linking calls', done: linked.size, total: modules.length });
    await setImmediate();
    task.signal?.throwIfAborted();
    pause = performance.now() + SLICE_MS;
  };
  for (const module of modules) {
    let own = links.find(project, module.path);
    if (!own) {
      const { read, save } = links.track(project, module.path);
      const work = link(module, trackedView(read, module));
      let step = work.next();
      for (; !step.done; step = work.next()) if (performance.now() >= pause) await makeWay();
      own = save(step.value);
    }
    linked.set(module.path, own);
    if (performance.now() >= pause) await makeWay();
  }
  links.prune(project);
  passed.forEach((memo) => memo.prune(project));

  const abandoned = [...linked].flatMap(([file, { abandoned: count }]) =>
    count > 0 ? { file, reason: `Following ${plural(count, 'use')} in it took too much work, and was given up.` } : [],
  );
  const resolver = resolverOf(snapshot);
  return new ProjectCalls(project, linked, [...issuesOf(snapshot, all, 'symbols'), ...templates.issues, ...abandoned], {
    homeOf: (file) => resolver.homeOf(folderOf(file)),
    dependsOn: (file, name) => resolver.dependsOn(file, name),
    isTest: (file) => project.module(file)?.info.test ?? false,
  });
}
