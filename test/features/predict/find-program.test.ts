import fs from 'node:fs';
import path from 'node:path';
import { describe, expect, test } from 'vitest';
import { findProgram } from '../../../engine/features/predict/process/find-program';
import { endTree } from '../../../engine/features/predict/process/process-tree';
import { makeProject } from '../../support/project';

// A name that no machine has, so that the search of the usual folders finds nothing real.
const NAME = 'faultline-test-cli';

function machine(files: Record<string, string>) {
  const top = makeProject(files);
  for (const file of Object.keys(files)) fs.chmodSync(path.join(top, file), 0o755);
  const at = (file: string) => path.join(top, file);
  const find = (env, { windows = false, projects = [at('home/work/app')] } = {}) =>
    findProgram(NAME, projects, { env, home: at('home'), windows });
  return { top, at, find };
}

describe.skipIf(process.platform === 'win32')('on Linux and macOS', () => {
  test.each(['.local/bin', '.claude/local', '.npm-global/bin', '.volta/bin', '.nvm/versions/node/v22.1.0/bin'])(
    'a bare PATH still finds a CLI in ~/%s, and the node beside it',
    (folder) => {
      const { at, find } = machine({
        [`home/${folder}/${NAME}`]: '',
        [`home/.nvm/versions/node/v8.0.0/bin/${NAME}`]: '',
      });
      const { file, path: searchPath } = find({ PATH: '/usr/bin' });
      expect([file, searchPath.split(':')[0]]).toEqual([at(`home/${folder}/${NAME}`), at(`home/${folder}`)]);
    },
  );

  test("the newest Claude Code extension's own CLI is found, after any that is installed", () => {
    const bundled = (version: string) =>
      `home/.vscode/extensions/anthropic.claude-code-${version}-linux-x64/resources/native-binary/${NAME}`;
    const { at, find } = machine({ [bundled('2.1.9')]: '', [bundled('2.1.71')]: '', [`a/${NAME}`]: '' });
    expect([find({}).file, find({ PATH: at('a') }).file]).toEqual([at(bundled('2.1.71')), at(`a/${NAME}`)]);
  });

  test("Copilot Chat's installer is neither found nor left on the PATH of the real CLI", () => {
    const stub = 'globalStorage/github.copilot-chat/copilotCli';
    const { at, find } = machine({ [`${stub}/${NAME}`]: '', [`real/${NAME}`]: '' });
    expect(find({ PATH: at(stub) })).toBeUndefined();
    const found = find({ PATH: `${at(stub)}:${at('real')}` });
    expect([found.file, found.path.includes(stub)]).toEqual([at(`real/${NAME}`), false]);
  });

  test('the PATH comes first, and what cannot be run is passed over', () => {
    const { at, find } = machine({
      [`a/${NAME}/x`]: '',
      [`b/${NAME}`]: '',
      [`c/${NAME}`]: '',
      [`home/bin/${NAME}`]: '',
    });
    fs.chmodSync(at(`b/${NAME}`), 0o644);
    expect(find({ PATH: ['a', 'b', 'c'].map(at).join(':') }).file).toBe(at(`c/${NAME}`));
  });

  test('FAULTLINE_PROVIDER_PATH is the only place searched, even when empty', () => {
    const { at, find } = machine({ [`on-path/${NAME}`]: '', [`home/bin/${NAME}`]: '', [`chosen/${NAME}`]: '' });
    const within = (list) => find({ PATH: at('on-path'), FAULTLINE_PROVIDER_PATH: list })?.file;
    expect(within(`${at('none')}:${at('chosen')}`)).toBe(at(`chosen/${NAME}`));
    for (const list of ['', at('none'), path.relative('.', at('chosen'))]) expect(within(list)).toBeUndefined();
  });

  test('nothing is taken from a project, through a link into one, or from a relative entry', () => {
    const folders = ['home/work/app', 'home/work/app/node_modules/.bin', 'home/work/node_modules/.bin'];
    const { at, find } = machine(
      Object.fromEntries([...folders, 'relative'].map((folder) => [`${folder}/${NAME}`, ''])),
    );
    fs.symlinkSync(at('home/work/app'), at('linked-folder'));
    fs.mkdirSync(at('links'));
    fs.symlinkSync(at(`home/work/app/${NAME}`), at(`links/${NAME}`));
    for (const PATH of [...folders, 'linked-folder', 'links'].map(at)) {
      expect(find({ PATH })).toBeUndefined();
      expect(find({ PATH }, { projects: [] })).toBeDefined();
    }
    expect(find({ PATH: path.relative('.', at('relative')) })).toBeUndefined();
  });

  test("a server started in the home folder still finds the user's own programs", () => {
    const { at, find } = machine({ [`home/.local/bin/${NAME}`]: '' });
    expect(find({}, { projects: [at('home')] }).file).toBe(at(`home/.local/bin/${NAME}`));
  });
});

