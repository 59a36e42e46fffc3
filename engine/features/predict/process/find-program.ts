import fs from 'node:fs';
import path from 'node:path';
import { locateProgram, thisHost, variable, type Host, type Program } from '../../../base/programs';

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

/** A model's CLI: in `FAULTLINE_PROVIDER_PATH` if that is set, else on the PATH or in the usual places. */
export function findProgram(name: string, projects: readonly string[], host = thisHost()): Program | undefined {
  const onlyIn = host.env.FAULTLINE_PROVIDER_PATH;
  const alsoIn = onlyIn === undefined ? usualFolders(host) : [];
  return locateProgram(name, { projects, onlyIn, alsoIn, packaged: true }, host);
}
