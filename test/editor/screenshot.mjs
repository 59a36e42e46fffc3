// node test/editor/screenshot.mjs FOLDER takes the pictures in media/, given a checkout of huggingface/chat-ui.
import path from 'node:path';
import { setTimeout } from 'node:timers/promises';
import { requireEditor } from './support/find-editor.mjs';
import { launchEditor } from './support/launch.mjs';
import { packageExtensions, REPOSITORY } from './support/package.mjs';

const programs = await requireEditor();
await packageExtensions();
const editor = await launchEditor(programs, {
  open: path.resolve(process.argv[2]),
  viewport: { width: 1360, height: 850 },
  settings: { 'workbench.colorTheme': 'Default Dark Modern', 'faultline.provider': 'local' },
});

async function take(name, subject = editor.page) {
  await editor.command('notifications.clearAll');
  await editor.page.mouse.move(0, 0);
  await setTimeout(8000);
  await subject.screenshot({ path: path.join(REPOSITORY, 'media', name) });
}

try {
  await editor.command('faultline.predictions.focus');
  await editor.view('Findings').click(/:\d+$/);
  await editor.thread.waitFor();
  await editor.command('workbench.action.closePanel');
  await take('screenshot.png');

  for (const id of ['closeAllEditors', 'closePanel', 'closeSidebar']) await editor.command(`workbench.action.${id}`);
  await editor.command('faultline.showRiskMap');
  await take('map.png', editor.page.locator('iframe.webview.ready'));
} finally {
  await editor.close();
}
