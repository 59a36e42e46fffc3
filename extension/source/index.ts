import { registerCommand } from '../shell/commands';
import type { Services } from '../shell/services';
import { saveSetting, setting } from '../shell/settings';
import { registerCodeLens } from './code-lens';
import { registerMarks } from './marks';
import { OpenFiles } from './open-files';
import { registerStatusBar } from './status-bar';

/** All that is shown in and around the source being edited. */
export function registerSource(services: Services): void {
  const files = new OpenFiles(services);
  services.context.subscriptions.push(files);
  registerMarks(services, files);
  registerStatusBar(services, files);
  registerCodeLens(services, files);
  registerCommand(services, 'toggleMarks', () => saveSetting('marks.enabled', !setting('marks.enabled')));
}
