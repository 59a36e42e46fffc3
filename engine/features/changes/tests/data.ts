import path from 'node:path';
import type { ImportGraph } from '../../../semantics/modules/model';
import type { Lookup } from '../../../semantics/symbols/model';
import type { Snapshot } from '../../../store/snapshot';
import { manifestIn } from '../../ranking';
import { packageOf } from '../packages';

/** As Jest, Vitest, AVA, Playwright and Node's runner name them: the test's path, with a folder or a suffix added. */
export function testOfSnapshot(file: string): string | undefined {
  const beside = file.replace(/(^|\/)_*snapshots_*\//, '$1');
  return /^(.+?\.[cm]?[jt]sx?)(?:\.snap(?:shot)?$|-snapshots\/|\/)/.exec(beside)?.[1];
}

/** Whether a specifier names a file that is not source. The resolver stops at "data", so an alias is told by the rest of its path. */
function names(snapshot: Snapshot, importer: string, specifier: string, data: string): boolean {
  if (specifier.startsWith('.')) return path.posix.join(path.posix.dirname(importer), specifier) === data;
  const home = packageOf(snapshot, data);
  const { name } = manifestIn(snapshot, home) ?? {};
  if (typeof name === 'string' && specifier.startsWith(`${name}/`)) return data.endsWith(specifier.slice(name.length));
  return packageOf(snapshot, importer) === home && `/${data}`.endsWith(specifier.slice(specifier.indexOf('/')));
}

/** For each of these changed files that code loads, such as JSON or a stylesheet, the files that do. */
export function dataUsers(
  snapshot: Snapshot,
  imports: ImportGraph,
  lookup: Lookup,
  changed: readonly string[],
): Map<string, string[]> {
  const users = new Map<string, string[]>();
  const byName = new Map<string, string[]>();
  for (const file of changed) {
    // Generated code is not analysed, but is in the graph.
    users.set(
      file,
      imports.importersOf(file).flatMap(({ from, typeOnly }) => (typeOnly ? [] : from)),
    );
    const name = path.posix.basename(file);
    if (!snapshot.files.has(file)) byName.set(name, [...(byName.get(name) ?? []), file]);
  }
  for (const importer of imports.files) {
    for (const { specifier, typeOnly } of snapshot.files.get(importer)?.facts('imports')?.imports ?? []) {
      if (!specifier?.includes('/') || typeOnly) continue;
      const written = specifier.slice(specifier.lastIndexOf('!') + 1).replace(/\?.*/, '');
      // `require` supplies the extension of a JSON file, where no source file has the name.
      const isNotSource = (): boolean => lookup.resolveImport(importer, specifier) === undefined;
      for (const full of [written, `${written}.json`])
        for (const data of byName.get(path.posix.basename(full)) ?? [])
          if (names(snapshot, importer, full, data) && isNotSource()) users.get(data)?.push(importer);
    }
  }
  return new Map([...users].filter(([, files]) => files.length > 0));
}
