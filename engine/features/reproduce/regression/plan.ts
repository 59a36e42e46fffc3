import path from 'node:path';
import { InputError } from '../../../base/errors';
import { ancestors } from '../../../base/paths';
import { isJson } from '../../../semantics/modules/project-files';
import type { Snapshot } from '../../../store/snapshot';
import { manifestIn } from '../../ranking';

const RUNNERS = ['vitest', 'jest', 'mocha'] as const;

export type Runner = (typeof RUNNERS)[number] | 'node:test';

/** How a project writes its tests, and where a new one goes. */
export interface TestPlan {
  runner: Runner;
  /** It imports, where a CommonJS test would require. */
  isModule: boolean;
  /** Relative to the project. No file stands there. */
  file: string;
}

export interface TestRequest extends TestPlan {
  script: string;
  /** The file under review, from which the script names modules. */
  source: string;
  title: string;
}

export interface WrittenTest {
  text: string;
  /** What could not be carried over. Each also stands at the top of the test. */
  todo: string[];
}

const { posix } = path;
const TEST_NAME = /[.-](?:test|spec)(?=\.[cm]?[jt]sx?$)/;

function manifestsAround(snapshot: Snapshot, file: string): { folder: string; manifest: Record<string, unknown> }[] {
  const folders = ancestors(posix.dirname(file));
  return folders.flatMap((folder) => {
    const manifest = manifestIn(snapshot, folder);
    return isJson(manifest) ? { folder, manifest } : [];
  });
}

function runnerOf({ scripts, dependencies, devDependencies }: Record<string, unknown>): Runner | undefined {
  const command = isJson(scripts) && typeof scripts.test === 'string' ? scripts.test : '';
  const declared = [dependencies, devDependencies].filter(isJson).flatMap(Object.keys);
  if (/\breact-scripts test\b/.test(command)) return 'jest';
  if (/ --test\b/.test(command)) return 'node:test';
  return RUNNERS.find((name) => command.split(/\W+/).includes(name)) ?? RUNNERS.find((name) => declared.includes(name));
}

/** How many folders two paths begin with. */
function sharedDepth(a: string, b: string): number {
  const [left, right] = [a, b].map((file) => file.split('/').slice(0, -1)) as [string[], string[]];
  const differs = left.findIndex((name, i) => name !== right[i]);
  return differs < 0 ? left.length : differs;
}

/** Follows the package's nearest test: its suffix, its language, and whether it stands beside its source or apart. */
export function planTest(snapshot: Snapshot, source: string): TestPlan {
  const manifests = manifestsAround(snapshot, source);
  const home = manifests[0]?.folder ?? '.';
  const runner = manifests.map(({ manifest }) => runnerOf(manifest)).find(Boolean) ?? 'node:test';
  const stem = posix.basename(source).replace(/\.[^.]+$/, '');
  const closeness = (file: string): number =>
    2 * sharedDepth(file, source) + Number(posix.basename(file).startsWith(`${stem}.`));
  const [nearest] = [...snapshot.files.keys()]
    .filter(
      (file) =>
        TEST_NAME.test(file) && !/e2e|cypress|playwright/.test(file) && (home === '.' || file.startsWith(`${home}/`)),
    )
    .sort((a, b) => closeness(b) - closeness(a));
  const standsApart = nearest !== undefined && /(?:^|\/)(?:tests?|__tests__|specs?)\//.test(nearest);
  const folder = posix.dirname(standsApart ? nearest : source);
  const written = posix.extname(nearest ?? source).replace(/x$/, '');
  const extension = /^\.[cm]?[jt]s$/.test(written) ? written : '.js';
  const suffix = (TEST_NAME.exec(nearest ?? '')?.[0] ?? '.test') + extension;
  const names = [stem, `${stem}.regression`, ...Array.from({ length: 98 }, (_, i) => `${stem}.regression-${i + 2}`)];
  const isFree = (file: string): boolean =>
    !snapshot.files.has(file) && snapshot.readConfig(file).problem === 'does not exist';
  const file = names.map((name) => posix.join(folder, name + suffix)).find(isFree);
  if (file === undefined) throw new InputError(`${folder} has no free name for a test of ${stem}.`);
  const isModule = /^\.m|^\.ts$/.test(extension) || (extension === '.js' && manifests[0]?.manifest.type === 'module');
  return { runner, isModule: runner === 'vitest' || (isModule && runner !== 'jest'), file };
}
