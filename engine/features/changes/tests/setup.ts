import path from 'node:path';
import { itemsOf, pathParts, tokensOf, valuesNamed } from '../../../semantics/modules/config-literals';
import type { Lookup } from '../../../semantics/symbols/model';
import type { Snapshot } from '../../../store/snapshot';
import { manifestIn } from '../../ranking';
import { packageOf } from '../packages';

const RUNNER_CONFIG = /(?:^|\/)(?:(?:jest|vitest|vite|playwright)(?:[.-][\w-]+)*\.config\.[^/]+|package\.json)$/;
const SETUP_KEYS = ['setupFiles', 'setupFilesAfterEnv', 'globalSetup', 'globalTeardown'];

/** Hidden files are not listed, so these are looked for beside each manifest. */
const MOCHA_CONFIGS = ['.mocharc.js', '.mocharc.cjs', '.mocharc.json', '.mocharc.jsonc'];

/** A file that a runner loads before every test under a folder. */
export interface Setup {
  file: string;
  folder: string;
}

function pathsIn(snapshot: Snapshot, config: string, keys: readonly string[]): string[] {
  const text = snapshot.readConfig(config).text ?? '';
  const tokens = keys.some((key) => text.includes(key)) ? tokensOf(text) : [];
  const values = keys.flatMap((key) => valuesNamed(tokens, key));
  const items = values.flatMap((value) => (value[0] === '[' ? itemsOf(value) : [value]));
  return items.map((item) => pathParts(item, tokens).join('/')).filter(Boolean);
}

function preloadedBy(snapshot: Snapshot, folder: string): string[] {
  const { scripts, mocha } = (manifestIn(snapshot, folder) ?? {}) as Record<
    string,
    Record<string, unknown> | null | undefined
  >;
  const script = typeof scripts?.test === 'string' ? scripts.test : '';
  return [
    ...[...script.matchAll(/\s(?:-r|--require|--import|--file)[ =]["']?([^\s"']+)/g)].flatMap(([, file]) => file ?? []),
    ...(script.includes('react-scripts') ? ['src/setupTests'] : []),
    ...[mocha?.require, mocha?.file].flat().filter((file) => typeof file === 'string'),
    ...MOCHA_CONFIGS.flatMap((name) => pathsIn(snapshot, path.posix.join(folder, name), ['require', 'file'])),
  ];
}

/** The setup files that the configs of Jest, Vitest, Playwright and Mocha name in literals. No config is run. */
export function setupFiles(snapshot: Snapshot, lookup: Lookup): Setup[] {
  const configs = [...snapshot.files.keys(), ...snapshot.listing.configs.keys()].filter((file) =>
    RUNNER_CONFIG.test(file),
  );
  return configs.flatMap((config) => {
    const own = path.posix.dirname(config);
    const written = [
      ...pathsIn(snapshot, config, SETUP_KEYS),
      ...(config.endsWith('package.json') ? preloadedBy(snapshot, own) : []),
    ];
    // Paths start at the config, or at the package where it is run from there.
    return written.flatMap((name) => {
      const found = [own, packageOf(snapshot, config)].flatMap((folder) => {
        const file = lookup.resolveImport(path.posix.join(folder, 'package.json'), `./${name}`);
        return file === undefined ? [] : { file, folder };
      });
      return found.slice(0, 1);
    });
  });
}
