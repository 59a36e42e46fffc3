/** How a file's text is to be parsed. JSX is allowed in all JavaScript; `dts` holds declarations only. */
export type Dialect = 'js' | 'ts' | 'tsx' | 'dts' | 'vue' | 'svelte';

const DIALECTS = new Map<string, Dialect>([
  ['.js', 'js'],
  ['.jsx', 'js'],
  ['.mjs', 'js'],
  ['.cjs', 'js'],
  ['.ts', 'ts'],
  ['.tsx', 'tsx'],
  ['.mts', 'ts'],
  ['.cts', 'ts'],
  ['.vue', 'vue'],
  ['.svelte', 'svelte'],
]);

export const SOURCE_EXTENSIONS: readonly string[] = [...DIALECTS.keys()];

/** Undefined for a file that is not source. */
export function dialectOf(file: string): Dialect | undefined {
  const dialect = DIALECTS.get(file.slice(file.lastIndexOf('.')).toLowerCase());
  return dialect === 'ts' && /\.d\.[cm]?ts$/i.test(file) ? 'dts' : dialect;
}
