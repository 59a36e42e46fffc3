import path from 'node:path';
import { parse } from 'jsonc-parser';
import type { Snapshot } from '../../store/snapshot';

export type GroupBy = 'none' | 'folder' | 'package';

export interface Group {
  /** Absolute. */
  folder: string;
  name: string;
}

const knownGroups = (): Map<string, Group> => new Map();

function folderGroup({ root }: Snapshot, folder: string): Group {
  return { folder: path.join(root, folder), name: folder === '.' ? path.basename(root) : folder };
}

/** What the `package.json` of a folder holds, if it has one. */
export function manifestIn(snapshot: Snapshot, folder: string): Record<string, unknown> | undefined {
  const manifest = path.posix.join(folder, 'package.json');
  if (!snapshot.listing.configs.has(manifest)) return undefined;
  return { ...(parse(snapshot.readConfig(manifest).text ?? '') as object) };
}

function packageGroup(snapshot: Snapshot, folder: string): Group {
  // A manifest without a name only sets the module type of a folder.
  const name = manifestIn(snapshot, folder)?.name;
  if (typeof name === 'string' && name) return { ...folderGroup(snapshot, folder), name };
  return folder === '.' ? folderGroup(snapshot, folder) : groupOf(snapshot, folder, 'package');
}

/** The folder that holds a file, or the nearest named package around it. */
export function groupOf(snapshot: Snapshot, file: string, groupBy: GroupBy): Group {
  const folder = path.posix.dirname(file);
  const known = snapshot.derived.get(knownGroups);
  const key = `${groupBy}:${folder}`;
  const group = known.get(key) ?? (groupBy === 'package' ? packageGroup : folderGroup)(snapshot, folder);
  known.set(key, group);
  return group;
}
