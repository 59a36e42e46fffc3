import { registerCommand } from '../shell/commands';
import type { Problems } from '../shell/problems';
import type { Services } from '../shell/services';
import { saveSetting, setting } from '../shell/settings';
import { registerCodeLens } from './code-lens';
import { registerFindings } from './findings';
import { registerMarks } from './marks';
import { OpenFiles } from './open-files';
import { registerStatusBar } from './status-bar';

/** All that is shown in and around the source being edited. */
export function registerSource(services: Services, problems: Problems): void {
  const files = new OpenFiles(services);
  services.context.subscriptions.push(files);
  registerMarks(services, files);
  registerStatusBar(services, files);
  registerCodeLens(services, files);
  registerFindings(services, files, problems);
  registerCommand(services, 'toggleMarks', () => saveSetting('marks.enabled', !setting('marks.enabled')));
}
