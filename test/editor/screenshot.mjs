// node test/editor/screenshot.mjs FOLDER takes the pictures in media/, given the unpacked npm package eslint 9.39.5.
import path from 'node:path';
import { setTimeout } from 'node:timers/promises';
import { requireEditor } from './support/find-editor.mjs';
import { launchEditor } from './support/launch.mjs';
import { packageExtensions, REPOSITORY } from './support/package.mjs';

const programs = await requireEditor();
await packageExtensions();
const editor = await launchEditor(programs, {
  open: path.resolve(process.argv[2]),
  viewport: { width: 1360, height: 800 },
  settings: { 'workbench.colorTheme': 'Default Dark Modern', 'faultline.provider': 'local' },
});

async function take(name, subject = editor.page) {
  await editor.command('notifications.clearAll');
  await editor.page.mouse.move(0, 0);
  await setTimeout(8000);
  await subject.screenshot({ path: path.join(REPOSITORY, 'media', name) });
}

try {
  const ranking = editor.view('Ranking');
  await editor.command('faultline.ranking.focus');
  await ranking.pane.getByText(/ files$/).waitFor();
  await editor.open('lib/rules/indent.js', '"BlockStatement, ClassBody"');
  await editor.command('faultline.predictFailures');
  await editor.command('workbench.actions.view.problems');
  await ranking.expand(/\.js$/);
  await editor.open('lib/cli.js', 'async execute(');
  await take('screenshot.png');

  for (const id of ['closeAllEditors', 'closePanel', 'closeSidebar']) await editor.command(`workbench.action.${id}`);
  await editor.command('faultline.showRiskMap');
  await take('map.png', editor.page.locator('iframe.webview.ready'));
} finally {
  await editor.close();
}
