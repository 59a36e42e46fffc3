import { callGraphOf } from '../../../engine/semantics/symbols/graph';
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
