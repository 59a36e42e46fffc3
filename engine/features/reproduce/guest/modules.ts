import { builtin, library } from './builtins';
import { branchHooks, type Hooks } from './hooks';
import { host, table, type Members } from './host';
import { standIn, standInPath } from './stand-ins';

interface Module {
  exports: unknown;
  hooks?: Hooks;
}

/** Where the project seems to stand. The real path stays unknown to it. */
export const ROOT = '/project';

const { defineProperty, keys } = Object;
const modules = table<Module>();

export function setStub(id: string, exports: unknown): void {
  modules[id] = { exports };
}

/** Each name becomes a getter of the module's scope, which imports on first use. */
function defer(scope: object, names: object, read: () => Members): void {
  for (const name of keys(names)) {
    const settle = (value: unknown): unknown => (defineProperty(scope, name, { value, writable: true }), value);
    defineProperty(scope, name, { configurable: true, get: () => settle(read()[name]), set: settle });
  }
}

/** Exports with those of `export *` behind them. A module there is evaluated only if it may have the name. */
function withStars(own: Members, stars: () => string[], from: string): Members {
  const exportsOf = (id: string): Members => Object(moduleOf(id, from).exports) as Members;
  const seeking = new Set<string>();
  const find = (key: string | symbol): Members | undefined => {
    if (typeof key === 'symbol' || key === 'default' || key === 'then' || seeking.has(key)) return undefined;
    seeking.add(key);
    try {
      let open: Members | undefined;
      for (const exports of stars()
        .filter((id) => host.mayExport(id, key))
        .map((id) => () => exportsOf(id))) {
        if (standInPath(exports()[key]) === undefined && key in exports()) return exports();
        if (exports()[key] !== undefined) open ??= exports();
      }
      return open;
    } finally {
      seeking.delete(key);
    }
  };
  const found = table<Members>();
  const holder = (key: string | symbol): Members | undefined =>
    key in own ? own : (found[key as string] ??= find(key));
  return new Proxy(own, {
    get: (_own, key) => holder(key)?.[key as string],
    has: (_own, key) => holder(key) !== undefined,
    ownKeys: () => [...new Set([...Reflect.ownKeys(own), ...stars().flatMap((id) => keys(exportsOf(id)))])],
    getOwnPropertyDescriptor: (_own, key) =>
      Reflect.getOwnPropertyDescriptor(own, key) ??
      (find(key) && { configurable: true, enumerable: true, get: () => holder(key)?.[key as string] }),
  });
}

export function requireFrom(id: string): (specifier: string) => unknown {
  const require = (specifier: string): unknown => {
    const target = host.resolve(id, `${specifier}`);
    return target === 'builtin:module' ? { createRequire: () => require } : moduleOf(target, id).exports;
  };
  return Object.assign(require, { resolve: (specifier: string) => specifier, cache: {} });
}

/** `scope` holds names that the module sees before the globals. */
export function evaluate(id: string, from: string, scope: object = table()): Module {
  const filename = `${ROOT}/${id.slice(id.indexOf(':') + 1)}`;
  const dirname = filename.slice(0, filename.lastIndexOf('/'));
  const exports: Members = {};
  const facade = { exports, id: filename, filename };
  const require = requireFrom(id);
  const stars: string[] = [];
  const hooks: Hooks = {
    ...branchHooks,
    require,
    defer: (names, read) => defer(scope, names, read),
    exportAll(specifier) {
      if (stars.push(specifier) > 1) return;
      let ids: string[] = [];
      const resolved = (): string[] =>
        ids.length < stars.length ? (ids = stars.map((each) => host.resolve(id, each))) : ids;
      facade.exports = withStars(exports, resolved, id);
    },
    meta: { url: `file://${filename}`, filename, dirname, env: process.env },
    peek: undefined,
  };
  const module = (modules[id] = {
    hooks,
    get exports() {
      return facade.exports;
    },
  });
  try {
    host.evaluate(id, from, exports, scope, hooks, exports, require, facade, filename, dirname);
  } catch (error) {
    modules[id] = undefined;
    throw error;
  }
  host.watch(id, exports);
  host.watch(id, facade.exports);
  return module;
}

export function moduleOf(id: string, from: string): Module {
  const known = modules[id];
  if (known) return known;
  const name = id.slice(id.indexOf(':') + 1);
  if (id.startsWith('absent:')) return (modules[id] = { exports: standIn(name) });
  if (id.startsWith('builtin:')) return (modules[id] = { exports: builtin(name) });
  return id.startsWith('library:') ? { exports: library(name) } : evaluate(id, from);
}
