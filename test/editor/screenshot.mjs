// node test/editor/screenshot.mjs takes media/screenshot.png on the sample project.
// Given a checkout of huggingface/chat-ui, it takes media/map.png instead.
import path from 'node:path';
import { setTimeout } from 'node:timers/promises';
import { requireEditor } from './support/find-editor.mjs';
import { launchEditor } from './support/launch.mjs';
import { packageExtensions, REPOSITORY } from './support/package.mjs';

const mapped = process.argv[2];
const programs = await requireEditor();
await packageExtensions();
const editor = await launchEditor(programs, {
  open: path.resolve(mapped ?? path.join(REPOSITORY, 'test', 'sample')),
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
  if (mapped) {
    await editor.command('workbench.action.closeSidebar');
    await editor.command('faultline.showRiskMap');
    await editor.idle();
    await take('map.png', editor.page.locator('iframe.webview.ready'));
  } else {
    await editor.command('faultline.predictions.focus');
    await editor.view('Ranking').expand('pricing.js');
    await editor.view('Findings').click('pricing.js:3');
    await editor.thread.waitFor();
    await editor.idle();
    await editor.command('workbench.action.closePanel');
    await take('screenshot.png');
  }
} finally {
  await editor.close();
}
