import type { Conventions, Wiring } from './wiring';

/**
 * The format of a library file. It maps access paths to what the API there does.
 *
 * In a path, `.` is a member, `#` an instance or a value of a type, `*` any member that is not listed, and `a|b` either
 * name. The empty path is the module itself. So `Router#get|post` is two methods of a router. A path that is a value,
 * as in `returns`, is of the same library unless it starts with another's name: `language:String#`.
 */

export interface Callback {
  /** `now`: only before the call returns. `later`: never before. Left out, it may be either. */
  runs?: 'now' | 'later';
  /** The paths of what it is given. An empty one is unknown. */
  receives?: string[];
  /** Replaces `receives` for a function with that many parameters. */
  receivesByArity?: Record<number, string[]>;
  /** What becomes of its result: `awaited`, `tested` for truth, `compared` with zero, `collected`, or `ignored`. */
  result?: 'awaited' | 'tested' | 'compared' | 'collected' | 'ignored' | 'cleanup';
  /** Its first argument is an error, and with one the others are missing. */
  errorFirst?: true;
  /** It is called with no `this`. */
  detached?: true;
  /** Its result is ignored only before this major version of the package, and without any of the `or` packages. */
  awaitedFrom?: { package: string; major: number; or: string[] };
}

export interface Behaviour extends Wiring {
  /** This path is another name for that one. */
  is?: string;
  /** Members that are not listed here are that path's. */
  extends?: string;
  /**
   * A method with this name and such a first argument is taken to be this one where nothing is known of its receiver.
   * Only for methods of the platform that other objects imitate.
   */
  recognisedBy?: 'function' | 'regexp' | 'string' | 'number' | 'this' | 'anything';

  /** What a call gives, once awaited. */
  returns?: string;
  promise?: true;
  /** The promise is also this builder, whose methods refine it. */
  chains?: string;
  /** Nothing happens until the promise is awaited. */
  lazy?: true;
  /** It changes the builder that it is called on, so its result need not be used. */
  refines?: true;
  /** The property, or the call's result once awaited, can be missing. `when` ends the sentence "It is null when". */
  nullable?: 'null' | 'undefined';
  when?: string;
  /** With this option it throws where it would have given nothing. */
  throwsWith?: string;
  /** Being missing is an everyday outcome, and up to nobody who sends a request. */
  often?: true;
  /** The array that it gives always has a first item. */
  nonEmpty?: true;
  /** The value, or the call's result once awaited, is whatever some JSON text held. */
  json?: true;
  /** Its promise is always fulfilled. */
  neverRejects?: true;
  /** It is false for a first argument that is missing, or with `truthy` for any that is falsy and no other. */
  narrows?: 'truthy' | 'present';
  /** A compiler makes a function of its argument, which runs when the result is first read. */
  defers?: true;
  /** It gives back the function that it is given. */
  wraps?: true;
  /** Its first argument is the first value of some `state`, which is the first item that it gives, or of a `ref`. */
  keeps?: 'state' | 'ref';
  /** It gives -1 when nothing is found. */
  index?: true;
  /** It throws, or its promise rejects, in ordinary use. Ends the sentence "It fails when". */
  fails?: string;
  neverReturns?: true;
  /** It ends the process. */
  exits?: true;
  /** It leaves by throwing a value that the framework must receive. */
  throwsSignal?: true;
  /** It throws its argument again if that is such a value. */
  rethrowsSignal?: true;
  /** It throws unless its first argument is so. */
  asserts?: 'truthy' | 'defined';
  /** The arguments for which it throws if they are null or undefined. */
  dereferences?: number[];
  /** It turns its first argument into text or a number, whatever that is. */
  converts?: 'text' | 'number';
  /** It reads the members of its first argument. */
  inspects?: true;
  /** It only writes a message. */
  logs?: true;
  /** It hands each result of its callback to the next call, and throws on an empty list that has no initial value. */
  folds?: true;
  /** It changes nothing, so only its result matters. */
  pure?: true;
  /** How it changes the collection that it is called on. */
  mutates?: 'removes' | 'adds' | 'reorders';
  /** What it does with a function that it is given. */
  callback?: Callback;
  /** It is the type of such a function. */
  signature?: Callback;

  /** A client or a user chooses this value. */
  input?: true;
  /** An earlier run, perhaps of another version, stored this value. */
  stored?: true;
  /** It parses its first argument, and throws if that is malformed. */
  parses?: true;
  /** It `sends` a whole response or changes its head, both of which throw once it has been sent, or it only `ends` it. */
  response?: 'sends' | 'heads' | 'ends';
  /** It uses up the body of a request or a response, which can be read once. */
  readsBody?: true;
  /** It must be called in the same order in every render. With `state`, its result changes between renders. */
  hook?: true | 'state';
  /** A subclass's method of this name runs when the component is shown. */
  mounts?: true;
  /** The path of the function or method that undoes it. */
  releasedBy?: string;
  /** It undoes a subscription. Given a listener, it removes that very function. */
  releases?: true;
  /** An `error` event that has no listener ends the process. Ends the sentence "It emits one when". */
  emitsError?: string;
}

export interface Library extends Conventions {
  /** The start of its APIs' ids. */
  name: string;
  /** The specifiers that import it, each with the path that it gives. */
  modules?: Record<string, string>;
  /** Its top-level names that need no import, or `true` for all of them. */
  globals?: true | string[];
  /** The exports of code that it generates into a project. They are its own where an import names a file that is not listed. */
  generates?: string[];
  api: Record<string, Behaviour>;
  /** By dependency, the names that its compiler or runner declares for every file. */
  provides?: Record<string, string[]>;
}

export const defineLibrary = (library: Library): Library => library;

export const STRING = 'language:String#';
export const ARRAY = 'language:Array#';
