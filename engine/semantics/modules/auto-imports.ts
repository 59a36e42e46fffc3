import { append } from '../../base/multimap';
import { pascalCase } from '../../syntax/templates/statements';
import { LIBRARIES } from '../libraries';
import type { Packages } from './packages';
import { folderOf, type ProjectFiles } from './project-files';

/** What the files of one package may use without importing it. */
export interface AutoImports {
  /** Each name with the files that are that component. */
  components: Map<string, string[]>;
  /** The files whose exports are global. */
  modules: string[];
  /** What a generated declaration file lists, with specifiers that are relative to it. */
  declared: Map<string, { from: string; specifier: string; name: string }>;
}

const DECLARATIONS = /(?:^|\/)(?:components|auto-imports?)\.d\.ts$/;
const DECLARED = /([\w$]+)['"]?: typeof import\(['"]([^'"]+)['"]\)(?:\[['"]|\.)([\w$]+)/g;

/** Nuxt names `base/form/BaseFormInput.vue` and `base/form/Input.vue` alike: the folders, as far as the file does not repeat them. */
function prefixedName(path: string): string {
  const parts = path
    .split('/')
    .filter((part) => !/^(?:index|global|\(.*\))$/.test(part))
    .map(pascalCase);
  const own = parts.pop() ?? '';
  const repeated = parts.findIndex((_, index) =>
    new RegExp(`^${parts.slice(index).join('').replace(/\W/g, '')}(?![a-z])`).test(own),
  );
  return parts.slice(0, repeated < 0 ? undefined : repeated).join('') + own;
}

export function autoImportsIn(files: ProjectFiles, packages: Packages, home: string): AutoImports {
  const found: AutoImports = { components: new Map(), modules: [], declared: new Map() };
  const rules = LIBRARIES.flatMap(({ autoImports = [] }) => autoImports).filter(({ dependency }) =>
    packages.declared(dependency, home),
  );
  const byOwnName = new Map<string, string[]>();
  for (const file of files.host.files.keys()) {
    if (home && !file.startsWith(`${home}/`)) continue;
    const inner = file.slice(home ? home.length + 1 : 0);
    const component = rules.map(({ components }) => components?.exec(inner)?.[1]).find(Boolean);
    const isModule = rules.some(({ modules }) => modules?.test(inner));
    if (!(component || isModule || DECLARATIONS.test(file)) || packages.homeOf(folderOf(file)) !== home) continue;
    if (isModule) found.modules.push(file);
    if (component) append(found.components, prefixedName(component), file);
    if (component) append(byOwnName, pascalCase(component.replace(/\/index$/, '').replace(/.*\//, '')), file);
    const text = DECLARATIONS.test(file) ? (files.read(file).text ?? '') : '';
    for (const [, local = '', specifier = '', name = ''] of text.matchAll(DECLARED))
      found.declared.set(local, { from: file, specifier, name });
  }
  // A project may switch the prefixes off.
  for (const [name, named] of byOwnName)
    if (named.length === 1 && !found.components.has(name)) found.components.set(name, named);
  return found;
}
