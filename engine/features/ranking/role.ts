import path from 'node:path';
import type { Snapshot } from '../../store/snapshot';
import { manifestIn } from './groups';

/** These hold only at the top of a package. Deeper down, `scripts` and `app.config.ts` are the product's. */
const TOOLING_FOLDER = /^(?:_?scripts?|tooling|build-(?:tools|scripts)|bench(?:marks?)?|perf|docs?|documentation)\//i;
const CONFIG_FILE =
  /^(?:[^/]+[.-](?:config|conf|workspace)(?:\.[\w-]+)?|(?:webpack|rollup|esbuild)(?:\.[\w-]+)?|(?:gulp|grunt|make|jake|danger|plop)file(?:\.babel)?)\.\w+$/i;

/** A package's own `tools` are as often a feature. */
const TOP_TOOLING_FOLDER = /^(?:tools|website)\//i;

const DOCS_GENERATOR =
  /^(?:@docusaurus\/core|@astrojs\/starlight|@?(?:vitepress|vuepress|nextra|fumadocs|rspress|docz|mintlify)\b.*)$/;

const knownSites = (): Map<string, boolean> => new Map();

function isDocsSite(snapshot: Snapshot, folder: string): boolean {
  const known = snapshot.derived.get(knownSites);
  if (!known.has(folder)) {
    const { dependencies, devDependencies } = manifestIn(snapshot, folder) ?? {};
    const names = [dependencies, devDependencies].flatMap((list) => Object.keys(list ?? {}));
    // A product may build its own docs, so the generator counts only where there is nothing else to publish.
    const isProduct = ['main', 'exports', 'bin'].some((key) => manifestIn(snapshot, folder)?.[key] !== undefined);
    const isNamedSo = /^(?:docs?|documentation)$/i.test(path.posix.basename(folder));
    known.set(folder, isNamedSo || (!isProduct && names.some((name) => DOCS_GENERATOR.test(name))));
  }
  return known.get(folder) === true;
}

/** `tooling` for scripts, configs, benchmarks and docs sites: code that serves the developers and is not shipped. */
export function roleOf(snapshot: Snapshot, file: string): 'tooling' | undefined {
  const isTooling = (inPackage: string): boolean => TOOLING_FOLDER.test(inPackage) || CONFIG_FILE.test(inPackage);
  for (let folder = path.posix.dirname(file); folder !== '.'; folder = path.posix.dirname(folder)) {
    if (!snapshot.listing.configs.has(`${folder}/package.json`)) continue;
    if (isTooling(file.slice(folder.length + 1)) || isDocsSite(snapshot, folder)) return 'tooling';
  }
  return isTooling(file) || TOP_TOOLING_FOLDER.test(file) ? 'tooling' : undefined;
}
