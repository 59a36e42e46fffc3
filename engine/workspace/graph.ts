import type { CallGraph, ImportGraph, Lookup } from '../graph/model';
import type { Task } from '../project/task';
import type { Snapshot } from './snapshot';

export function importGraphOf(_snapshot: Snapshot, _task: Task = {}): Promise<ImportGraph> {
  return Promise.reject(new Error('The import graph is not built yet.'));
}

export function callGraphOf(_snapshot: Snapshot, _task: Task = {}): Promise<CallGraph> {
  return Promise.reject(new Error('The call graph is not built yet.'));
}

export function lookupIn(_snapshot: Snapshot, _task: Task = {}): Lookup {
  return {
    resolveImport: () => undefined,
    resolve: (_file, references) => Promise.resolve(references.map(() => [])),
    definitionsIn: () => Promise.resolve([]),
    exportsOf: () => Promise.resolve(undefined),
    usedBy: () => Promise.resolve([]),
    callSites: () => Promise.resolve([]),
  };
}
