import { append } from '../../base/multimap';
import { entriesOf, itemsOf, pathParts, stringOf, tokensOf, valuesNamed, type Tokens } from './config-literals';
import { bestPattern, withStar } from './patterns';
import { folderOf, type ProjectFiles } from './project-files';

const CONFIG =
  /(?:^|\/)(?:(?:vite|vitest|electron\.vite|svelte|nuxt|astro|next|vue|craco|rollup|rspack|rsbuild|babel|jest)(?:\.[\w-]+)?\.config(?:\.[\w-]+)?\.(?:[cm]?[jt]s|json)|webpack(?:\.[\w-]+)*\.[cm]?[jt]s|deno\.jsonc?|package\.json)$/;

/** By a name or a pattern with one `*`, the paths that it stands for. */
type Table = Map<string, string[]>;

/** A regular expression as a pattern, if it is no more than a prefix and at most one group. The project's own are never run. */
function patternOf(expression: string): string | undefined {
  const pattern = expression.replace(/^\^|\$$/g, '').replace(/\(\.[*+]\??\)/, '*');
  return /(?<!\\)[()[\]|+?]/.test(pattern) ? undefined : pattern.replace(/\\(.)/g, '$1');
}

/** The aliases that are written as literals in the configs of bundlers, Jest and Deno. */
export class BundlerAliases {
  private configs?: Map<string, string[]>;
  private readonly tables = new Map<string, Table>();

  constructor(private readonly files: ProjectFiles) {}

  /** The paths that a specifier may stand for in a folder, by the nearest config first. */
  targets(specifier: string, from: string): string[] {
    return this.files.upFrom(from).flatMap((folder) => {
      const table = this.tableOf(folder);
      const match = bestPattern([...table.keys()], specifier);
      return match ? (table.get(match.key) ?? []).map((target) => this.files.join(withStar(target, match.star))) : [];
    });
  }

  private tableOf(folder: string): Table {
    const { files } = this;
    if (!this.configs) {
      this.configs = new Map();
      for (const file of [...files.host.files.keys(), ...files.host.listing.configs.keys()])
        if (CONFIG.test(file)) append(this.configs, folderOf(file), file);
    }
    let table = this.tables.get(folder);
    if (!table) {
      this.tables.set(folder, (table = new Map<string, string[]>()));
      for (const file of this.configs.get(folder) ?? []) this.read(file, table);
    }
    return table;
  }

  private read(file: string, table: Table): void {
    const text = this.files.read(file).text ?? '';
    const isDeno = /deno\.jsonc?$/.test(file);
    const tokens = isDeno || /alias|moduleNameMapper/.test(text) ? tokensOf(text) : [];
    const pathOf = (value: Tokens): string | undefined => {
      const parts = pathParts(value, tokens);
      return parts.length > 0 ? this.files.join(folderOf(file), '.', ...parts).replace(/\$1/, '*') : undefined;
    };
    const add = (name: string | undefined, value: Tokens | undefined): void => {
      const target = value && pathOf(value);
      if (!name || target === undefined) return;
      if (name.includes('*')) return append(table, name, target);
      // As in webpack, a final `$` asks for the name alone.
      append(table, name.replace(/(?<=.)[/$]$/, ''), target);
      if (!name.endsWith('$')) append(table, `${name.replace(/\/$/, '')}/*`, this.files.join(target, '*'));
    };
    const literals = (name: string): Tokens[] =>
      valuesNamed(tokens, name).flatMap((value) =>
        value.length === 1 ? valuesNamed(tokens, value[0] ?? '') : [value],
      );

    for (const literal of literals(isDeno ? 'imports' : 'alias')) {
      if (literal[0] === '{') for (const [name, value] of entriesOf(literal)) add(name, value);
      for (const entry of literal[0] === '[' ? itemsOf(literal).map(entriesOf) : []) {
        const [find = ''] = entry.get('find') ?? [];
        add(stringOf(find) ?? patternOf(find.slice(1, -1)), entry.get('replacement'));
      }
    }
    for (const literal of literals('moduleNameMapper')) {
      for (const [expression, value] of entriesOf(literal)) {
        const pattern = patternOf(expression);
        for (const each of value[0] === '[' ? itemsOf(value) : [value])
          add(pattern?.includes('*') ? pattern : pattern && `${pattern}$`, each);
      }
    }
  }
}
