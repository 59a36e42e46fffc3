// The detectors and their peers, each giving its reports in one form.
import { spawnSync } from 'node:child_process';
import fs from 'node:fs';
import { createRequire } from 'node:module';
import path from 'node:path';
import globals from 'globals';
import ts from 'typescript';
import { findingsOf } from '../../engine/features/findings/settle/findings';
import { filesToRank } from '../../engine/features/ranking/ranking';
import { Workspace } from '../../engine/store/workspace';
import type { Reported } from './bug-cases';
import { BENCH_FOLDER } from './packages';

export const workspace = new Workspace({ roots: [] });

/** The findings of one file, or of all the shipped source of a folder. */
export async function faultline(root: string, only?: string) {
  workspace.setRoots([root]);
  const snapshot = workspace.snapshot(root, { wanted: only ? [path.join(root, only)] : [] });
  const files = only ? [snapshot.files.get(only)] : filesToRank(snapshot, false);
  const results = await findingsOf(snapshot, files);
  const reports = [...results].flatMap(([file, { findings }]) =>
    findings.map((finding) => ({ ...finding, file, rule: finding.detector, message: finding.reason })),
  );
  const lines = files.reduce((sum, file) => sum + (file.summary?.metrics.lines ?? 0), 0);
  return { reports, lines, problems: [...results.values()].flatMap(({ problems }) => problems) };
}

/** Another build of Faultline, by its command line. */
export function peerBuild(cli: string, root: string, file: string): Reported[] {
  const env = { ...process.env, FAULTLINE_CACHE_DIR: path.join(BENCH_FOLDER, 'peer-cache') };
  const args = [cli, 'analyze', file, '--verbose', '--json'];
  const { stdout, stderr } = spawnSync(process.execPath, args, { cwd: root, env, encoding: 'utf8', timeout: 300_000 });
  if (!stdout) throw new Error(`The peer build gave no answer for ${file}: ${stderr}`);
  return JSON.parse(stdout).findings.map((it) => ({ ...it, rule: it.detector, message: it.reason }));
}

const OPTIONS: ts.CompilerOptions = {
  allowJs: true,
  checkJs: true,
  strict: false,
  strictNullChecks: true,
  noEmit: true,
  skipLibCheck: true,
  types: [],
  jsx: ts.JsxEmit.Preserve,
  target: ts.ScriptTarget.ESNext,
  module: ts.ModuleKind.Preserve,
  experimentalDecorators: true,
};

/** Complaints that packages and their types are not installed, which says nothing of the code. */
const NOT_INSTALLED = new Set([2307, 2580, 2581, 2582, 2591, 2592, 2593, 2792, 2875, 2882, 7016]);

const parsed = new Map<string, ts.SourceFile>();

let latest: { file: string; program: ts.Program } | undefined;

/** The file and what it imports, with the aliases of its nearest tsconfig. Undefined for a component. */
function programOf(root: string, file: string): ts.Program | undefined {
  if (!/\.[cm]?[jt]sx?$/.test(file)) return undefined;
  if (latest?.file === file) return latest.program;
  const config = ts.findConfigFile(path.dirname(file), (name) => name.startsWith(root) && fs.existsSync(name));
  const reader = { ...ts.sys, readDirectory: () => [], onUnRecoverableConfigFileDiagnostic: () => {} };
  const { paths, baseUrl, pathsBasePath } =
    (config && ts.getParsedCommandLineOfConfigFile(config, {}, reader)?.options) || {};
  const options = { ...OPTIONS, paths, baseUrl, pathsBasePath };
  const host = ts.createCompilerHost(options);
  const { getSourceFile } = host;
  host.getSourceFile = (name, ...rest) => {
    if (!/[\\/]lib\.[\w.]*d\.ts$/.test(name)) return getSourceFile(name, ...rest);
    if (!parsed.has(name)) parsed.set(name, getSourceFile(name, ...rest));
    return parsed.get(name);
  };
  latest = { file, program: ts.createProgram([file], options, host) };
  return latest.program;
}

export function tsc(root: string, name: string): Reported[] {
  const file = path.join(root, name);
  const program = programOf(root, file);
  const tree = program?.getSourceFile(file);
  if (!tree) return [];
  return [...program.getSyntacticDiagnostics(tree), ...program.getSemanticDiagnostics(tree)]
    .filter(({ code }) => !NOT_INSTALLED.has(code))
    .map(({ code, start, messageText }) => ({
      line: tree.getLineAndCharacterOfPosition(start).line + 1,
      rule: `TS${code}`,
      message: ts.flattenDiagnosticMessageText(messageText, ' ').replace(/-[0-9a-f]{10}\//g, '/'),
    }));
}

/** Without installed packages most values are `any`, of which these rules complain on nearly every line. */
const ABOUT_ANY = /no-unsafe-(?:argument|assignment|call|member-access|return)|no-explicit-any|no-require-imports/;

/** ESLint's recommended rules, and those that typescript-eslint recommends with types. */
export function typescriptEslint(root: string, name: string): Reported[] {
  const file = path.join(root, name);
  const program = programOf(root, file);
  if (!program) return [];
  const require = createRequire(path.resolve('package.json'));
  const [{ Linter }, js, tseslint] = ['eslint', '@eslint/js', 'typescript-eslint'].map((id) => require(id));
  const config = [
    js.configs.recommended,
    ...tseslint.configs.recommendedTypeChecked,
    {
      files: ['**/*.{js,jsx,mjs,cjs,ts,tsx,mts,cts}'],
      languageOptions: {
        globals: { ...globals.node, ...globals.browser },
        parserOptions: { programs: [program], tsconfigRootDir: root },
      },
      linterOptions: { noInlineConfig: true },
    },
  ];
  return new Linter({ cwd: root })
    .verify(fs.readFileSync(file, 'utf8'), config, file)
    .filter(({ ruleId, fatal }) => fatal || (ruleId && !ABOUT_ANY.test(ruleId)))
    .map(({ line, ruleId, message }) => ({ line, rule: ruleId ?? 'syntax', message }));
}
