import { callGraphOf } from '../../../engine/semantics/symbols/graph';
import type { Definition } from '../../../engine/semantics/symbols/model';
import { openProject } from '../../support/tools';

type Files = Record<string, string>;

/** Each import of a file as the file it reaches, a package's name, or the reason why it is unresolved. */
export async function importsOf(files: Files, file = Object.keys(files)[0]) {
  const reply = await openProject(files).call('map_dependencies', { file });
  return { ...reply, files: reply.dependencies.map((row) => row.file) };
}

/** Every edge of a project as `caller > callee`, with the kind where it is not a plain call. */
export async function edgesOf(files: Files, kinds = /calls|instantiates|renders/) {
  const graph = await callGraphOf(openProject(files).workspace.snapshot());
  const edges = Object.keys(files).flatMap((file) =>
    graph.definitionsIn(file).flatMap((from) => graph.calleesOf(from)),
  );
  return edges
    .filter(({ kind }) => kinds.test(kind))
    .map(
      ({ from, to, kind, dispatch }) =>
        `${from.name} > ${to.name}${kind === 'calls' ? '' : ` ${kind}`}${dispatch ? ' dispatch' : ''}`,
    )
    .sort();
}

/**
 * What frameworks add to a project's graph: each edge that crosses one as `caller > callee via`, each entry point as
 * `kind name = symbol`, and each possible caller as `file:line ? symbol`. A route goes by the name that it serves.
 */
export async function wiringOf(files: Files, dependencies: string[] = []) {
  const manifest = JSON.stringify({ dependencies: Object.fromEntries(dependencies.map((name) => [name, '*'])) });
  const graph = await callGraphOf(openProject({ 'package.json': manifest, ...files }).workspace.snapshot());
  const definitions = Object.keys(files).flatMap((file) => graph.definitionsIn(file));
  const nameOf = (each: Definition) =>
    graph.entryPointsOf(each).find(({ kind }) => kind === 'route')?.name ?? each.component ?? each.name;
  const sorted = (describe: (definition: Definition) => string[]) => definitions.flatMap(describe).sort();
  return {
    edges: sorted((from) =>
      graph.calleesOf(from).flatMap(({ to, via }) => (via ? `${nameOf(from)} > ${nameOf(to)} ${via}` : [])),
    ),
    entries: sorted((each) =>
      graph.entryPointsOf(each).map(({ kind, name }) => `${kind} ${name} = ${each.component ?? each.name}`),
    ),
    possible: sorted((each) =>
      graph.possibleCallers(each).map(({ file, line }) => `${file}:${line} ? ${nameOf(each)}`),
    ),
  };
}
