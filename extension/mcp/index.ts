import * as vscode from 'vscode';
import { bundledFile, messageOf, VERSION } from '../../engine';
import { workspaceRoots, type Services } from '../shell/services';
import { settingsVariable, shareSettings } from '../shell/shared-settings';

const PASSED_ON = ['FAULTLINE_CACHE_DIR', 'FAULTLINE_PROVIDER_PATH'];

/** The editor's own runtime runs the server, so it needs no Node on PATH. */
function definition(context: vscode.ExtensionContext): vscode.McpStdioServerDefinition {
  const env: Record<string, string> = { ELECTRON_RUN_AS_NODE: '1', ...settingsVariable(context) };
  for (const name of PASSED_ON) {
    const value = process.env[name];
    if (value !== undefined) env[name] = value;
  }
  if (!vscode.workspace.isTrusted) env.FAULTLINE_UNTRUSTED = '1';
  const args = [bundledFile('cli.js'), 'mcp', ...workspaceRoots().flatMap((root) => ['--root', root])];
  return new vscode.McpStdioServerDefinition('Faultline', process.execPath, args, env, VERSION);
}

export function registerMcpServer({ context, log }: Services): void {
  const changed = new vscode.EventEmitter<void>();
  context.subscriptions.push(
    changed,
    shareSettings(context),
    vscode.workspace.onDidChangeWorkspaceFolders(() => changed.fire()),
    vscode.workspace.onDidGrantWorkspaceTrust(() => changed.fire()),
  );
  try {
    context.subscriptions.push(
      vscode.lm.registerMcpServerDefinitionProvider('faultline', {
        onDidChangeMcpServerDefinitions: changed.event,
        // With no root the server would take the home folder for the project.
        provideMcpServerDefinitions: () => (workspaceRoots().length > 0 ? [definition(context)] : []),
      }),
    );
  } catch (error) {
    // Some forks of VS Code lack this API, and the rest of the extension must still start.
    log.warn(`This editor's chat was not given Faultline's tools (${messageOf(error)}). Use Connect an Agent.`);
  }
}
