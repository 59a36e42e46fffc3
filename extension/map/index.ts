import * as vscode from 'vscode';
import { registerCommand } from '../shell/commands';
import type { Services } from '../shell/services';
import { MapPanel } from './panel';

const VIEW_TYPE = 'faultline.riskMap';

export function registerRiskMap(services: Services): void {
  let current: MapPanel | undefined;
  const adopt = (panel: vscode.WebviewPanel): MapPanel => {
    panel.iconPath = vscode.Uri.joinPath(services.context.extensionUri, 'media', 'map-icon.svg');
    panel.onDidDispose(() => (current = undefined));
    return new MapPanel(panel, services);
  };
  // Kept alive while hidden, so that coming back to the tab does not send and draw the whole project again.
  const create = (): vscode.WebviewPanel =>
    vscode.window.createWebviewPanel(VIEW_TYPE, 'Risk Map', vscode.ViewColumn.Active, {
      retainContextWhenHidden: true,
    });

  registerCommand(services, 'showRiskMap', (target?: unknown) => {
    current ??= adopt(create());
    current.show(target instanceof vscode.Uri ? target : undefined);
  });
  services.context.subscriptions.push(
    vscode.window.registerWebviewPanelSerializer(VIEW_TYPE, {
      deserializeWebviewPanel(panel) {
        // The editor restores a hidden tab only when it is shown, and the command may have made another by then.
        if (current) panel.dispose();
        else current = adopt(panel);
        return Promise.resolve();
      },
    }),
  );
}