describe('on Windows', () => {
  const windows = { windows: true };
  const npmShim = (command: string) =>
    `@ECHO off\r\nGOTO start\r\n:find_dp0\r\nSET dp0=%~dp0\r\nEXIT /b\r\n:start\r\nIF EXIST "%dp0%\\node.exe" (\r\n  SET "_prog=%dp0%\\node.exe"\r\n)\r\n${command} %*\r\n`;
  const script = { 'R&D 100%/npm/node_modules/cli/bin.js': '', [`R&D 100%/npm/${NAME}`]: '#!/bin/sh' };
  const scriptShim = { [`R&D 100%/npm/${NAME}.cmd`]: npmShim('"%_prog%"  "%dp0%\\node_modules\\cli\\bin.js"') };

  test("npm's shim is bypassed for its script, run by the node.exe on a Path of any spelling", () => {
    const { at, find } = machine({ ...script, ...scriptShim, 'nodejs/node.exe': '', 'home/work/app/node.exe': '' });
    expect(find({ Path: `.;${at('home/work/app')};"${at('nodejs')}"`, AppData: at('R&D 100%') }, windows)).toEqual({
      file: at('nodejs/node.exe'),
      args: [at('R&D 100%/npm/node_modules/cli/bin.js')],
      path: `${at('R&D 100%/npm')};${at('nodejs')}`,
    });
  });

  test('without a node.exe our own runtime runs it', () => {
    const { at, find } = machine({ ...script, ...scriptShim });
    expect(find({ APPDATA: at('R&D 100%') }, windows)).toMatchObject({ file: process.execPath, ownRuntime: true });
  });

  test.each([
    ["npm's", npmShim('"%dp0%\\..\\store\\cli.exe"  ')],
    ["pnpm's", '@SETLOCAL\r\n@"%~dp0\\..\\store\\cli.exe" %*\r\n'],
  ])('%s shim for a native program gives that program', (_, shim) => {
    const { at, find } = machine({ [`bin/${NAME}.cmd`]: shim, 'store/cli.exe': '' });
    expect(find({ PATH: at('bin') }, windows)).toMatchObject({ file: at('store/cli.exe'), args: [] });
  });

  test('an .exe comes before a shim, and a shim of unknown make is run as it is', () => {
    const { at, find } = machine({
      [`a/${NAME}.cmd`]: 'other %*',
      [`a/${NAME}.exe`]: '',
      [`b/${NAME}.cmd`]: 'other %*',
    });
    expect(find({ PATH: at('a') }, windows).file).toBe(at(`a/${NAME}.exe`));
    expect(find({ PATH: at('b') }, windows).file).toBe(at(`b/${NAME}.cmd`));
  });

  test.skipIf(process.platform === 'win32')("a tree is ended by the system's own taskkill", async () => {
    const { top, at } = machine({ 'System32/taskkill.exe': '#!/bin/sh\necho "$@" > "$0.args"\n' });
    await endTree(2 ** 30, { env: { SystemRoot: top }, home: top, windows: true });
    expect(fs.readFileSync(at('System32/taskkill.exe.args'), 'utf8')).toBe(`/pid ${2 ** 30} /t /f\n`);
  });
});
