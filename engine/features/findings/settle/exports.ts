import path from 'node:path';
import { firstFew } from '../../../base/plural';
import type { ModuleExports } from '../../../semantics/symbols/model';
import type { Condition } from '../claims';
import { LEAD_LIMIT, type Ruling } from '../rulings';

const MAX_NAMES = 8;

/** Holds if all the exports of `target` can be listed, and lack the name that `file` takes. */
export function ruleOnExport(
  { name, specifier, via }: Extract<Condition, { kind: 'not-exported' }>,
  file: string,
  target: string,
  exported: ModuleExports | undefined,
): Ruling | undefined {
  if (!exported?.complete || exported.names.has(name) || exported.names.size === 0) return undefined;
  // A component's compiler adds exports, a declaration file may lag behind its code, and CommonJS is its own default.
  if (/\.(?:vue|svelte|astro|d\.[cm]?ts)$/.test(target) || (exported.commonjs && name === 'default')) return undefined;
  // A hand-written `.mjs` entry imports what the compiler will make of the source, which may be CommonJS.
  if (name === 'default' && file.endsWith('.mjs') && target.endsWith('.ts')) return undefined;
  // A compiler may make the default export the whole of what `require` gives.
  if (via === 'require' && !exported.commonjs && exported.names.has('default')) return undefined;
  const names = [...exported.names.keys()].sort();
  // A package with an entry for each module system may be loaded through the other one.
  const isOneEntry = !specifier.startsWith('.') && /\.[cm]js$/.test(target);
  // A path into a build folder is taken for its source, which the folder need not have been built from.
  const written = path.posix.join(path.posix.dirname(file), specifier).replace(/(?:^|\/)\.?$|\.\w+$/, '');
  const isGuessed = specifier.startsWith('.') && !target.startsWith(written);
  return {
    limit: isOneEntry || isGuessed ? LEAD_LIMIT : 1,
    evidence: [{ file: target, line: 1, note: `it exports ${firstFew(names, MAX_NAMES)}` }],
    cause: `${target} does not export \`${name}\``,
  };
}
