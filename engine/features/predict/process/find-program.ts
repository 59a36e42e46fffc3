import fs from 'node:fs';
import path from 'node:path';
import { readText } from '../../../base/read-text';
import { absoluteEntries, belongsToProject, searchFolders, thisHost, type Host } from './search-path';

/** How to start a program that was found. */
export interface Program {
  file: string;
  /** Arguments that come before ours. */
  args: string[];
  /** Its PATH. A launcher script finds `node` through this, so no project's folder is in it. */
  path: string;
  /** `file` is our own runtime, which in an editor must be told to act as Node. */
  ownRuntime?: true;
}

const WINDOWS_EXTENSIONS = ['.exe', '.cmd', '.bat'];

function isProgram(file: string, { windows }: Host): boolean {
  try {
    if (!windows) fs.accessSync(file, fs.constants.X_OK);
    return fs.statSync(file).isFile();
  } catch {
    return false;
  }
}

/**
 * What an npm, pnpm or yarn shim would start. Going round cmd.exe keeps it from reinterpreting arguments, and makes
 * the program our own child, which Windows ends when we end.
 */
function behindShim(shim: string, folders: string[], host: Host): Omit<Program, 'path'> | undefined {
  const relative = /"%~?dp0%?\\([^"%]+)"\s+%\*/.exec(readText(shim).text ?? '')?.[1];
  const target = relative && path.join(path.dirname(shim), ...relative.split('\\'));
  if (!target || !isProgram(target, host)) return undefined;
  if (/\.exe$/i.test(target)) return { file: target, args: [] };
  if (!/\.[cm]?js$/i.test(target)) return undefined;
  const node = folders.map((folder) => path.join(folder, 'node.exe')).find((file) => isProgram(file, host));
  return node ? { file: node, args: [target] } : { file: process.execPath, args: [target], ownRuntime: true };
}

/** Looks in `FAULTLINE_PROVIDER_PATH` if that is set, else on the PATH and in the usual places. Runs nothing. */
export function findProgram(name: string, projects: readonly string[], host = thisHost()): Program | undefined {
  const chosen = host.env.FAULTLINE_PROVIDER_PATH;
  const folders = searchFolders(projects, host);
  const names = host.windows ? WINDOWS_EXTENSIONS.map((extension) => name + extension) : [name];
  const file = (chosen === undefined ? folders : absoluteEntries(chosen, host))
    .flatMap((folder) => names.map((candidate) => path.join(folder, candidate)))
    .find((found) => isProgram(found, host) && (chosen !== undefined || !belongsToProject(found, projects, host)));
  if (file === undefined) return undefined;
  // A version manager keeps the Node that a CLI was installed with beside it.
  const own = [...new Set([path.dirname(file), ...folders])];
  const direct = host.windows && !file.endsWith('.exe') ? behindShim(file, own, host) : undefined;
  return { ...(direct ?? { file, args: [] }), path: own.join(host.windows ? ';' : ':') };
}
