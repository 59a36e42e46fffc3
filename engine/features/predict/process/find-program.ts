import fs from 'node:fs';
import path from 'node:path';
import { locateProgram, thisHost, variable, type Host, type Program } from '../../../base/programs';

/** Copilot Chat puts a `copilot` of its own on a terminal's PATH, which installs the real one if it reads a yes. */
const INSTALLER_FOLDER = /github\.copilot-chat[\\/]+copilotCli/i;

const EDITOR_FOLDERS = [
  ...['.vscode', '.vscode-insiders', '.vscode-oss', '.vscode-server', '.vscode-server-insiders'],
  ...['.cursor', '.cursor-server', '.windsurf', '.local/share/code-server'],
];

/** The folder of each version that a version manager or an editor holds, newest first. */
function versionFolders(parent: string, bin: string, prefix = ''): string[] {
  try {
    const versions = fs
      .readdirSync(parent)
      .filter((name) => name.startsWith(prefix))
      .sort((a, b) => b.localeCompare(a, 'en', { numeric: true }));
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

/** The Claude Code extension brings its own CLI, and does not put it on the PATH. */
const bundledFolders = ({ home }: Host): string[] =>
  EDITOR_FOLDERS.flatMap((editor) =>
    versionFolders(path.join(home, editor, 'extensions'), 'resources/native-binary', 'anthropic.claude-code-'),
  );

function withoutInstaller(host: Host): Host {
  const separator = host.windows ? ';' : ':';
  const env = { ...host.env };
  for (const name of Object.keys(env).filter((key) => /^(?:FAULTLINE_PROVIDER_)?PATH$/i.test(key)))
    env[name] = env[name]
      ?.split(separator)
      .filter((folder) => !INSTALLER_FOLDER.test(folder))
      .join(separator);
  return { ...host, env };
}

/** A model's CLI: in `FAULTLINE_PROVIDER_PATH` if that is set, else on the PATH or in the usual places. */
export function findProgram(name: string, projects: readonly string[], given = thisHost()): Program | undefined {
  const host = withoutInstaller(given);
  const onlyIn = host.env.FAULTLINE_PROVIDER_PATH;
  const alsoIn = onlyIn === undefined ? [...usualFolders(host), ...bundledFolders(host)] : [];
  return locateProgram(name, { projects, onlyIn, alsoIn, packaged: true }, host);
}
