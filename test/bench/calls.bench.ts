// npm run bench -- calls [FOLDER]... [--differences]
// Compares call edges with the TypeScript checker's, on three npm packages or on the folders given.
import fs from 'node:fs';
import path from 'node:path';
import { callGraphOf } from '../../engine/semantics/symbols/graph';
import type { CallGraph, Definition } from '../../engine/semantics/symbols/model';
import { Workspace } from '../../engine/store/workspace';
import { askChecker, type Oracle } from './call-oracle';
import { BENCH_FOLDER, CORPUS, once, unpacked } from './packages';

/** The checker takes most of the time, and a published package does not change. */
function savedOracle(spec: string, root: string): Oracle {
  const folder = once(path.join(BENCH_FOLDER, 'call-oracle', spec), (scratch) => {
    const { edges, unjudged } = askChecker(root);
    fs.writeFileSync(path.join(scratch, 'edges.json'), JSON.stringify([[...edges], [...unjudged]]));
  });
  const [edges, unjudged] = JSON.parse(fs.readFileSync(path.join(folder, 'edges.json'), 'utf8'));
  return { edges: new Map(edges), unjudged: new Set(unjudged) };
}

/** The checker's side gives a route handler or a test no symbol of its own. */
const siteOf = ({ file, line, kind, callback }: Definition) =>
  `${file}:${kind === 'module' || callback ? 'module' : line}`;

function compare(graph: CallGraph, files: string[], oracle: Oracle) {
  const ours = new Set<string>();
  const wrong = new Map<string, string>();
  let unjudged = 0;
  for (const from of files.flatMap((file) => graph.definitionsIn(file))) {
    for (const { to, kind, dispatch, lines } of graph.calleesOf(from)) {
      const key = `${siteOf(from)}>${siteOf(to)}`;
      if (dispatch || (kind !== 'calls' && kind !== 'instantiates') || ours.has(key)) continue;
      ours.add(key);
      if (oracle.edges.has(key)) continue;
      const name = to.name
        .replace(/\.constructor$/, '')
        .split('.')
        .at(-1);
      if (oracle.unjudged.has(`${siteOf(from)}>${name}`)) unjudged++;
      else wrong.set(key, `extra ${from.file}:${lines[0]} ${from.name} > ${to.name} (${siteOf(to)})`);
    }
  }
  const missed = [...oracle.edges].filter(([key]) => !ours.has(key));
  const agreed = oracle.edges.size - missed.length;
  return {
    figures: {
      checker: oracle.edges.size,
      agreed,
      extra: wrong.size,
      unjudged,
      precision: agreed / (agreed + wrong.size),
      recall: agreed / oracle.edges.size,
    },
    differences: [
      ...wrong.values(),
      ...missed.map(([key, { name, line }]) => `missed ${key.split(':')[0]}:${line} ${name} (${key})`),
    ],
  };
}

async function main() {
  const folders = process.argv.slice(2).filter((argument) => !argument.startsWith('--'));
  const packages = () =>
    [CORPUS.rxjs, CORPUS.effect, CORPUS.three].map(({ spec, source }) => [spec, path.join(unpacked(spec), source)]);
  const rows = {};
  for (const [name, root] of folders.length > 0
    ? folders.map((folder) => [folder, path.resolve(folder)])
    : packages()) {
    const workspace = new Workspace({ roots: [root] });
    const snapshot = workspace.snapshot();
    const graph = await callGraphOf(snapshot);
    const oracle = folders.length > 0 ? askChecker(root) : savedOracle(name, root);
    const { figures, differences } = compare(graph, [...snapshot.files.keys()], oracle);
    await workspace.dispose();
    if (process.argv.includes('--differences')) for (const line of differences) console.log(`${name} ${line}`);
    rows[name] = {
      ...figures,
      precision: Number(figures.precision.toFixed(3)),
      recall: Number(figures.recall.toFixed(3)),
    };
  }
  console.table(rows);
  const recalls = Object.values<any>(rows).map(({ recall }) => recall);
  console.log(`Mean recall: ${(recalls.reduce((sum, recall) => sum + recall) / recalls.length).toFixed(3)}`);
}

void main();
