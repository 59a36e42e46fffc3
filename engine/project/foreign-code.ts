/** Tells the project's own source from code that was installed, copied in or produced by a tool. */

export interface FolderFacts {
  name: string;
  /** The names in it. */
  list(): string[];
  atRoot: boolean;
  /** Its parent has a `package.json`, or is the root. */
  atPackageRoot: boolean;
  tracked(): boolean;
  /** A `!` rule of an ignore file names it, as projects that keep their source under `node_modules` do. */
  kept: boolean;
}

const DEPENDENCIES = /^(?:node_modules|bower_components|jspm_packages|web_modules)$/;
const VENDOR = /^(?:vendor(?:s|ed)?|third[-_]?party)$/i;

/** No compiler writes these, so a folder with one in it holds source whatever it is called. */
const isHandWritten = (name: string): boolean => /(?<!\.d)\.(?:[cm]?ts|tsx)$/.test(name);

export function foreignFolder(folder: FolderFacts): 'dependencies' | 'build' | 'vendor' | 'generated' | undefined {
  const { name, atRoot, atPackageRoot } = folder;
  if (DEPENDENCIES.test(name)) return folder.kept && !atRoot && folder.tracked() ? undefined : 'dependencies';
  if (name === '__generated__') return 'generated';
  if (name === 'dist' || name === 'storybook-static') return 'build';
  if (name === 'coverage') return atPackageRoot && !folder.list().some(isHandWritten) ? 'build' : undefined;
  if (name === 'build' || name === 'out') {
    const isSource = !atPackageRoot || (!atRoot && folder.tracked()) || folder.list().some(isHandWritten);
    return isSource ? undefined : 'build';
  }
  // A shop's `src/modules/vendor` is about vendors, and names its files for them.
  if (VENDOR.test(name)) {
    const isFeature =
      !atPackageRoot &&
      folder.list().some((file) => /^vendors?[.-]?(?!min|bundle|js$)[a-z]|\.(?:[jt]sx|vue|svelte)$/i.test(file));
    return isFeature ? undefined : 'vendor';
  }
  return undefined;
}

/** Whether discovery would have left a deleted file out for its path. `present` has the paths of today's source. */
export function isForeignPath(file: string, present: ReadonlyMap<string, unknown>): boolean {
  return file.split('/').some((name, depth, parts) => {
    const folder = `${parts.slice(0, depth + 1).join('/')}/`;
    const list = (): string[] =>
      [file, ...present.keys()].flatMap((other) =>
        other.startsWith(folder) ? other.slice(folder.length).split('/', 1) : [],
      );
    const facts = { name, list, atRoot: depth === 0, atPackageRoot: false, tracked: () => true, kept: false };
    return name.startsWith('.') || (depth < parts.length - 1 && foreignFolder(facts) !== undefined);
  });
}

export type MachineMade = 'minified' | 'generated';

export function machineMadeName(name: string): MachineMade | undefined {
  if (/[.-]min\.[cm]?js$/.test(name)) return 'minified';
  return /\.(?:generated|gen|pb)\.\w+$|_pb\.\w+$|\.(?:bundle|chunk)\.[cm]?js$/.test(name) ? 'generated' : undefined;
}

const HEADER = /^(?:#!.*|\s|\/\/.*|\/\*[^]*?\*\/|<!--[^]*?-->|["']use strict["'];?)*/;
const GENERATED =
  /@generated\b|\bthis (?:file|code|module|class) (?:is|was|has been) (?:auto(?:matically)?[- ]?)?generated\b|^\W*(?:code generated|auto[- ]?generated|automatically generated|generated (?:by|from|with|code|file))\b/im;
const LONG_LINE = 500;

/** Long lines full of statements. One long string or table in a file written by hand does not count. */
function isMinified(text: string): boolean {
  let dense = 0;
  for (let start = 0; start < text.length;) {
    const next = text.indexOf('\n', start);
    const end = next < 0 ? text.length : next;
    if (end - start > LONG_LINE) {
      const sample = text.slice(start, Math.min(end, start + 20_000));
      const statements = sample.match(/[;{}]\w|\)\{/g)?.length ?? 0;
      if (statements > sample.length / 200 && /function|=>|var |return/.test(sample)) dense += end - start;
    }
    start = end + 1;
  }
  return dense > text.length / 2;
}

/** Only the comments at the top can call a file generated: a generator's source holds the same words in a string. */
export function machineMadeText(text: string): MachineMade | undefined {
  if (isMinified(text)) return 'minified';
  const header = HEADER.exec(text.slice(0, 2000))?.[0] ?? '';
  const compiled = /^\/\/# sourceMappingURL=\S+\s*$/.test(text.slice(text.lastIndexOf('\n', text.length - 3) + 1));
  return compiled || GENERATED.test(header) ? 'generated' : undefined;
}
