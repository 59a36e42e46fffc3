import fs from 'node:fs';
import os from 'node:os';
import path from 'node:path';
import { isInside, realPath } from './paths';
import { readText } from './read-text';

/** What a search depends on, so that another platform's can be tested. */
export interface Host {
  env: NodeJS.ProcessEnv;
  home: string;
  windows: boolean;
}

export const thisHost = (): Host => ({ env: process.env, home: os.homedir(), windows: process.platform === 'win32' });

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

export interface Search {
  /** Folders whose content is untrusted. */
  projects: readonly string[];
  /** Searched after the PATH. */
  alsoIn?: readonly string[];
  /** A list in the form of PATH that the user chose. Nothing else is searched, and all of it is trusted. */
  onlyIn?: string;
  /** The program is installed with npm or the like: it may be a shim, lie in `node_modules`, or in the home folder. */
  packaged?: boolean;
}

/** Windows spells the names of variables in any case. */
export function variable({ env, windows }: Host, name: string): string | undefined {
  return env[name] ?? (windows ? Object.entries(env).find(([key]) => key.toUpperCase() === name)?.[1] : undefined);
}

/** An empty or relative entry means the working directory, which is the project. */
function absoluteEntries(list: string | undefined, { windows }: Host): string[] {
  const entries = (list ?? '').split(windows ? ';' : ':').map((entry) => entry.replace(/^"(.*)"$/, '$1'));
  return entries.filter((entry) => path.isAbsolute(entry));
}

/** True for a path whose content a project's author could have chosen. */
function belongsToProject(file: string, { projects, packaged }: Search, { home }: Host): boolean {
  return [file, realPath(file)].some((spelling) => {
    if (!packaged && spelling.includes('node_modules')) return true;
    // `npm run` puts this folder of the project, and of every folder above it, on the PATH.
    const packageFolder = /^(.*?)[\\/]node_modules[\\/]\.bin(?:[\\/]|$)/.exec(spelling)?.[1];
    return projects
      .flatMap((project) => [project, realPath(project)])
      .some(
        (project) =>
          (packageFolder !== undefined && isInside(packageFolder || path.sep, project)) ||
          // A server started in the home folder, or above it, has no project there.
          (isInside(project, spelling) && !(packaged && isInside(project, home))),
      );
  });
}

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

/** Finds a program, passing over whatever a project could have put in its way. Runs nothing. */
export function locateProgram(name: string, search: Search, host = thisHost()): Program | undefined {
  const { alsoIn = [], onlyIn, packaged } = search;
  const isTrusted = (file: string): boolean => !belongsToProject(file, search, host);
  const folders = [...absoluteEntries(variable(host, 'PATH'), host), ...alsoIn].filter(
    (folder) => path.isAbsolute(folder) && fs.existsSync(folder) && isTrusted(folder),
  );
  const extensions = !host.windows ? [''] : packaged ? ['.exe', '.cmd', '.bat'] : ['.exe'];
  const file = (onlyIn === undefined ? folders : absoluteEntries(onlyIn, host))
    .flatMap((folder) => extensions.map((extension) => path.join(folder, name + extension)))
    .find((found) => isProgram(found, host) && (onlyIn !== undefined || isTrusted(found)));
  if (file === undefined) return undefined;
  // A version manager keeps the Node that a CLI was installed with beside it.
  const own = [...new Set([path.dirname(file), ...folders])];
  const direct = host.windows && !file.endsWith('.exe') ? behindShim(file, own, host) : undefined;
  return { ...(direct ?? { file, args: [] }), path: own.join(host.windows ? ';' : ':') };
}
