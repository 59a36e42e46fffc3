import type { Settings } from './settings';

/** It lies in a folder of examples. A feature of that name is production code, and `test/examples` holds real tests. */
export function isExample(file: string, settings: Settings): boolean {
  const folder = /^(?:[^/]+\/)*?(?:examples?|samples?|demos?)\//i.exec(file)?.[0];
  return (
    folder !== undefined &&
    !/(?:^|\/)(?:__tests?__|tests?|specs?)\//i.test(folder) &&
    settings.isTest(`${folder}index.js`)
  );
}
