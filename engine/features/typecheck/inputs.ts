import fs from 'node:fs';
import path from 'node:path';
import { badArgument } from '../../base/errors';
import { readText } from '../../base/read-text';
import { dialectOf } from '../../project/dialect';
import type { Workspace } from '../../store/workspace';

const COMPONENT_CHECKERS: Record<string, string | undefined> = {
  vue: 'is a Vue component, which the compiler cannot read; use vue-tsc',
  astro: 'is an Astro component, which the compiler cannot read; use astro check',
  svelte: 'is a Svelte component, which the compiler cannot read; use svelte-check',
};

/** Parts the files into those that the compiler can check and the rest. Throws if none of them is readable source. */
export function sortFiles(
  names: string[],
  workspace: Workspace,
): { files: string[]; skipped: { file: string; reason: string }[] } {
  const all = [...new Set(names.map((name) => workspace.resolve(name)))].map((file) => {
    const problem = readText(file).problem ?? (dialectOf(file) ? undefined : 'is not JavaScript or TypeScript source');
    return { file, problem, reason: problem ?? COMPONENT_CHECKERS[dialectOf(file) ?? ''] };
  });
  if (all.every(({ problem }) => problem)) {
    const problems = all.slice(0, 3).map(({ file, problem }) => `${file} ${problem}`);
    throw badArgument('files', `${problems.join('; ')}.`, { give: 'the paths of readable source files' });
  }
  return {
    files: all.filter(({ reason }) => !reason).map(({ file }) => file),
    skipped: all.flatMap(({ file, reason }) => (reason ? [{ file, reason }] : [])),
  };
}

/** The config that a `project` argument names: the file, or as with tsc its folder. */
export function configPath(name: string, workspace: Workspace): string {
  const given = workspace.resolve(name);
  const file =
    ['tsconfig.json', 'jsconfig.json'].map((config) => path.join(given, config)).find(fs.existsSync) ?? given;
  const problem = readText(file).problem ?? (/\.jsonc?$/i.test(file) ? undefined : 'is not a JSON file');
  if (problem)
    throw badArgument('project', `${file} ${problem}.`, { give: 'the path of a tsconfig or jsconfig, or none' });
  return file;
}
