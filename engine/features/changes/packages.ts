import path from 'node:path';
import type { Snapshot } from '../../store/snapshot';
import { manifestIn } from '../ranking';

/** The folders around a file, innermost first. The last is `.`. */
export function foldersAround(file: string): string[] {
  const folder = path.posix.dirname(file);
  return folder === '.' || folder === file ? ['.'] : [folder, ...foldersAround(folder)];
}

export const isUnder = (folder: string, file: string): boolean => folder === '.' || file.startsWith(`${folder}/`);

const knownPackages = (): Map<string, boolean> => new Map();

/** The folder of a file's package. A manifest that only sets the module type makes none. */
export function packageOf(snapshot: Snapshot, file: string): string {
  const known = snapshot.derived.get(knownPackages);
  const isPackage = (folder: string): boolean | undefined => {
    if (!known.has(folder))
      known.set(
        folder,
        Object.keys(manifestIn(snapshot, folder) ?? {}).some((key) => key !== 'type'),
      );
    return known.get(folder);
  };
  return foldersAround(file).find(isPackage) ?? '.';
}
