import { setImmediate } from 'node:timers/promises';
import type { Task } from '../../base/task';
import type { IndexedFile } from '../../store/indexed-file';
import type { Snapshot } from '../../store/snapshot';
import type { Resolver } from '../modules/resolver';
import { ProjectCalls } from './call-graph';
import { link, type Links } from './calls/link';
import type { Module } from './calls/module';
import { tracked, type Tracked } from './calls/tracked';
import { WholeProject, type PassedArguments } from './calls/whole-project';
import { inPathOrder, issuesOf, moduleOf, resolverOf } from './graph-files';
import type { CallGraph } from './model';

/** Linking makes way for other calls this often. */
const SLICE_MS = 50;

/** What the last call graph of a project was built from. The next one keeps whatever still holds. */
interface Earlier {
  resolver?: Resolver;
  passed?: PassedArguments;
  modules: ReadonlyMap<string, Module>;
  linked: ReadonlyMap<string, Tracked<Links>>;
}

const earlierOf = (): Earlier => ({ modules: new Map(), linked: new Map() });

const sameTargets = (a: Module, b: Module): boolean =>
  [...a.targets].every(([id, { file, external, reason }]) => {
    const other = b.targets.get(id);
    return other?.file === file && other?.external === external && other?.reason === reason;
  });

function modulesOf(files: readonly IndexedFile[], resolver: Resolver, earlier: Earlier): Map<string, Module> {
  const resolvesAlike = earlier.resolver !== undefined && resolver.continues(earlier.resolver);
  const modules = new Map<string, Module>();
  for (const file of files) {
    const known = earlier.modules.get(file.path);
    const unchanged = known?.facts === file.facts('symbols') ? known : undefined;
    const module = (resolvesAlike && unchanged) || moduleOf(file, resolver);
    if (module)
      modules.set(
        file.path,
        unchanged && (unchanged === module || sameTargets(unchanged, module)) ? unchanged : module,
      );
  }
  return modules;
}

export async function buildCallGraph(snapshot: Snapshot, task: Task): Promise<CallGraph> {
  const files = snapshot.derived.get(inPathOrder);
  // The import graph is usually asked for next, and its facts cost little while the tree is there.
  await snapshot.load(files, ['symbols', 'imports'], task);
  const earlier = snapshot.project.lasting.get(earlierOf);
  const resolver = snapshot.derived.get(resolverOf);
  const project = new WholeProject(modulesOf(files, resolver, earlier), earlier.passed);
  const before = earlier.linked;
  const linked = new Map<string, Tracked<Links>>();
  let pause = performance.now() + SLICE_MS;
  for (const [path, module] of project.modules) {
    const known = before.get(path);
    linked.set(path, known?.answers.holdIn(project) ? known : tracked(project, module, (view) => link(module, view)));
    if (performance.now() < pause) continue;
    task.onProgress?.({ message: 'Linking calls', done: linked.size, total: project.modules.size });
    await setImmediate();
    task.signal?.throwIfAborted();
    pause = performance.now() + SLICE_MS;
  }
  Object.assign(earlier, { resolver, modules: project.modules, passed: project.passedArguments, linked });
  return new ProjectCalls(
    project,
    new Map([...linked].map(([path, { result }]) => [path, result])),
    issuesOf(snapshot, files, 'symbols'),
  );
}
