import path from 'node:path';
import type { Snapshot } from '../../../store/snapshot';

type Dependencies = ReadonlyMap<string, string>;

function listedIn(text: string | undefined): [string, string][] {
  try {
    const { dependencies, devDependencies, peerDependencies } = JSON.parse(text ?? '{}') as Record<string, object>;
    return Object.entries({ ...peerDependencies, ...devDependencies, ...dependencies }).map(([name, range]) => [
      name,
      String(range),
    ]);
  } catch {
    return [];
  }
}

const foldersOf = (): Map<string, Dependencies> => new Map();

/** The packages that the manifests of a folder and of those above it ask for, each with its nearest range. */
export function dependenciesAt(snapshot: Snapshot, folder: string): Dependencies {
  const known = snapshot.derived.get(foldersOf);
  let all = known.get(folder);
  if (!all) {
    const above = folder === '.' ? new Map<string, string>() : dependenciesAt(snapshot, path.posix.dirname(folder));
    const own = listedIn(snapshot.readConfig(`${folder}/package.json`).text);
    known.set(folder, (all = own.length > 0 ? new Map([...above, ...own]) : above));
  }
  return all;
}
