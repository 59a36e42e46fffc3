import fs from 'node:fs';
import path from 'node:path';
import { bundledFile } from '../../../engine/base/build';
import { makeProject } from '../../support/project';

/** The built extension as the editor would install it, under a path that a shell must quote. */
export function installExtension() {
  const base = path.join(makeProject(), "it's $ & mine");
  const install = (version: string) => {
    const extensionFolder = path.join(base, 'extensions', `faultline.faultline-${version}`);
    fs.mkdirSync(extensionFolder, { recursive: true });
    fs.symlinkSync(bundledFile('.'), path.join(extensionFolder, 'dist'), 'junction');
    return extensionFolder;
  };
  const { FAULTLINE_CACHE_DIR, FAULTLINE_PROVIDER_PATH } = process.env;
  const installation = {
    storage: path.join(base, 'storage'),
    extensionId: 'faultline.faultline',
    extensionFolder: install('0.9.0'),
    runtime: process.execPath,
    env: { FAULTLINE_CACHE_DIR, FAULTLINE_PROVIDER_PATH },
    platform: process.platform,
  };
  /** Puts another version in the place of the first. */
  const update = (version: string) => {
    fs.rmSync(installation.extensionFolder, { recursive: true, force: true });
    return install(version);
  };
  return { base, installation, update };
}
