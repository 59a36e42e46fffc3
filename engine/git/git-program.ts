import fs from 'node:fs';
import path from 'node:path';
import { isInside } from '../base/paths';

/** The user's own choice of settings files and installation. Every other variable of git's could redirect it. */
const KEPT_VARIABLES = /^GIT_(?:EXEC_PATH|CONFIG_(?:GLOBAL|SYSTEM|NOSYSTEM|COUNT|KEY_\d+|VALUE_\d+))$/;

export interface GitProgram {
  file: string;
  env: NodeJS.ProcessEnv;
}

function realPath(file: string): string | undefined {
  try {
    return fs.realpathSync(file);
  } catch {
    return undefined;
  }
}

function isProgram(file: string): boolean {
  try {
    fs.accessSync(file, fs.constants.X_OK);
    return fs.statSync(file).isFile();
  } catch {
    return false;
  }
}

/** The git on `PATH`, passing over whatever the project could have put there: npm scripts add `node_modules/.bin`. */
export function findGit(projectFolders: readonly string[]): GitProgram | undefined {
  const isProjects = (file: string): boolean =>
    file.includes('node_modules') || projectFolders.some((folder) => isInside(folder, file));
  const isForeign = (file: string): boolean => {
    const real = path.isAbsolute(file) ? realPath(file) : undefined;
    return real !== undefined && !isProjects(file) && !isProjects(real);
  };
  const folders = (process.env.PATH ?? '').split(path.delimiter).filter(isForeign);
  const file = folders
    .map((folder) => path.join(folder, process.platform === 'win32' ? 'git.exe' : 'git'))
    .find((candidate) => isProgram(candidate) && isForeign(candidate));
  if (file === undefined) return undefined;
  const inherited = Object.entries(process.env).filter(
    ([name]) => !/^(?:GIT_|PATH$)/i.test(name) || KEPT_VARIABLES.test(name),
  );
  return { file, env: { ...Object.fromEntries(inherited), PATH: folders.join(path.delimiter) } };
}
