import type { Query, Read } from '../../../store/memo';
import type { Slot } from '../extract/facts';
import type { Module } from './module';
import type { ProjectView } from './project-view';
import type { Providers } from './star-exports';
import type { Values } from './values';

const sameItems = (a: readonly unknown[], b: readonly unknown[]): boolean =>
  a.length === b.length && a.every((item, i) => item === b[i]);

const MODULE: Query<ProjectView, string, Module | undefined> = { ask: (project, path) => project.module(path) };

const EXTENDERS: Query<ProjectView, string, readonly Module[]> = {
  ask: (project, name) => project.extenders(name),
  same: sameItems,
};

const GLOBAL_EXTENDERS: Query<ProjectView, string, readonly Module[]> = {
  ask: (project, name) => project.globalExtenders(name),
  same: sameItems,
};

const PASSERS: Query<ProjectView, [Module, readonly (string | Slot)[]], readonly Module[]> = {
  ask: (project, question) => project.passers(...question),
  same: sameItems,
};

const PROVIDERS: Query<ProjectView, [Module, string], Providers> = {
  ask: (project, question) => project.providers(...question),
  same: (a, b) => a.foreign === b.foreign && sameItems(a.modules, b.modules),
};

const PASSED: Query<ProjectView, [Module, Slot, number], readonly Values[]> = {
  ask: (project, question) => project.passed(...question),
};

/** The project for work about `subject`, with each answer recorded for a `TrackedMemo`. */
export function trackedView(read: Read<ProjectView>, subject: Module): ProjectView {
  read(MODULE, subject.path);
  return {
    module: (path) => read(MODULE, path),
    extenders: (name) => read(EXTENDERS, name),
    globalExtenders: (name) => read(GLOBAL_EXTENDERS, name),
    passers: (module, keys) => read(PASSERS, [module, keys]),
    providers: (module, name) => read(PROVIDERS, [module, name]),
    passed: (module, slot, hops) => read(PASSED, [module, slot, hops]),
  };
}
