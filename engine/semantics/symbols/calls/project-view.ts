import type { Slot } from '../extract/facts';
import type { Module } from './module';
import type { Providers } from './star-exports';
import type { Values } from './values';

/** All that evaluation may ask about other files. */
export interface ProjectView {
  /** Undefined for a file without facts. */
  module(path: string): Module | undefined;
  /** Other files that may put a member of this name on an object of `home`. */
  extenders(name: string, home?: Module): readonly Module[];
  /** The files that may put a member of this name on a global. */
  globalExtenders(name: string): readonly Module[];
  /** Other files that may call a function of this module under one of these keys of `Module.passes`. */
  passers(module: Module, keys: readonly (string | Slot)[]): readonly Module[];
  /** By position, the objects that a function's callers pass. Worked out once for all who ask. */
  passed(module: Module, slot: Slot, hops: number): readonly Values[];
  /** The files behind a module's `export *` that may have a name. */
  providers(module: Module, name: string): Providers;
}
