import { append } from '../../../base/multimap';
import { wiringNamed } from '../../libraries/api';
import { METHODS, type Wiring } from '../../libraries/wiring';
import type { Definition } from '../model';
import type { Packaging } from './joins';
import { HOLE, literalsOf, symbolFor, type Argument, type Call, type FileSites } from './read-sites';
import { joinPaths, type Route } from './route-table';

/** Routes that calls and decorators declare, under the prefixes that their routers are mounted at. */

const MAX_PREFIXES = 8;
const MAX_MOUNT_DEPTH = 12;

/** By the library files. On a receiver that they do not know, by the method's name. */
function routingOf({ api, callee, name, path, decorates }: Call): Wiring['routing'][] {
  if (api?.described) return [api.behaviour.routing];
  const isOpen = callee === 'unknown' || (api?.parent?.isInstance ?? false);
  return isOpen && path.length > 1 && !decorates ? wiringNamed(name).map(({ routing }) => routing) : [];
}

const textsOf = (argument: Argument | undefined): string[] => argument?.texts.map(({ text }) => text) ?? [];

function pathsOf({ args: [first], chained }: Call): string[] {
  return textsOf(chained ?? first?.options?.url ?? first?.options?.path ?? first);
}

function handlersOf({ args, chained }: Call): Argument[] {
  return args.flatMap((argument, index) =>
    argument.options ? (argument.options.handler ?? []) : index > 0 || chained ? argument : [],
  );
}

/** The symbol of the route that a call declares: its inline handler, or else a new one. */
export function routeSymbol(call: Call): Definition | undefined {
  const [path] = pathsOf(call);
  const handlers = handlersOf(call);
  if (call.decorates || path === undefined || handlers.length === 0 || !routingOf(call).includes('route'))
    return undefined;
  const functions = handlers.flatMap((each) => each.functions);
  if (!call.api?.described) {
    // `api.post("/a", body)` has the same shape, and sends a request.
    const hasHandler = functions.length > 0 || handlers.some(({ inline }) => inline);
    const isRouter = /app$|router$|server$|fastify/i.test(call.path.at(-2) ?? '');
    if (call.awaited || !/^\0?[/*]/.test(path) || !(hasHandler || isRouter)) return undefined;
  }
  const own = functions.findLast(
    ({ callback, file, line }) => callback && file === call.from.file && line === call.line,
  );
  return own ?? symbolFor(call, path);
}

class Mounts {
  private readonly parents = new Map<string, { key: string; prefix?: string }[]>();
  private readonly own = new Map<string, string>();
  private readonly known = new Map<string, string[]>();

  constructor(files: readonly FileSites[]) {
    for (const { calls, flows } of files) {
      for (const [key, child] of flows) if (key !== child) append(this.parents, child, { key });
      for (const call of calls) if (!call.route) this.add(call);
    }
  }

  private add(call: Call): void {
    const { args, receiver, result } = call;
    const roles = routingOf(call);
    const [first] = args;
    const option = args.flatMap(({ options }) => textsOf(options?.prefix));
    const paths = first?.functions.length === 0 ? textsOf(first).filter((text) => text !== HOLE) : [];
    if (roles.includes('base') && result !== undefined) {
      this.own.set(result, option[0] ?? paths[0] ?? '');
      if (receiver !== undefined && receiver !== result) append(this.parents, result, { key: receiver });
    }
    if (!roles.includes('mount') || receiver === undefined) return;
    const prefixes = option.length > 0 ? option : paths.length > 0 ? paths : [''];
    for (const { key } of args)
      for (const prefix of prefixes)
        if (key !== undefined && key !== receiver) append(this.parents, key, { key: receiver, prefix });
  }

  /** Empty where nothing mounts the router, or anything that it flows into. */
  prefixesOf(key: string, depth = 0): string[] {
    let prefixes = this.known.get(key);
    if (prefixes) return prefixes;
    this.known.set(key, []);
    const above = (depth < MAX_MOUNT_DEPTH ? (this.parents.get(key) ?? []) : []).flatMap(({ key: parent, prefix }) => {
      const outer = this.prefixesOf(parent, depth + 1);
      return prefix === undefined ? outer : orRoot(outer).map((each) => joinPaths(each, prefix));
    });
    const own = this.own.get(key);
    prefixes = own === undefined ? above : orRoot(above).map((each) => joinPaths(each, own));
    this.known.set(key, (prefixes = [...new Set(prefixes)].slice(0, MAX_PREFIXES)));
    return prefixes;
  }
}

const orRoot = (paths: string[]): string[] => (paths.length > 0 ? paths : ['']);

function methodsOf({ api, name, args }: Call): string[] {
  const written = literalsOf(args[0]?.options?.method);
  const own = (api?.described ? api.path.replace(/.*[#.]/, '') : name)
    .replace(/^del$/, 'delete')
    .replace(/^Sse$/, 'get');
  return (written.length > 0 ? written : [own]).map(
    (each) => METHODS.find((method) => method === each.toUpperCase()) ?? 'ANY',
  );
}

export function declaredRoutes(files: readonly FileSites[], packaging: Packaging): Route[] {
  const calls = files.flatMap((file) => file.calls);
  const withRole = (role: Wiring['routing']): Call[] => calls.filter((call) => routingOf(call).includes(role));
  const inProduct = <Item extends { from: Definition }>(items: Item[]): Item[] =>
    items.filter(({ from }) => !packaging.isTest(from.file));
  // A test that mounts a router at a path of its own says nothing of the application.
  const mounts = new Mounts(files.filter(({ calls: [first] }) => !first || !packaging.isTest(first.from.file)));
  const controllers = new Map(withRole('controller').map((call) => [call.decorates, orRoot(pathsOf(call))]));
  const globals = new Map(
    inProduct(withRole('global-prefix')).map((call) => [packaging.homeOf(call.from.file), pathsOf(call)[0] ?? '']),
  );

  return withRole('route').flatMap((call) => {
    const definition = call.route ?? call.decorates;
    if (!definition) return [];
    const { file } = call.from;
    const prefixes = call.decorates
      ? orRoot(controllers.get(definition.owner) ?? []).map((path) =>
          joinPaths(globals.get(packaging.homeOf(file)) ?? '', path),
        )
      : orRoot(mounts.prefixesOf(call.receiver ?? ''));
    // A prefix that is computed, such as a configurable root, is mostly empty.
    const paths = prefixes.flatMap((prefix) =>
      orRoot(pathsOf(call)).map((path) => joinPaths(prefix, path).replace(/^\/\0(?=\/)/, '')),
    );
    return paths.flatMap((path) => methodsOf(call).map((method) => ({ method, path, definition, file })));
  });
}
