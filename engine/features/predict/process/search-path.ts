import fs from 'node:fs';
import os from 'node:os';
import path from 'node:path';
import { isInside } from '../../../base/paths';

/** What a search depends on, so that another platform's can be tested. */
export interface Host {
  env: NodeJS.ProcessEnv;
  home: string;
  windows: boolean;
}

export const thisHost = (): Host => ({ env: process.env, home: os.homedir(), windows: process.platform === 'win32' });

export function realPath(file: string): string {
  try {
    return fs.realpathSync.native(file);
  } catch {
    return file;
  }
}

/** Windows spells the names of variables in any case. */
export function variable({ env, windows }: Host, name: string): string | undefined {
  return env[name] ?? (windows ? Object.entries(env).find(([key]) => key.toUpperCase() === name)?.[1] : undefined);
}

/** An empty or relative entry means the working directory, which is the project. */
export function absoluteEntries(list: string | undefined, { windows }: Host): string[] {
  const entries = (list ?? '').split(windows ? ';' : ':').map((entry) => entry.replace(/^"(.*)"$/, '$1'));
  return entries.filter((entry) => path.isAbsolute(entry));
}

/** The folder of each Node version that a version manager holds, newest first. */
function versionFolders(parent: string, bin: string): string[] {
  try {
    const versions = fs.readdirSync(parent).sort((a, b) => b.localeCompare(a, 'en', { numeric: true }));
    return versions.map((version) => path.join(parent, version, bin));
  } catch {
    return [];
  }
}

/** Where installers put programs. An editor started from a dock or a menu has few of these on its PATH. */
function usualFolders(host: Host): string[] {
  const under = (parent: string | undefined, ...folders: string[]): string[] =>
    parent ? folders.map((folder) => path.join(parent, folder)) : [];
  const { home } = host;
  const everywhere = [
    ...under(home, '.local/bin', '.claude/local', '.volta/bin', '.bun/bin'),
    ...under(variable(host, 'PNPM_HOME'), '.'),
  ];
  if (host.windows) {
    return [
      ...everywhere,
      ...under(variable(host, 'APPDATA'), 'npm'),
      ...under(variable(host, 'LOCALAPPDATA'), 'Microsoft/WinGet/Links', 'pnpm', 'Volta/bin'),
      ...under(home, 'scoop/shims'),
      ...under(variable(host, 'PROGRAMFILES'), 'nodejs'),
    ];
  }
  return [
    ...everywhere,
    ...under(home, '.npm-global/bin', '.local/share/pnpm', 'Library/pnpm', '.yarn/bin', 'bin', '.nix-profile/bin'),
    ...under(home, '.asdf/shims', '.local/share/mise/shims'),
    ...versionFolders(path.join(host.env.NVM_DIR ?? path.join(home, '.nvm'), 'versions/node'), 'bin'),
    ...under(home, '.local/share/fnm', 'Library/Application Support/fnm').flatMap((fnm) =>
      versionFolders(path.join(fnm, 'node-versions'), 'installation/bin'),
    ),
    ...under('/', 'opt/homebrew/bin', 'usr/local/bin', 'home/linuxbrew/.linuxbrew/bin', 'usr/bin', 'snap/bin'),
  ];
}

/** True for a path whose content a project's author could have chosen. */
export function belongsToProject(file: string, projects: readonly string[], { home }: Host): boolean {
  return [file, realPath(file)].some((spelling) => {
    // `npm run` puts this folder of the project, and of every folder above it, on the PATH.
    const packageFolder = /^(.*?)[\\/]node_modules[\\/]\.bin(?:[\\/]|$)/.exec(spelling)?.[1];
    return projects
      .flatMap((project) => [project, realPath(project)])
      .some(
        (project) =>
          (packageFolder !== undefined && isInside(packageFolder || path.sep, project)) ||
          // A server started in the home folder, or above it, has no project there.
          (isInside(project, spelling) && !isInside(project, home)),
      );
  });
}

/** The PATH and the usual folders, without any that a project controls. */
export function searchFolders(projects: readonly string[], host: Host): string[] {
  const usual = host.env.FAULTLINE_PROVIDER_PATH === undefined ? usualFolders(host) : [];
  const folders = new Set([...absoluteEntries(variable(host, 'PATH'), host), ...usual]);
  return [...folders].filter(
    (folder) => path.isAbsolute(folder) && fs.existsSync(folder) && !belongsToProject(folder, projects, host),
  );
}
