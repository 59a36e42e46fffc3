import fs from 'node:fs';
import { expect } from 'vitest';
import { test } from './support/fixture';
import { PRODUCT_VSIX } from './support/package.mjs';

test('the package is under 5 MB', () => {
  expect(fs.statSync(PRODUCT_VSIX).size).toBeLessThan(5_000_000);
});

test("the extension's page shows its icon and a finding in its code, and has no dead link or image", async ({
  editor,
}) => {
  await editor.command('extension.open', 'faultline.faultline');
  const page = editor.webview();
  await page.locator('pre .monaco-tokenized-source', { hasText: 'subtotalOf' }).waitFor();
  // The editor takes away every address that is not on the web.
  expect(await page.locator('a:not([href]), img:not([src])').count()).toBe(0);
  const icon = editor.page.locator('.extension-editor img.icon');
  await expect.poll(() => icon.evaluate(({ naturalWidth }) => naturalWidth)).toBeGreaterThan(0);
});

test('the walkthrough explains density, shows its pictures, and opens the map', async ({ editor }) => {
  // The first welcome page of a window shows the editor's own walkthrough, whichever was asked for.
  await editor.command('workbench.action.openWalkthrough');
  await editor.page.locator('.gettingStartedContainer').waitFor();
  await editor.command('workbench.action.closeActiveEditor');
  await editor.command('workbench.action.openWalkthrough', 'faultline.faultline#start');
  const widths = () =>
    editor
      .webview()
      .locator('img')
      .evaluateAll((all) => all.map(({ naturalWidth }) => naturalWidth > 0));
  // The editor shows the page that it renders last, which could be that of the step before the click.
  await editor.webview().locator('h2, img[alt="The risk map of a project"]').first().waitFor();
  await editor.page.getByText('Know what to read first').click();
  await editor.webview().getByText('Risk density is logic per line').waitFor();
  await expect.poll(widths).toEqual([true, true, true, true]);
  await editor.page.getByText('See the project at a glance').click();
  await expect.poll(widths).toEqual([true]);
  await editor.page.locator('.getting-started-step').getByRole('button', { name: 'Show Risk Map' }).click();
  const tabs = () =>
    editor.run((vscode) => vscode.window.tabGroups.all.flatMap(({ tabs }) => tabs.map((t) => t.label)));
  await expect.poll(tabs).toContain('Risk Map');
});
