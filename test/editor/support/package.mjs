import fs from 'node:fs';
import path from 'node:path';
import { execa } from 'execa';

export const REPOSITORY = path.join(import.meta.dirname, '..', '..', '..');
export const OUTPUT = path.join(REPOSITORY, '.cache', 'editor');
export const PRODUCT_VSIX = path.join(REPOSITORY, 'faultline.vsix');
export const PROBE_VSIX = path.join(OUTPUT, 'probe.vsix');

/** Packages the product as a user would, and the probe that lets a test run code in the extension host. */
export async function packageExtensions() {
  fs.mkdirSync(OUTPUT, { recursive: true });
  const flags = ['--no-dependencies', '--allow-missing-repository', '--skip-license', '-o', PROBE_VSIX];
  await Promise.all([
    execa('npm', ['run', 'package', '--ignore-scripts'], { cwd: REPOSITORY }),
    execa('vsce', ['package', ...flags], { cwd: path.join(import.meta.dirname, 'probe'), preferLocal: true }),
  ]);
}
