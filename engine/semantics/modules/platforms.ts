import type { ProjectFiles } from './project-files';
import { sourceFile } from './source-files';

/** What Metro tries before a file's extension. */
export const PLATFORM_SUFFIXES = ['', '.ios', '.android', '.native', '.web'];

/** All the files that stand for a found one on some platform, in the order of the suffixes. */
export function platformFiles(files: ProjectFiles, found: string, specifier: string, suffixes: string[]): string[] {
  const stem = found.replace(/\.\w+$/, '');
  const own = suffixes.find((suffix) => suffix && stem.endsWith(suffix)) ?? '';
  if (own && specifier.replace(/\.[cm]?[jt]sx?$/, '').endsWith(own)) return [found];
  const plain = stem.slice(0, stem.length - own.length);
  const twins = suffixes.flatMap((suffix) =>
    suffix === own ? found : (sourceFile(files, plain + suffix, true) ?? []),
  );
  return [...new Set([...twins, found])];
}
