import { append } from '../../base/multimap';
import { LIBRARIES } from './index';
import type { Behaviour, Library } from './library';

/** API identity: a package and an access path, with what the package's library file says of that path. */

interface Entry {
  behaviour: Behaviour;
  children: Map<string, Entry>;
}

const INSTANCE = '#';
const ANY_MEMBER = '*';
const UNDESCRIBED: Behaviour = {};

const segmentsOf = (path: string): string[] => path.match(/#|[^.#]+/g) ?? [];
const newEntry = (): Entry => ({ behaviour: UNDESCRIBED, children: new Map() });

function entriesOf({ api }: Library): Entry {
  const root = newEntry();
  for (const [path, behaviour] of Object.entries(api)) {
    let entries = [root];
    for (const segment of segmentsOf(path))
      entries = entries.flatMap(({ children }) =>
        segment.split('|').map((name) => {
          const child = children.get(name) ?? newEntry();
          children.set(name, child);
          return child;
        }),
      );
    for (const entry of entries) entry.behaviour = { ...entry.behaviour, ...behaviour };
  }
  return root;
}

export class Api {
  /** Such as `express:Request#query.q`. The same API has the same id however the code came by it. */
  readonly id: string;
  readonly behaviour: Behaviour;

  constructor(
    /** A library's name, or the specifier of a package that has no library file. */
    readonly library: string,
    readonly path: string,
    private readonly entry?: Entry,
    /** What it is a member or an instance of. */
    readonly parent?: Api,
  ) {
    this.id = `${library}:${path}`;
    this.behaviour = entry?.behaviour ?? UNDESCRIBED;
  }

  /** A library file lists it. */
  get described(): boolean {
    return this.entry !== undefined;
  }

  /** It is described only as any member of its parent, as the fields of a request's body are. */
  get isAnyMember(): boolean {
    return this.described && this.entry === this.parent?.entry?.children.get(ANY_MEMBER);
  }

  get isInstance(): boolean {
    return this.path.endsWith(INSTANCE);
  }

  /** As people write it: `PrismaClient.order.update`, or `lodash.debounce` for a package without a library file. */
  get spelling(): string {
    const isNamed = rootOf(this.library).described && /^[^#]/.test(this.path);
    return [...(isNamed ? [] : [this.library]), ...this.path.split(/[.#]/)].filter(Boolean).join('.');
  }

  member(name: string): Api {
    return this.listed(name) ?? this.listed(name, ANY_MEMBER) ?? this.child(name);
  }

  /** What `new` makes of it, or a value that has it as its written type. */
  instance(): Api {
    return this.isInstance ? this : (this.listed(INSTANCE) ?? this.child(INSTANCE));
  }

  /** Resolves a path that its behaviour names. */
  named(path: string | undefined): Api | undefined {
    return path === undefined ? undefined : apiNamed(path.includes(':') ? path : `${this.library}:${path}`);
  }

  private listed(name: string, key = name): Api | undefined {
    const entry = this.entry?.children.get(key);
    if (entry) return this.named(entry.behaviour.is) ?? this.child(name, entry);
    return name === INSTANCE ? undefined : this.named(this.behaviour.extends)?.listed(name, key);
  }

  private child(name: string, entry?: Entry): Api {
    const separator = name === INSTANCE || this.path === '' || this.isInstance ? '' : '.';
    return new Api(this.library, this.path + separator + name, entry, this);
  }
}

const roots = new Map<string, Api>();
/** Holds only the paths that library files name, so it cannot grow with a project. */
const named = new Map<string, Api>();

function rootOf(name: string): Api {
  const library = roots.has(name) ? undefined : LIBRARIES.find((each) => each.name === name);
  if (library) roots.set(name, new Api(name, '', entriesOf(library)));
  return roots.get(name) ?? new Api(name, '');
}

/** The API with an id. */
export function apiNamed(id: string): Api {
  const known = named.get(id);
  if (known) return known;
  const colon = id.lastIndexOf(':');
  const api = segmentsOf(id.slice(colon + 1)).reduce(
    (parent, segment) => (segment === INSTANCE ? parent.instance() : parent.member(segment)),
    rootOf(id.slice(0, colon)),
  );
  if (api.described) named.set(id, api);
  return api;
}

const MODULES = new Map(
  LIBRARIES.flatMap(({ name, modules = {} }) =>
    Object.entries(modules).map(([specifier, path]) => [specifier, `${name}:${path}`] as const),
  ),
);

/** What importing a package or a Node built-in gives. */
export function moduleApi(specifier: string): Api {
  const bare = specifier.replace(/^(?:node|npm):/, '');
  const id = MODULES.get(bare);
  return id === undefined ? new Api(bare, '') : apiNamed(id);
}

/** What a name that no file declares is. */
export function globalApi(name: string): Api | undefined {
  for (const { name: library, globals } of LIBRARIES) {
    const api = globals === true || globals?.includes(name) ? rootOf(library).member(name) : undefined;
    if (api?.described) return api;
  }
  return undefined;
}

/** What a name is that is imported from a file which is missing or ignored. See `Library.generates`. */
export function generatedApi(name: string): Api | undefined {
  const library = LIBRARIES.find(({ generates }) => generates?.includes(name));
  return library && rootOf(library.name).member(name);
}

let recognisable: Map<string, Api> | undefined;

/** The platform's method that a call on an unknown receiver is taken for. See `Behaviour.recognisedBy`. */
export function recognisedMethod(name: string): Api | undefined {
  recognisable ??= new Map(
    LIBRARIES.flatMap((library) =>
      Object.entries(library.api).flatMap(([path, { recognisedBy }]) => {
        const [owner, methods = ''] = path.split(INSTANCE);
        return recognisedBy
          ? methods.split('|').map((method) => [method, apiNamed(`${library.name}:${owner}#${method}`)] as const)
          : [];
      }),
    ),
  );
  return recognisable.get(name);
}

let wired: Map<string, Behaviour[]> | undefined;

/** What the APIs with this last name do to join an application's pieces. A guide where the receiver is unknown. */
export function wiringNamed(name: string): readonly Behaviour[] {
  if (!wired) {
    wired = new Map();
    for (const [path, behaviour] of LIBRARIES.flatMap(({ api }) => Object.entries(api))) {
      const { routing, http, sends, receives, names, callsByName } = behaviour;
      if (!(routing ?? http ?? sends ?? receives ?? names ?? callsByName)) continue;
      for (const last of segmentsOf(path).at(-1)?.split('|') ?? []) append(wired, last, behaviour);
    }
  }
  return wired.get(name) ?? [];
}

const namesByFact = new Map<keyof Behaviour, ReadonlySet<string>>();

/** The last names of the APIs that have a fact. */
export function namesWith(fact: keyof Behaviour): ReadonlySet<string> {
  let names = namesByFact.get(fact);
  if (!names) {
    const paths = LIBRARIES.flatMap(({ api }) => Object.keys(api).filter((path) => api[path]?.[fact] !== undefined));
    namesByFact.set(fact, (names = new Set(paths.flatMap((path) => segmentsOf(path).at(-1)?.split('|') ?? []))));
  }
  return names;
}

/** Every string, number or array has a member of this name. */
export const isPrimitiveMember = (name: string): boolean =>
  [String, Number, Array].some(({ prototype }) => Object.hasOwn(prototype, name));
