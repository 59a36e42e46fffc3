import fs from 'node:fs';
import path from 'node:path';
import { listFiles, PackageManager } from '@vscode/vsce';
import { expect, test } from 'vitest';

const cwd = path.join(import.meta.dirname, '../..');
const read = (file: string) => fs.readFileSync(path.join(cwd, file), 'utf8');

/** The media that the manifest, the walkthrough's pages and the extension's code name. */
function mediaInUse() {
  const { icon, contributes } = JSON.parse(read('package.json'));
  const declared = [icon, ...JSON.stringify(contributes).match(/media\/[\w./-]+/g)];
  const pictures = declared
    .filter((file) => file.endsWith('.md'))
    .flatMap((page) =>
      [...read(page).matchAll(/!\[.*?\]\((.*?)\)/g)].map(([, link]) => path.posix.join(page, '..', link)),
    );
  const levels = [...read('extension/shell/heat.ts').matchAll(/level: '(\w+)'/g)].map(([, level]) => level);
  const marks = levels.flatMap((level) => [`media/heat/${level}-dark.svg`, `media/heat/${level}-light.svg`]);
  return [...new Set([...declared, ...pictures, ...marks, 'media/map-icon.svg'])];
}

test('the package holds the bundles, the media in use, its page and its licence, and nothing else', async () => {
  const shipped = await listFiles({ cwd, packageManager: PackageManager.None, readmePath: 'media/extension-page.md' });
  expect(shipped.filter((file) => !file.startsWith('dist/')).sort()).toEqual(
    [...mediaInUse(), 'LICENSE', 'media/extension-page.md', 'package.json'].sort(),
  );
});

test("the extension's page links to no file, since the editor resolves none there", () => {
  expect(read('media/extension-page.md')).not.toMatch(/\]\((?!https:|#)/);
});
