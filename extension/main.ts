import * as vscode from 'vscode';
import { Engine, VERSION } from '../engine';
import { registerAgentSetup } from './agents';
import { registerChanges } from './changes';
import { registerFindings } from './findings';
import { registerImpact } from './impact';
import { registerLogs } from './logs';
import { registerRiskMap } from './map';
import { registerMcpServer } from './mcp';
import { registerPredictions } from './predict';
import { askEditorModel } from './predict/editor-model';
import { currentReviewer } from './predict/reviewer';
import { registerRanking } from './ranking';
import { registerReproduce } from './reproduce';
import { registerReview } from './review';
import { idle, track } from './shell/activity';
import { explain, logError, registerCommand } from './shell/commands';
import { Consent } from './shell/consent';
import { FindingList } from './shell/finding-list';
import { openCommand, type Place } from './shell/navigation';
import { Places } from './shell/places';
import { Preferences } from './shell/preferences';
import { ProjectWatcher } from './shell/project-watcher';
import { workspaceRoots, type Services } from './shell/services';
import { registerTestCommands } from './shell/test-rows';
import { UnsavedText } from './shell/unsaved-text';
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
  const { onDidChange: onDidChangeProject, onDidChangeWorkTree } = watcher;
  const places = new Places(unsaved);
  const onError = (error: unknown): string => (logError({ log }, error), explain(error));
  const findings = new FindingList({ engine, places, unsaved, onDidChangeProject, onError });
  context.subscriptions.push(
    log,
    preferences,
    unsaved,
    texts,
    places,
    findings,
    // After a revert no file event comes, although the engine reads another text.
    unsaved.onDidSend(({ isDirty, isClosed }) => (!isDirty || isClosed) && watcher.fireSoon()),
    vscode.workspace.onDidChangeWorkspaceFolders(reconfigure),
    vscode.workspace.onDidGrantWorkspaceTrust(reconfigure),
  );
  const basics = {
    context,
    engine,
    log,
    preferences,
    unsaved,
    texts,
    places,
    findings,
    onDidChangeProject,
    onDidChangeWorkTree,
  };
  const services: Services = { ...basics, consent: new Consent(basics, () => currentReviewer(services)) };
  return services;
}

export function activate(context: vscode.ExtensionContext): TestHooks {
  const watcher = new ProjectWatcher();
  context.subscriptions.push(watcher);
  const services = createServices(context, watcher);
  running = services.engine;

  // First, so that the open file is ahead of the project in the engine's queue.
  registerSource(services);
  registerFindings(services);
  registerRanking(services);
  registerPredictions(services);
  registerReproduce(services);
  registerImpact(services);
  registerChanges(services);
  registerTestCommands(services);
  registerReview(services);
  registerLogs(services);
  registerMcpServer(services);
  registerRiskMap(services);
  registerAgentSetup(services);
  registerCommand(services, 'refresh', () => watcher.fireSoon());
  registerCommand(services, 'showOutput', () => services.log.show());
  registerCommand(services, 'openPlace', (place: Place) => {
    const { command, arguments: args = [] } = openCommand(place);
    return vscode.commands.executeCommand(command, ...(args as unknown[]));
  });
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
