// npm run bench -- imports [--differences]
// Compares import edges with dependency-cruiser's on four npm packages.
import { execFileSync } from 'node:child_process';
import fs from 'node:fs';
import path from 'node:path';
import { importGraphOf } from '../../engine/semantics/modules/graph';
import { Workspace } from '../../engine/store/workspace';
import { BENCH_FOLDER, CORPUS, once, peer, unpacked } from './packages';

/** `importer>imported`, for the source files inside the folder. */
function cruised(spec: string, root: string): string[] {
  const folder = once(path.join(BENCH_FOLDER, 'import-oracle', spec), (scratch) => {
    const bin = path.join(peer('dependency-cruiser@18.9.1', 'typescript@6.0.3'), '.bin/depcruise');
    const flags = [
      '--no-config',
      '--ts-pre-compilation-deps',
      '--output-type',
      'json',
      '--output-to',
      path.join(scratch, 'modules.json'),
    ];
    execFileSync(process.execPath, [bin, '.', ...flags], { cwd: root });
  });
  const isSource = (file: string) => /\.[cm]?[jt]sx?$/.test(file) && !file.startsWith('../');
  const { modules } = JSON.parse(fs.readFileSync(path.join(folder, 'modules.json'), 'utf8'));
  return modules.flatMap(({ source, dependencies }) =>
    dependencies
      .filter(
        ({ resolved, couldNotResolve, coreModule }) =>
          !couldNotResolve && !coreModule && isSource(source) && isSource(resolved),
      )
      .map(({ resolved }) => `${source}>${resolved}`),
  );
}

async function main() {
  const rows = {};
  for (const { spec, source } of [CORPUS.rxjs, CORPUS.effect, CORPUS.three, CORPUS.webpack]) {
    const root = path.join(unpacked(spec), source);
    const workspace = new Workspace({ roots: [root] });
    const graph = await importGraphOf(workspace.snapshot());
    await workspace.dispose();
    const ours = new Set(graph.files.flatMap((file) => graph.importsOf(file).map(({ to }) => `${file}>${to}`)));
    const theirs = new Set(cruised(spec, root));
    const onlyOurs = [...ours].filter((edge) => !theirs.has(edge));
    const onlyTheirs = [...theirs].filter((edge) => !ours.has(edge));
    const both = ours.size - onlyOurs.length;
    const agreement = Number((both / (ours.size + onlyTheirs.length)).toFixed(4));
    rows[spec] = { both, onlyOurs: onlyOurs.length, onlyTheirs: onlyTheirs.length, agreement };
    if (!process.argv.includes('--differences')) continue;
    for (const edge of onlyOurs) console.log(`${spec} only ours ${edge}`);
    for (const edge of onlyTheirs) console.log(`${spec} only theirs ${edge}`);
  }
  console.table(rows);
}

void main();
