import { resolveCliArgsFromVSCodeExecutablePath } from '@vscode/test-electron';
import { execa } from 'execa';
import { _electron } from 'playwright-core';

const FLAGS = ['--no-sandbox', '--disable-gpu-sandbox', '--disable-updates', '--skip-welcome', '--skip-release-notes'];
const DESKTOP_VARIABLES = /^(?:DISPLAY|WAYLAND_DISPLAY|XAUTHORITY|XDG_RUNTIME_DIR|SystemRoot|ComSpec|PATHEXT)$/i;

/** The VS Code that @vscode/test-electron downloaded. Gives its window; `onClose` collects what must be ended. */
export async function startDesktop({ desktop }, { profile, installs, flags, env, open, viewport, onClose }) {
  const [cli, ...cliArgs] = resolveCliArgsFromVSCodeExecutablePath(desktop, { reuseMachineInstall: true });
  await execa(cli, [...cliArgs, ...profile, ...installs]);
  const app = await _electron.launch({
    executablePath: desktop,
    args: [...FLAGS, '--use-inmemory-secretstorage', ...profile, ...flags, open ?? '--new-window'],
    env: {
      ...Object.fromEntries(Object.entries(process.env).filter(([name]) => DESKTOP_VARIABLES.test(name))),
      ...env,
    },
    timeout: 0,
  });
  onClose(() => app.close());
  const page = await app.firstWindow({ timeout: 0 });
  await page.setViewportSize(viewport);
  return page;
}
