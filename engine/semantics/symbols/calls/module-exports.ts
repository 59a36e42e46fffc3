import { ALL_MEMBERS } from '../extract/facts';
import type { ModuleExports } from '../model';
import type { Evaluator } from './evaluator';
import { assignedIn } from './members';
import type { Module } from './module';
import type { StarExports } from './star-exports';
import { calledBy, definitionsOf, symbolsOf } from './targets';
import { isEntity, isSame, type Entity, type Value, type Values } from './values';

const wholeOf = (module: Module): Entity => ({ is: 'itself', module, slot: module.root });

/** Adds the names of an exported object. False if it may have others. */
function collectNames(run: Evaluator, value: Value, names: Set<string>, seen: Value[]): boolean {
  if (!isEntity(value)) return false;
  if (seen.some((other) => isSame(other, value))) return true;
  seen.push(value);
  const { module, slot } = value;
  for (const name of Object.keys({ ...(value.is === 'instance' ? slot.instance : slot.members), ...slot.types }))
    names.add(name);
  const assigned = Object.keys(module.facts.assigned).filter((name) => assignedIn(run, module, value, name));
  for (const name of assigned) if (name !== ALL_MEMBERS) names.add(name);
  const sources = [
    ...((slot.is === 'module' ? undefined : slot.bases) ?? []),
    ...(slot.value === undefined ? [] : [slot.value]),
  ];
  const inherited = run.bases(value).map((base) => collectNames(run, base, names, seen));
  return (
    (slot.is === 'module' || slot.is === 'object') &&
    (slot.is !== 'module' || !slot.bases || seen.length === 1) &&
    !slot.open &&
    !module.root.open &&
    !module.info.partial &&
    !assigned.includes(ALL_MEMBERS) &&
    inherited.every(Boolean) &&
    sources.every((term) => run.settle(run.evaluate(module, term)).length > 0)
  );
}

function exported(run: Evaluator, module: Module, name: string): Values {
  const values = run.member([wholeOf(module)], name);
  return values.length > 0 ? values : run.member([wholeOf(module)], name, 'type');
}

export function exportsOf(run: Evaluator, module: Module, stars: StarExports, namesOnly = false): ModuleExports {
  const found = new Set(stars.owners.keys());
  const listed = [module, ...stars.dynamic].map((each) =>
    run.ask(() => collectNames(run, wholeOf(each), found, []), false),
  );
  if (module.root.value !== undefined) found.add('default');
  const names: ModuleExports['names'] = new Map();
  for (const name of found) {
    const definition = namesOnly
      ? undefined
      : run.ask(() => {
          const values = exported(run, module, name);
          return definitionsOf(symbolsOf(run, values))[0] ?? calledBy(run, values)[0];
        }, undefined);
    names.set(name, definition);
  }
  const complete = listed.every(Boolean) && !stars.foreign && !stars.unreadable && !/\.d\.[cm]?ts$/.test(module.path);
  return { names, complete, commonjs: module.facts.commonjs === true };
}
