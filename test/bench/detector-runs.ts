// The detectors and their peers, each giving its reports in one form.
import { spawnSync } from 'node:child_process';
import fs from 'node:fs';
import path from 'node:path';
import ts from 'typescript';
import { findingsOf } from '../../engine/features/findings/settle/findings';
import { filesToRank } from '../../engine/features/ranking/ranking';
import { Workspace } from '../../engine/store/workspace';
import type { Reported } from './bug-cases';
import { peer } from './packages';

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

export function oxlint(file: string): Reported[] {
  const program = path.join(peer('oxlint@1.99.0'), '.bin', 'oxlint');
  const rules = ['-W', 'correctness', '-W', 'suspicious', '--promise-plugin'];
  // On its own in an empty folder, so that no configuration of the project applies.
  const cwd = fs.mkdtempSync(path.join(path.dirname(program), '..', '..', 'case-'));
  fs.copyFileSync(file, path.join(cwd, path.basename(file)));
  const { stdout } = spawnSync(program, [...rules, '--format=json', path.basename(file)], {
    cwd,
    encoding: 'utf8',
    maxBuffer: 1 << 28,
  });
  fs.rmSync(cwd, { recursive: true });
  return JSON.parse(stdout).diagnostics.map(({ code, message, labels }) => ({
    line: labels[0]?.span.line ?? 0,
    rule: code,
    message,
  }));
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

export function tsc(file: string): Reported[] {
  const host = ts.createCompilerHost(OPTIONS);
  const { getSourceFile } = host;
  host.getSourceFile = (name, ...rest) => {
    if (!/[\\/]lib\.[\w.]*d\.ts$/.test(name)) return getSourceFile(name, ...rest);
    if (!parsed.has(name)) parsed.set(name, getSourceFile(name, ...rest));
    return parsed.get(name);
  };
  const program = ts.createProgram([file], OPTIONS, host);
  const tree = program.getSourceFile(file);
  return program
    .getSemanticDiagnostics(tree)
    .filter(({ code }) => !NOT_INSTALLED.has(code))
    .map(({ code, start, messageText }) => ({
      line: tree.getLineAndCharacterOfPosition(start).line + 1,
      rule: `TS${code}`,
      message: ts.flattenDiagnosticMessageText(messageText, ' ').replace(/-[0-9a-f]{10}\//g, '/'),
    }));
}
