/** The part of a library file that says how an application's pieces are joined. See `library.ts` for paths. */

/** One end of a message that is matched by name. */
export interface Message {
  /** Ends meet only on the same channel. On `emitter`, they must also be called on the same object. */
  channel: string;
  via: 'queue' | 'event' | 'template';
  /**
   * Where the name stands: in the first argument or one of these `keys` of an options object, in the call that made
   * the `receiver`, or in an earlier call of the `chain`. By default, the first argument.
   */
  name?: 'receiver' | 'chain' | { keys: string[] };
  /** What the handler is, if it is a way into the program. */
  entry?: 'job' | 'listener' | 'command';
  /** Of a decorated class: the method that handles the message. */
  method?: string;
}

export interface Wiring {
  /**
   * `route` declares one, with its own name or its `method` option as the method. `mount` puts the routers or plugins
   * that it is given under a path or a `prefix` option, and `base` puts its result under one. `controller` and
   * `global-prefix` do so for a decorated class and for all of them. `procedures` makes a router of remote procedures.
   */
  routing?: 'route' | 'mount' | 'base' | 'controller' | 'global-prefix' | 'procedures';
  /** It sends an HTTP request, or it makes a `client` whose requests start with its base URL. */
  http?: 'request' | 'client';
  /** This value is the application's own base URL. */
  ownOrigin?: true;
  sends?: Message;
  receives?: Message;
  /** Its first argument names what it makes or injects, such as a queue. */
  names?: true;
  /**
   * What a call makes of the project's own value: that `argument`, a `ref` to it, or an `instance` of that class. With
   * `hook`, a function that gives the members of those options. With `sections`, an object that has options under other names,
   * of which `actions` holds action creators in place of the functions.
   */
  gives?: 'argument' | 'ref' | 'instance' | { hook: string[] } | { sections: Record<string, string>; actions?: string };
  /** A function that was wrapped into this is a store. What it returns is the state, and a call may take a selector. */
  store?: true;
  /** Its first argument, or each string in a list, is the name of a function that it reaches in a way that is not followed. */
  callsByName?: true;
}

/** Paths are relative to the package that has the `dependency`. */
export interface FileRoutes {
  dependency: string;
  /** The first group is the URL. A second one is the method. */
  files: RegExp;
  /** `flat` is Remix's: `a.$b.tsx`. By default, `a/[b]/(group)`. */
  style?: 'flat';
  /** By exported name: a method, `ANY`, or `page`. The members of an exported object count as it does. */
  exports: Record<string, string>;
}

export interface AutoImportRule {
  dependency: string;
  /** The first group is the path that gives a component its name. */
  components?: RegExp;
  /** The files whose exports need no import. */
  modules?: RegExp;
}

export interface Conventions {
  fileRoutes?: FileRoutes[];
  autoImports?: AutoImportRule[];
  /** The methods by which a client calls a remote procedure, after its path. */
  procedureCalls?: string[];
}

export const METHODS = ['GET', 'POST', 'PUT', 'PATCH', 'DELETE', 'HEAD', 'OPTIONS'];
export const VERBS = METHODS.join('|').toLowerCase();

/** A file that exports one function for each method. */
export const METHOD_EXPORTS = Object.fromEntries(METHODS.map((method) => [method, method]));
