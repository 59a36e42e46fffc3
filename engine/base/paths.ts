import fs from 'node:fs';
import path from 'node:path';

/** The one spelling of an absolute path. Windows hands out both `d:` and `D:` for one drive. */
export function absolutePath(base: string, file = '.', flavour: path.PlatformPath = path): string {
  const resolved = flavour.resolve(base, file);
  return flavour.sep === '\\' ? resolved.replace(/^[a-z]:/, (drive) => drive.toUpperCase()) : resolved;
}

/** With links resolved, or as it is if it leads nowhere. */
export function realPath(file: string): string {
  try {
    return fs.realpathSync.native(file);
  } catch {
    return file;
  }
}

/** A path as replies spell it: relative to `root`, with forward slashes. */
export function relativePath(root: string, file: string, flavour: path.PlatformPath = path): string {
  return flavour.relative(root, file).replaceAll(flavour.sep, '/');
}

/** True for `folder` itself too. */
export function isInside(folder: string, file: string, flavour: path.PlatformPath = path): boolean {
  const relative = relativePath(folder, file, flavour);
  return relative !== '..' && !relative.startsWith('../') && !flavour.isAbsolute(relative);
}

/** `folder` and every folder above it, nearest first. */
export function ancestors(folder: string): string[] {
  const parent = path.dirname(folder);
  return parent === folder ? [folder] : [folder, ...ancestors(parent)];
}

/** By code unit, so that an order is the same in every locale. */
export function comparePaths(a: string, b: string): number {
  return a < b ? -1 : a > b ? 1 : 0;
}

/** True for a path that is spelled as inside `folder`, and that a link takes out of it. */
export function leadsOutside(folder: string, file: string): boolean {
  return fs.existsSync(file) && !isInside(realPath(folder), realPath(file));
}

/** How a walk of one of these folders spells `file`: through no link, and in the disk's case. The innermost decides. */
export function spelledIn(folders: readonly string[], file: string): string {
  const real = absolutePath(realPath(file));
  const holders = folders
    .map((folder) => ({ folder, top: absolutePath(realPath(folder)) }))
    .filter(({ top }) => isInside(top, real))
    .sort((a, b) => b.top.length - a.top.length);
  const holder = holders.find(({ folder }) => isInside(folder, file)) ?? holders[0];
  return holder ? path.join(holder.folder, path.relative(holder.top, real)) : file;
}
