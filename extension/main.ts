import * as vscode from 'vscode';
import { Engine, VERSION } from '../engine';
import { registerAgentSetup } from './agents';
import { registerChanges } from './changes';
import { registerImpact } from './impact';
import { registerLogs } from './logs';
import { registerRiskMap } from './map';
import { registerMcpServer } from './mcp';
import { registerPredictions } from './predict';
import { askEditorModel } from './predict/editor-model';
import { registerRanking } from './ranking';
import { idle, track } from './shell/activity';
import { logError, registerCommand } from './shell/commands';
import { Preferences } from './shell/preferences';
import { Problems } from './shell/problems';
import { ProjectWatcher } from './shell/project-watcher';
import { workspaceRoots, type Services } from './shell/services';
import { UnsavedText } from './shell/unsaved-text';
import { VerdictList } from './shell/verdict-list';
import { VirtualDocuments } from './shell/virtual-documents';
import { registerSource } from './source';

/** What the editor tests need, and no command gives. */
interface TestHooks {
  idle(): Promise<number>;
  forgetChoices(): Promise<void>;
}

let running: Engine | undefined;

function createServices(context: vscode.ExtensionContext, watcher: ProjectWatcher): Services {
  const log = vscode.window.createOutputChannel('Faultline', { log: true });
  const state = (): { roots: string[]; trusted: boolean } => ({
    roots: workspaceRoots(),
    trusted: vscode.workspace.isTrusted,
  });
  const engine = new Engine({ ...state(), askEditorModel, onCrash: (message) => log.error(message) });
  const call = engine.call.bind(engine);
  engine.call = (name, input, task) => track(call(name, input, task));
  const reconfigure = (): void => {
    engine.configure(state());
    watcher.fireSoon();
  };
  const preferences = new Preferences(context.workspaceState);
  const unsaved = new UnsavedText(engine);
  const texts = new VirtualDocuments();
  const onDidChangeProject = watcher.onDidChange;
  const verdicts = new VerdictList(engine, unsaved, onDidChangeProject, (error) => logError({ log }, error));
  context.subscriptions.push(
    log,
    preferences,
    unsaved,
    texts,
    verdicts,
    vscode.workspace.onDidChangeWorkspaceFolders(reconfigure),
    vscode.workspace.onDidGrantWorkspaceTrust(reconfigure),
  );
  return { context, engine, log, preferences, unsaved, texts, verdicts, onDidChangeProject };
}

export function activate(context: vscode.ExtensionContext): TestHooks {
  const watcher = new ProjectWatcher();
  const problems = new Problems();
  context.subscriptions.push(watcher, problems);
  const services = createServices(context, watcher);
  running = services.engine;

  // First, so that the open file is ahead of the project in the engine's queue.
  registerSource(services, problems);
  registerRanking(services);
  registerPredictions(services, problems);
  registerImpact(services);
  registerChanges(services);
  registerLogs(services);
  registerMcpServer(services);
  registerRiskMap(services);
  registerAgentSetup(services);
  registerCommand(services, 'refresh', () => watcher.fireSoon());
  registerCommand(services, 'showOutput', () => services.log.show());
  registerCommand(services, 'runRowAction', (action: () => unknown) => action());
  services.log.info(`Faultline ${VERSION} started${vscode.workspace.isTrusted ? '' : ' in Restricted Mode'}.`);
  return {
    idle,
    async forgetChoices() {
      for (const key of context.workspaceState.keys()) await context.workspaceState.update(key, undefined);
      await services.preferences.set({});
    },
  };
}

/** Saves the cache, and ends any model process that is still running. */
export async function deactivate(): Promise<void> {
  await running?.dispose();
}
