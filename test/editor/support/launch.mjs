import fs from 'node:fs';
import os from 'node:os';
import path from 'node:path';
import { openBridge } from './bridge.mjs';
import { startCodeServer } from './code-server.mjs';
import { startDesktop } from './desktop.mjs';
import { findProgram } from './find-editor.mjs';
import { PROBE_VSIX, PRODUCT_VSIX } from './package.mjs';
import { workbench } from './workbench.mjs';

/** In milliseconds. It ends a wait that hangs, and no test asserts on speed. */
export const patience = () => Number(process.env.FAULTLINE_TEST_PATIENCE ?? 180_000);

export const SETTINGS = {
  // Nothing pops up under a resting pointer or a typed word.
  'editor.hover.delay': 10_000,
  'editor.quickSuggestions': { other: 'off' },
  'workbench.hover.delay': 3_600_000,
  // These only cost CPU.
  'breadcrumbs.enabled': false,
  'editor.cursorBlinking': 'solid',
  'editor.lightbulb.enabled': 'off',
  'editor.minimap.enabled': false,
  'editor.occurrencesHighlight': 'off',
  'editor.semanticHighlighting.enabled': false,
  'editor.stickyScroll.enabled': false,
  'js/ts.validate.enabled': false,
  'typescript.tsserver.useSyntaxServer': 'never',
  'workbench.localHistory.enabled': false,

  'extensions.autoCheckUpdates': false,
  'extensions.autoUpdate': false,
  'extensions.ignoreRecommendations': true,
  'files.autoSave': 'off',
  'git.enabled': false,
  'json.schemaDownload.enable': false,
  'npm.fetchOnlinePackageInfo': false,
  'security.workspace.trust.startupPrompt': 'never',
  'telemetry.telemetryLevel': 'off',
  'typescript.disableAutomaticTypeAcquisition': true,
  'window.dialogStyle': 'custom',
  'window.menuStyle': 'custom',
  'workbench.reduceMotion': 'on',
  'workbench.secondarySideBar.defaultVisibility': 'hidden',
  'workbench.startupEditor': 'none',
  'workbench.tips.enabled': false,
  'workbench.welcomePage.walkthroughs.openOnInstall': false,
};

/** All that the editor finds on its PATH, so that no test can reach a model's command line. */
const PROGRAMS = ['git', 'sh', 'bash', 'env', 'ps', 'basename', 'dirname', 'readlink', 'realpath', 'uname'];

function searchPath(bin) {
  if (process.platform === 'win32') return path.dirname(findProgram('git.exe') ?? bin);
  for (const file of PROGRAMS.map((name) => findProgram(name))) {
    if (file) fs.symlinkSync(file, path.join(bin, path.basename(file)));
  }
  return bin;
}

function extensionLog(data) {
  const logs = fs.readdirSync(path.join(data, 'logs'), { recursive: true }).sort();
  const own = logs.filter((file) => /(?:Faultline|mcpServer.*faultline.*)\.log$/.test(file));
  return own.map((file) => fs.readFileSync(path.join(data, 'logs', file), 'utf8')).join('');
}

/** A real VS Code with the packaged extension installed, in a profile and a home of its own. */
export async function launchEditor(programs, options = {}) {
  const { open, trusted = true, settings, viewport = { width: 1400, height: 1400 }, scale = 1 } = options;
  // A short path without spaces: it holds sockets, and one of code-server's launchers splits its arguments.
  const state = fs.realpathSync(fs.mkdtempSync(path.join(os.tmpdir(), 'vs-')));
  const closers = [() => fs.rmSync(state, { recursive: true, force: true, maxRetries: 10 })];
  const close = async () => {
    while (closers.length > 0) await closers.pop()();
  };
  const folder = (name) => fs.mkdirSync(path.join(state, name), { recursive: true });
  const [home, data, providers] = [folder('home'), folder('data'), folder('providers')];
  const socket = path.join(process.platform === 'win32' ? '\\\\.\\pipe' : '', state, 'probe');
  const env = {
    PATH: searchPath(folder('bin')),
    HOME: home,
    USERPROFILE: home,
    TMPDIR: folder('tmp'),
    // Keeps the editor from taking a login shell's environment in place of this one.
    VSCODE_CLI: '1',
    EXTENSIONS_GALLERY: '{}',
    FAULTLINE_CACHE_DIR: folder('cache'),
    FAULTLINE_PROVIDER_PATH: providers,
    FAULTLINE_TEST_SOCKET: socket,
  };
  try {
    fs.writeFileSync(path.join(folder('data/User'), 'settings.json'), JSON.stringify({ ...SETTINGS, ...settings }));
    const installs = [PRODUCT_VSIX, PROBE_VSIX].flatMap((vsix) => {
      fs.copyFileSync(vsix, path.join(state, path.basename(vsix)));
      return ['--install-extension', path.join(state, path.basename(vsix))];
    });
    const bridge = await openBridge(socket);
    closers.push(bridge.close);
    const page = await (programs.desktop ? startDesktop : startCodeServer)(programs, {
      profile: ['--user-data-dir', data, '--extensions-dir', folder('extensions')],
      flags: ['--disable-telemetry', ...(trusted ? ['--disable-workspace-trust'] : [])],
      onClose: (closer) => closers.push(closer),
      installs,
      env,
      open,
      viewport,
      scale,
    });
    page.setDefaultTimeout(patience());
    const editor = workbench(page, bridge, open);
    await editor.ready();
    return { ...editor, home, providers, env, log: () => extensionLog(data), close };
  } catch (error) {
    await close();
    throw error;
  }
}
