import fs from 'node:fs';
import path from 'node:path';
import { writeAtomically } from '../../engine';
import type { ServerCommand } from './agents';

// The extension's folder is named for its version, and on a remote host the editor's runtime moves with each update
// too. So an agent's entry names a launcher in a folder that stays, and each activation points it at both again.

export interface Installation {
  /** The extension's global storage. */
  storage: string;
  /** `publisher.name`, with which the folder of each installed version begins. */
  extensionId: string;
  extensionFolder: string;
  /** The editor's own Node or Electron. */
  runtime: string;
  /** Our variables as the editor has them. Codex starts servers with few of its own. */
  env: Record<string, string>;
  platform: NodeJS.Platform;
}

const scriptPath = ({ storage }: Installation): string => path.join(storage, 'faultline.cjs');
const shellPath = ({ storage }: Installation): string => path.join(storage, 'faultline');

const shellWord = (text: string): string => `'${text.replaceAll("'", `'\\''`)}'`;

/** It looks for a newer version by itself, as an update may remove the old one before the extension next activates. */
function script({ extensionId, extensionFolder, env }: Installation): string {
  return `// Written by the Faultline extension each time it starts. Changes are lost.
const fs = require('node:fs');
const path = require('node:path');

const known = ${JSON.stringify(extensionFolder)};
const prefix = ${JSON.stringify(`${extensionId.toLowerCase()}-`)};
for (const [name, value] of Object.entries(${JSON.stringify(env)})) process.env[name] ??= value;

const parent = path.dirname(known);
const versions = (fs.existsSync(parent) ? fs.readdirSync(parent) : [])
  .filter((name) => name.startsWith(prefix) && /^\\d/.test(name.slice(prefix.length)))
  .sort((a, b) => b.localeCompare(a, 'en', { numeric: true }));
const cli = [known, ...versions.map((name) => path.join(parent, name))]
  .map((folder) => path.join(folder, 'dist', 'cli.js'))
  .find((file) => fs.existsSync(file));
if (cli) require(cli);
else {
  console.error('faultline: The extension is no longer in ' + parent + '. Install it again, or remove this server.');
  process.exitCode = 2;
}
`;
}

function shellScript(installation: Installation): string {
  return `#!/bin/sh
# Written by the Faultline extension each time it starts. Changes are lost.
runtime=${shellWord(installation.runtime)}
if [ ! -x "$runtime" ]; then
  echo "faultline: The editor's runtime is no longer at $runtime. Open the editor once to repair this." >&2
  exit 2
fi
ELECTRON_RUN_AS_NODE=1 exec "$runtime" ${shellWord(scriptPath(installation))} "$@"
`;
}

/** Atomically, because an agent may be starting from the file at this moment. */
function writeProgram(file: string, text: string): void {
  if (fs.existsSync(file) && fs.readFileSync(file, 'utf8') === text) return;
  writeAtomically(file, text, { mode: 0o700 });
}

export function serverCommand(installation: Installation): ServerCommand {
  if (installation.platform !== 'win32') return { command: shellPath(installation), args: ['mcp'] };
  // Agents cannot all start a batch file, and the editor's own program keeps its path on Windows.
  return { command: installation.runtime, args: [scriptPath(installation), 'mcp'], env: { ELECTRON_RUN_AS_NODE: '1' } };
}

export function installLauncher(installation: Installation): void {
  fs.mkdirSync(installation.storage, { recursive: true });
  writeProgram(scriptPath(installation), script(installation));
  if (installation.platform !== 'win32') writeProgram(shellPath(installation), shellScript(installation));
}

/** Writes nothing for a user who never connected an agent. */
export function refreshLauncher(installation: Installation): void {
  if (fs.existsSync(scriptPath(installation))) installLauncher(installation);
}
