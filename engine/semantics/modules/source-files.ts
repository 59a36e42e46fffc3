import type { ProjectFiles } from './project-files';

const TYPESCRIPT = ['.ts', '.tsx', '.mts', '.cts'];
const JAVASCRIPT = ['.js', '.jsx', '.mjs', '.cjs'];
const LAST = ['.vue', '.svelte', '.astro', '.d.ts'];
const TYPED_ORDER = [...TYPESCRIPT, ...JAVASCRIPT, ...LAST];
export const PLAIN_ORDER = [...JAVASCRIPT, ...TYPESCRIPT, ...LAST];

/** What a compiled name may have been written as. */
const WRITTEN_AS = new Map([
  ['.js', ['.ts', '.tsx', '.js', '.jsx', '.d.ts']],
  ['.jsx', ['.tsx', '.jsx', '.ts']],
  ['.mjs', ['.mts', '.mjs', '.d.mts']],
  ['.cjs', ['.cts', '.cjs', '.d.cts']],
]);

/** The source file that a path means, with or without its extension. A `typed` importer prefers TypeScript. */
export function sourceFile(files: ProjectFiles, target: string, typed: boolean): string | undefined {
  const dot = target.lastIndexOf('.');
  const writtenAs = WRITTEN_AS.get(target.slice(dot));
  if (!(typed && writtenAs) && files.has(target)) return target;
  for (const extension of writtenAs ?? []) {
    if (files.has(target.slice(0, dot) + extension)) return target.slice(0, dot) + extension;
  }
  for (const extension of typed ? TYPED_ORDER : PLAIN_ORDER)
    if (files.has(target + extension)) return target + extension;
  return undefined;
}

export function indexFile(files: ProjectFiles, folder: string, typed: boolean): string | undefined {
  return sourceFile(files, folder ? `${folder}/index` : 'index', typed);
}
