import fs from 'node:fs';
import path from 'node:path';
import { ancestors } from '../base/paths';
import { readText } from '../base/read-text';

/** Found from the files alone: discovery works where git is missing or may not be run. */
export interface Repository {
  /** The top of the work tree. */
  root: string;
  gitFolder: string;
}

/** The git folder of a work tree's top. In a linked worktree or a submodule, `.git` is a file that points to it. */
function gitFolderOf(folder: string): string {
  const dotGit = path.join(folder, '.git');
  const pointer = /^gitdir: (.+)/.exec(readText(dotGit).text ?? '')?.[1];
  return pointer ? path.resolve(folder, pointer.trim()) : dotGit;
}

export function isLinkedWorktree(folder: string): boolean {
  return path.basename(path.dirname(gitFolderOf(folder))) === 'worktrees';
}

export function nearestFolderWith(name: string, from: string): string | undefined {
  return ancestors(from).find((folder) => fs.existsSync(path.join(folder, name)));
}

export function findRepository(folder: string): Repository | undefined {
  const root = nearestFolderWith('.git', folder);
  return root === undefined ? undefined : { root, gitFolder: gitFolderOf(root) };
}
