import fs from 'node:fs';
import os from 'node:os';
import path from 'node:path';
import * as vscode from 'vscode';
import { cacheFolder, messageOf } from '../../engine';
import { notify, registerCommand } from '../shell/commands';
import type { Services } from '../shell/services';
import { settingsVariable } from '../shell/shared-settings';
import { inertLabel } from '../shell/text';
import { AGENTS, type Agent, type ServerCommand } from './agents';
import { readConfig } from './config-file';
import { ConfigProblem } from './config-format';
import { connect, planConnection, printEntry, printValues, type Plan } from './connect';
import { installLauncher, refreshLauncher, serverCommand, type Installation } from './launcher';

const COPY = 'Copy Entry';
const OPEN = 'Open Config';

function installationOf(context: vscode.ExtensionContext): Installation {
  const providers = process.env.FAULTLINE_PROVIDER_PATH;
  return {
    storage: context.globalStorageUri.fsPath,
    extensionId: context.extension.id,
    extensionFolder: context.extensionPath,
    runtime: process.execPath,
    env: {
      FAULTLINE_CACHE_DIR: cacheFolder(),
      ...settingsVariable(context),
      ...(providers !== undefined && { FAULTLINE_PROVIDER_PATH: providers }),
    },
    platform: process.platform,
  };
}

const configOf = (agent: Agent): string => agent.configFile(process.env);
const planFor = (agent: Agent, server: ServerCommand): Plan =>
  planConnection(agent, server, readConfig(configOf(agent)));

function shortPath(file: string): string {
  return file.startsWith(os.homedir() + path.sep) ? `~${file.slice(os.homedir().length)}` : file;
}

function describeState(agent: Agent, server: ServerCommand): string {
  try {
    const plan = planFor(agent, server);
    if ('disabled' in plan && plan.disabled) return 'Its Faultline entry is disabled';
    const amend = '$(check) Connected, with an entry that can be updated';
    return { none: '$(check) Connected', add: '', update: 'Has a different Faultline entry', amend }[plan.change];
  } catch {
    return '$(warning) Its config has a problem';
  }
}

async function pickAgent(server: ServerCommand): Promise<Agent | undefined> {
  const items = AGENTS.map((agent) => ({
    agent,
    label: agent.label,
    description: describeState(agent, server),
    detail: inertLabel(shortPath(configOf(agent))),
  }));
  const options = {
    title: 'Connect an Agent',
    placeHolder: 'Choose an agent. You see the entry before anything is written.',
  };
  return (await vscode.window.showQuickPick(items, options))?.agent;
}

// Paths and parser messages go only into the detail of a dialog, which is plain text. A notification would draw links.
function ask(agent: Agent, server: ServerCommand, plan: Plan): Thenable<string | undefined> {
  const file = shortPath(configOf(agent));
  const entry = plan.change === 'amend' ? printValues(agent, plan.values) : printEntry(agent, server);
  const show = (message: string, lead: string, action: string): Thenable<string | undefined> =>
    vscode.window.showInformationMessage(message, { modal: true, detail: `${lead}\n\n${entry}` }, action, COPY);
  switch (plan.change) {
    case 'none':
      return show(`${agent.label} is already connected.`, `${file} starts Faultline as this entry does.`, OPEN);
    case 'add':
      return show(
        `Connect ${agent.label} to Faultline?`,
        `This is added to ${file}. The rest stays as it is.`,
        'Add Entry',
      );
    case 'update':
      return show(
        `Update Faultline's entry for ${agent.label}?`,
        `The entry in ${file} now runs "${plan.oldCommand}". Its command changes to this one, ${plan.disabled ? 'it is enabled, ' : ''}and its other settings stay.`,
        'Update Entry',
      );
    case 'amend':
      return show(
        plan.disabled
          ? `Faultline is disabled in ${agent.label}. Enable it?`
          : `Update Faultline's entry for ${agent.label}?`,
        `These settings are written to the entry in ${file}. The rest stays as it is.`,
        plan.disabled ? 'Enable Entry' : 'Update Entry',
      );
  }
}

function refuse(agent: Agent, problem: ConfigProblem): Thenable<string | undefined> {
  const file = configOf(agent);
  const detail = `${shortPath(file)} ${problem.message}. Put that right and try again, or add the entry yourself.`;
  const actions = fs.existsSync(file) ? [OPEN, COPY] : [COPY];
  return vscode.window.showErrorMessage(`${agent.label} was not connected.`, { modal: true, detail }, ...actions);
}

/** Gives the button that the user pressed last. */
async function offerEntry(agent: Agent, server: ServerCommand): Promise<string | undefined> {
  try {
    const choice = await ask(agent, server, planFor(agent, server));
    if (choice === undefined || choice === COPY || choice === OPEN) return choice;
    connect(agent, server, configOf(agent));
    return await vscode.window.showInformationMessage(`${agent.label} is connected. ${agent.next}`, OPEN);
  } catch (error) {
    if (error instanceof ConfigProblem) return refuse(agent, error);
    throw error;
  }
}

async function connectAgent(installation: Installation): Promise<void> {
  const server = serverCommand(installation);
  const agent = await pickAgent(server);
  if (!agent) return;
  // A copied entry needs the launcher too, and so does one that has outlived the editor's storage.
  installLauncher(installation);
  const choice = await offerEntry(agent, server);
  if (choice === OPEN) await vscode.window.showTextDocument(vscode.Uri.file(configOf(agent)));
  if (choice === COPY) {
    await vscode.env.clipboard.writeText(printEntry(agent, server));
    notify('information', `The entry for ${agent.label} is on the clipboard.`);
  }
}

export function registerAgentSetup(services: Services): void {
  const installation = installationOf(services.context);
  registerCommand(services, 'connectAgent', () => connectAgent(installation));
  try {
    refreshLauncher(installation);
  } catch (error) {
    notify('warning', `Faultline could not update its launcher for agents: ${messageOf(error)}`);
  }
}
