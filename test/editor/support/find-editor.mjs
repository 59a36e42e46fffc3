import fs from 'node:fs';
import path from 'node:path';
import { downloadAndUnzipVSCode } from '@vscode/test-electron';

const DESKTOP_VERSION = '1.114.0';

export function findProgram(...names) {
  const folders = (process.env.PATH ?? '').split(path.delimiter).filter((folder) => path.isAbsolute(folder));
  return names
    .flatMap((name) => folders.map((folder) => path.join(folder, name)))
    .find((file) => fs.statSync(file, { throwIfNoEntry: false })?.isFile());
}

/** `{ codeServer, chromium }`, `{ desktop }`, or `{ missing }` with the reason. An installed code-server is preferred. */
export async function findEditor() {
  for (const name of ['CODE_SERVER', 'CHROMIUM']) {
    const file = process.env[name];
    if (file && !fs.existsSync(file)) return { missing: `${name} names ${file}, which does not exist.` };
  }
  const codeServer = process.env.CODE_SERVER || findProgram('code-server');
  const chromium = process.env.CHROMIUM || findProgram('chromium', 'chromium-browser', 'google-chrome');
  if (codeServer) {
    if (!chromium) return { missing: 'code-server needs a browser. Install Chromium, or set CHROMIUM to its path.' };
    return { codeServer: path.resolve(codeServer), chromium: path.resolve(chromium) };
  }
  const remedy = 'Install code-server and Chromium, or set CODE_SERVER and CHROMIUM to their paths.';
  if (process.platform === 'linux' && !process.env.DISPLAY && !process.env.WAYLAND_DISPLAY) {
    return { missing: `There is no code-server, and no display for desktop VS Code (xvfb-run gives one). ${remedy}` };
  }
  try {
    return { desktop: await downloadAndUnzipVSCode({ version: DESKTOP_VERSION }) };
  } catch (error) {
    return { missing: `There is no code-server, and VS Code could not be downloaded (${error.message}). ${remedy}` };
  }
}

/** For scripts that are no use without an editor. */
export async function requireEditor() {
  const { missing, ...programs } = await findEditor();
  if (missing) throw new Error(missing);
  return programs;
}
