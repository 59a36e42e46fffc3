import { ALL_MEMBERS, EXPORTS, type TermId } from '../extract/facts';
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

/** The lines on which `user` takes a name from `home`, directly or through `export *`. */
export function linesUsingExport(run: Evaluator, user: Module, home: Module, name: string): number[] {
  const holders = run.ask(() => [wholeOf(home), ...run.contents(run.evaluate(home, EXPORTS))], []);
  const isHolder = (value: Value): boolean =>
    holders.some((holder) => isSame(holder, value)) ||
    (value.is === 'itself' &&
      value.slot === value.module.root &&
      value.slot.bases !== undefined &&
      !Object.hasOwn(value.slot.members ?? {}, name) &&
      run.project.providers(value.module, name).modules.includes(home));
  const takes = (id: TermId): boolean => {
    const term = user.term(id);
    if (term[0] === 'require') return name === 'default' && user.targets.get(id)?.file === home.path;
    if (term[0] !== 'member') return false;
    return (
      (term[2] === name && run.ask(() => run.contents(run.evaluate(user, term[1])).some(isHolder), false)) ||
      takes(term[1])
    );
  };
  // Most files never mention the name, and their uses need not be read.
  if (!user.facts.terms.some((term, id) => (term[0] === 'require' || term[2] === name) && takes(id))) return [];
  const lines = user.readUses().flatMap(({ term, line }) => (takes(term) ? line : []));
  return [...new Set(lines)].sort((a, b) => a - b);
}
