import os from 'node:os';
import path from 'node:path';
import picomatch from 'picomatch';
import { realPath } from '../base/paths';
import { readText } from '../base/read-text';

// Read from the files, because discovery works where git is missing or may not be run.

const MAX_FILES = 50;
const ENTRY = /^\s*(?:\[([\w.-]+)(?:\s+"(.*?)")?\])?\s*(?:([a-z][\w-]*)\s*(?:=(.*))?)?/i;

/** The git folder that all work trees of a repository share. */
export const commonFolder = (gitFolder: string): string =>
  path.resolve(gitFolder, readText(path.join(gitFolder, 'commondir')).text?.trim() ?? '.');

const userFile = (name: string): string =>
  path.join(process.env.XDG_CONFIG_HOME || path.join(os.homedir(), '.config'), 'git', name);

const expandHome = (file: string): string => file.replace(/^~(?=[\\/])/, () => os.homedir());

/** Without quotes, escapes and a comment. */
const valueOf = (raw: string): string =>
  (/^(?:\\.|"(?:\\.|[^"\\])*"|[^"\\#;])*/.exec(raw)?.[0] ?? '').trim().replace(/\\(.)|"/g, '$1');

/** Of the conditions of `includeIf`, only `gitdir` is understood. */
function holds(condition: string, file: string, gitFolder: string): boolean {
  const [, nocase, pattern] = /^gitdir(\/i)?:(.+)/.exec(condition) ?? [];
  if (!pattern) return false;
  const spelled = expandHome(pattern.replace(/^\.(?=\/)/, () => path.dirname(file))).replaceAll('\\', '/');
  const glob = (path.isAbsolute(spelled) ? spelled : `/**/${spelled}`).replace(/\/$/, '/**');
  const matches = picomatch(glob, { dot: true, nocase: Boolean(nocase) });
  return [gitFolder, realPath(gitFolder)].some((folder) => matches(folder.replaceAll('\\', '/')));
}

/** The user's and the repository's settings, by names in lower case such as `core.excludesfile`. */
export function readGitConfig(gitFolder: string): Map<string, string> {
  const config = new Map<string, string>();
  let filesLeft = MAX_FILES;
  const read = (file: string): void => {
    let [section, subsection] = ['', ''];
    for (const line of filesLeft-- > 0 ? (readText(file).text?.split('\n') ?? []) : []) {
      const [, header, quoted = '', key, raw = 'true'] = ENTRY.exec(line.slice(0, 4096)) ?? [];
      if (header) [section, subsection] = [header.toLowerCase(), quoted];
      if (!key) continue;
      const name = `${section}.${key.toLowerCase()}`;
      if (name === 'include.path' || (name === 'includeif.path' && holds(subsection, file, gitFolder)))
        read(path.resolve(path.dirname(file), expandHome(valueOf(raw))));
      else if (!subsection) config.set(name, valueOf(raw));
    }
  };
  const { GIT_CONFIG_GLOBAL } = process.env;
  const user = GIT_CONFIG_GLOBAL ? [GIT_CONFIG_GLOBAL] : [userFile('config'), path.join(os.homedir(), '.gitconfig')];
  for (const file of [...user, path.join(commonFolder(gitFolder), 'config')]) read(file);
  return config;
}

/** The ignore files that stand outside the work tree, the stronger first. */
export function excludeFiles(root: string, gitFolder: string): string[] {
  const global = readGitConfig(gitFolder).get('core.excludesfile') ?? userFile('ignore');
  return [path.join(commonFolder(gitFolder), 'info', 'exclude'), path.resolve(root, expandHome(global))];
}
