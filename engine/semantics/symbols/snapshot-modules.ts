import { isDeepStrictEqual } from 'node:util';
import { TrackedMemo, type Query } from '../../store/memo';
import type { Snapshot } from '../../store/snapshot';
import { RESOLUTION, resolverOf } from '../modules/snapshot-files';
import { Module, resolveTerms, surroundingsOf } from './calls/module';
import type { SymbolFacts } from './extract/facts';

const SYMBOLS: Query<Snapshot, string, SymbolFacts | undefined> = {
  ask: (snapshot, path) => snapshot.files.get(path)?.facts('symbols'),
};

const sameModule = (a: Module, b: Module): boolean =>
  a.facts === b.facts && isDeepStrictEqual([a.targets, a.surroundings], [b.targets, b.surroundings]);

export const moduleMemo = (): TrackedMemo<Snapshot, string, Module> => new TrackedMemo(sameModule);

/** The call graph and the lookup share these, and so their definitions. Undefined for a file without loaded symbols. */
export function moduleIn(snapshot: Snapshot, path: string): Module | undefined {
  const file = snapshot.files.get(path);
  const facts = file?.facts('symbols');
  if (!file || !facts) return undefined;
  return snapshot.project.memo.get(moduleMemo).get(snapshot, path, (read) => {
    read(SYMBOLS, path);
    read(RESOLUTION, undefined);
    const info = { path, test: file.test, partial: file.summary?.error !== undefined };
    const resolver = resolverOf(snapshot);
    return new Module(info, facts, resolveTerms(path, facts, resolver), surroundingsOf(path, facts, resolver));
  });
}
