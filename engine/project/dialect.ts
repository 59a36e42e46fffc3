/** Markup with code in it. `angular` is an HTML file that a component names as its template, and no source of its own. */
type MarkupDialect = 'vue' | 'svelte' | 'astro' | 'angular';

/** How a file's text is to be parsed. JSX is allowed in all JavaScript; `dts` holds declarations only. */
export type Dialect = 'js' | 'ts' | 'tsx' | 'dts' | MarkupDialect;

export const isMarkup = (dialect: Dialect | undefined): dialect is MarkupDialect =>
  dialect === 'vue' || dialect === 'svelte' || dialect === 'astro' || dialect === 'angular';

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
  ['.astro', 'astro'],
]);

export const SOURCE_EXTENSIONS: readonly string[] = [...DIALECTS.keys()];

/** Undefined for a file that is not source. */
export function dialectOf(file: string): Dialect | undefined {
  const dialect = DIALECTS.get(file.slice(file.lastIndexOf('.')).toLowerCase());
  return dialect === 'ts' && /\.d\.[cm]?ts$/i.test(file) ? 'dts' : dialect;
}
