import path from 'node:path';
import type { ImportGraph } from '../../../semantics/modules/model';
import type { Snapshot } from '../../../store/snapshot';
import { manifestIn } from '../../ranking';
import { foldersAround } from '../packages';

const MAX_TESTS = 10;

interface Runner {
  /** Its package, and the other modules that a test of its may import. */
  modules: string[];
  /** How a script calls it. */
  called: RegExp;
  command: string;
  config?: string;
  /** What to add to the project's own `test` script, for a runner whose script can be narrowed to files. */
  throughScript?: string;
  /** It takes regular expressions for paths. */
  patterns?: true;
}

/** Where a package depends on several, the first wins: browser tests import their runner, so are not left to this order. */
const RUNNERS: Runner[] = [
  { modules: ['vitest'], called: /\bvitest\b/, command: 'npx vitest run', config: 'vitest', throughScript: '--run' },
  {
    modules: ['react-scripts'],
    called: /\breact-scripts test\b/,
    command: 'npx react-scripts test --watchAll=false --runTestsByPath',
  },
  {
    modules: ['jest', '@jest/globals'],
    called: /\bjest\b/,
    command: 'npx jest --runTestsByPath',
    config: 'jest',
    throughScript: '--runTestsByPath',
  },
  { modules: ['mocha'], called: /\b_?mocha\b/, command: 'npx mocha' },
  { modules: ['ava'], called: /\bava\b/, command: 'npx ava' },
  { modules: ['tap'], called: /^tap\b/, command: 'npx tap' },
  { modules: ['jasmine'], called: /\bjasmine\b/, command: 'npx jasmine' },
  {
    modules: ['@playwright/test'],
    called: /\bplaywright test\b/,
    command: 'npx playwright test',
    config: 'playwright',
    patterns: true,
  },
  { modules: ['bun:test'], called: /\bbun test\b/, command: 'bun test' },
  { modules: ['node:test'], called: /\b(?:node|tsx)\b.* --test\b/, command: 'node --test' },
];

interface Manifest {
  folder: string;
  script: string;
  dependencies: string[];
}

function manifestsAround(snapshot: Snapshot, file: string): Manifest[] {
  return foldersAround(file).map((folder) => {
    const { scripts, dependencies, devDependencies } = (manifestIn(snapshot, folder) ?? {}) as Record<
      string,
      Record<string, unknown> | null | undefined
    >;
    const script = typeof scripts?.test === 'string' ? scripts.test.trim() : '';
    return { folder, script, dependencies: Object.keys({ ...dependencies, ...devDependencies }) };
  });
}

/** By what the test or its helpers import, else by the nearest `test` script or dependency. */
function runnerOf(
  imports: ImportGraph,
  test: string,
  manifests: Manifest[],
  isTest: (file: string) => boolean,
): Runner | undefined {
  const helpers = imports.importsOf(test).flatMap(({ to }) => (isTest(to) ? to : []));
  const providing = (names: readonly string[]): Runner | undefined =>
    RUNNERS.find(({ modules }) => modules.some((name) => names.includes(name)));
  return [
    ...[test, ...helpers].map((file) => providing(imports.externalOf(file))),
    ...manifests.flatMap(({ script, dependencies }) => [
      RUNNERS.find(({ called }) => called.test(script)),
      providing(dependencies),
    ]),
  ].find(Boolean);
}

function invocation(snapshot: Snapshot, runner: Runner, manifests: Manifest[]): { folder: string; command: string } {
  const { config, called, modules, throughScript } = runner;
  const hasConfig = (folder: string): boolean =>
    ['js', 'cjs', 'mjs', 'ts', 'mts', 'cts'].some((extension) =>
      snapshot.files.has(path.posix.join(folder, `${config}.config.${extension}`)),
    );
  const {
    folder = '.',
    script = '',
    dependencies = [],
  } = manifests.find(
    (it) => called.test(it.script) || hasConfig(it.folder) || modules.some((name) => it.dependencies.includes(name)),
  ) ?? {};
  // The script's variables and config would be lost by calling the runner directly. One that chains or watches cannot be used.
  const isNeeded =
    called.test(script) && /=|--config|\s-c\s|^(?:node|dotenv)\b/.test(script) && !/[;&|]|watch/.test(script);
  if (throughScript && isNeeded) return { folder, command: `npm test -- ${throughScript}` };
  const needsLoader = modules.includes('node:test') && (/\btsx\b/.test(script) || dependencies.includes('tsx'));
  return { folder, command: needsLoader ? 'npx tsx --test' : runner.command };
}

/** A path as one word of a shell, and never an option. Undefined where no quoting is safe. */
export function shellWord(file: string, platform = process.platform): string | undefined {
  const word = /^[-+@]/.test(file) ? `./${file}` : file;
  if (/^[\w./-]+$/.test(word)) return word;
  if (/[\p{Cc}\p{Cf}\p{Zl}\p{Zp}]/u.test(word)) return undefined;
  if (platform !== 'win32') return `'${word.replaceAll("'", "'\\''")}'`;
  // PowerShell hands npx's batch file a word without its quotes, and cmd reads it again.
  return /["$`%!&|<>^\u201c-\u201e]/.test(word) ? undefined : `"${word}"`;
}

/** A command line for the first tests, to be run in the project's folder. Tests whose runner is unknown are left out. */
export function testCommand(snapshot: Snapshot, imports: ImportGraph, tests: readonly string[]): string | undefined {
  const groups = new Map<string, string[]>();
  for (const test of tests.slice(0, MAX_TESTS)) {
    const manifests = manifestsAround(snapshot, test);
    const runner = /\.cy\.\w+$|(?:^|\/)cypress\//.test(test)
      ? undefined
      : runnerOf(imports, test, manifests, (file) => snapshot.settings.isTest(file));
    if (!runner) continue;
    const { folder, command } = invocation(snapshot, runner, manifests);
    const relative = path.posix.relative(folder, test);
    const [where, word] = [
      shellWord(folder),
      shellWord(runner.patterns ? relative.replace(/[$()*+?[\]^{|}]/g, '\\$&') : relative),
    ];
    if (where === undefined || word === undefined) continue;
    const start = folder === '.' ? command : `cd ${where} && ${command}`;
    groups.set(start, [...(groups.get(start) ?? []), word]);
  }
  const commands = [...groups].map(([start, words]) => `${start} ${words.join(' ')}`);
  const isolated = commands.map((command) =>
    commands.length > 1 && command.startsWith('cd ') ? `(${command})` : command,
  );
  // Windows' shells have no subshell to undo a `cd`.
  return (process.platform === 'win32' ? commands[0] : isolated.join(' && ')) || undefined;
}
