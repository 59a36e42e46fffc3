import { ALL_MEMBERS, type Members, type TermId } from '../extract/facts';
import { containerMember } from './containers';
import type { Evaluation, Meaning } from './evaluation';
import { asStore } from './library-values';
import type { Module } from './module';
import {
  bindSelf,
  bound,
  FOREIGN_VALUES,
  gather,
  isEntity,
  isForeign,
  isSame,
  NOTHING,
  type Entity,
  type Value,
  type Values,
} from './values';

/** Finds members. Here `undefined` means that there is no such member, and an empty list that nothing is known of it. */

const listed = (members: Members | undefined, name: string): TermId | undefined =>
  members && Object.hasOwn(members, name) ? members[name] : undefined;

const isProjectValue = (values: Values | undefined): values is Values =>
  values !== undefined && !values.every(isForeign);

/** What one file assigns to a member of a value. */
export function assignedIn(run: Evaluation, module: Module, target: Value, name: string): Values | undefined {
  const terms = run.assignedTerms(module, name, target);
  return terms.length > 0 ? gather(terms, (term) => run.evaluate(module, term)) : undefined;
}

function assignedElsewhere(run: Evaluation, target: Entity, name: string): Values | undefined {
  const extenders = run.project.extenders(name, target.module);
  if (extenders.length === 0) return undefined;
  // A test that replaces a member with a stub does not define it.
  const fitting = extenders.filter(
    (module) => module !== target.module && (target.module.info.test || !module.info.test),
  );
  const found = fitting.flatMap((module) => assignedIn(run, module, target, name) ?? []);
  return found.length > 0 ? gather(found, (value) => [value]) : undefined;
}

export function basesOf(run: Evaluation, value: Entity): Values {
  const { module, slot } = value;
  const written =
    slot.is === 'module' ? NOTHING : run.settle(gather(slot.bases ?? [], (term) => run.evaluate(module, term)));
  const isStatic = value.is === 'itself' && slot.is === 'class';
  const declared = written.map((base): Value => {
    if (isStatic && base.is === 'foreign' && base.api?.isInstance) return { is: 'foreign', api: base.api.parent };
    return isStatic && base.is === 'instance' ? { ...base, is: 'itself' } : base;
  });
  const added = run.settle([
    ...(assignedIn(run, module, value, ALL_MEMBERS) ?? []),
    ...(assignedElsewhere(run, value, ALL_MEMBERS) ?? []),
  ]);
  // What is copied onto a prototype hides what the prototype inherits.
  const copied = added.toSorted((a, b) => Number(a.is === 'instance') - Number(b.is === 'instance'));
  // A module also has the members of its `module.exports`, and a wrapped function those of the wrapper's result.
  const standIn = value.is === 'itself' ? run.evaluate(module, slot.value) : NOTHING;
  return [...copied, ...declared, ...run.settle(standIn)];
}

function starred(run: Evaluation, module: Module, name: string, meaning: Meaning, seen: Value[]): Values | undefined {
  const { modules, foreign, unreadable, steps, hops } = run.project.providers(module, name);
  const { bounds, trail } = run;
  trail.steps += steps;
  if (bounds && (unreadable || trail.steps > bounds.steps)) return NOTHING;
  trail.reExports += hops - 1;
  const found = modules.flatMap((each) => {
    const values = memberOf(run, { is: 'itself', module: each, slot: each.root }, name, meaning, seen);
    return values ? [values] : [];
  });
  trail.reExports -= hops - 1;
  const [first] = found;
  if (!first && !foreign) return undefined;
  if (!first) {
    const packages = gather(module.root.bases ?? [], (term) => run.evaluate(module, term)).filter(isForeign);
    return packages.length === 1 ? run.member(packages, name) : FOREIGN_VALUES;
  }
  // Two stars that give different things under one name give neither.
  const agree = found.every(
    (values) => values.length === first.length && values.every((value) => first.some((other) => isSame(value, other))),
  );
  return agree ? first : NOTHING;
}

function exportOf(run: Evaluation, value: Entity, name: string, meaning: Meaning, seen: Value[]): Values | undefined {
  const { module, slot } = value;
  const { bounds, trail } = run;
  if (bounds && (trail.reExports > bounds.reExports || ++trail.steps > bounds.steps)) return NOTHING;
  trail.reExports++;
  try {
    const own = entityMember(run, value, name, meaning, seen);
    // A single-file component is its file, and also whatever its script exports.
    if (name === 'default' && module.definitionOf(slot)?.component) return [value, ...(own ?? [])];
    if (own) return own;
    if (name === 'default') return slot.value === undefined ? [value] : run.evaluate(module, slot.value);
    return slot.bases && starred(run, module, name, meaning, seen);
  } finally {
    trail.reExports--;
  }
}

function entityMember(
  run: Evaluation,
  value: Entity,
  name: string,
  meaning: Meaning,
  seen: Value[],
): Values | undefined {
  const { module, slot } = value;
  const isInstance = value.is === 'instance';
  if (!isInstance && (slot.is === 'function' || slot.is === 'class') && name === 'prototype')
    return [{ is: 'instance', module, slot }];
  const table = isInstance ? slot.instance : slot.members;
  const term = (meaning === 'type' ? listed(slot.types, name) : undefined) ?? listed(table, name);
  const written = term === undefined ? undefined : run.evaluate(module, term, meaning);
  if (isProjectValue(written)) return bound(value, written);
  const own = assignedIn(run, module, value, name);
  if (isProjectValue(own)) return bound(value, own);
  // A written type, and an ES export, are final.
  if (written && (slot.is !== 'object' || !own)) return written;

  const added = assignedElsewhere(run, value, name);
  if (added) return added;
  if (slot.is === 'function' && !isInstance && /^(?:call|apply)$/.test(name)) return [value];
  const store = asStore(run, value);
  if (store) return containerMember(run, store, name);
  let fallback = own ?? written;
  for (const base of run.bases(value)) {
    const inherited = memberOf(run, base, name, meaning, seen);
    if (isProjectValue(inherited))
      return bound(
        value,
        isInstance && isEntity(base) ? bindSelf(base.slot, { ...value, self: true })(inherited) : inherited,
      );
    fallback ??= inherited;
  }
  return fallback;
}

function globalMember(run: Evaluation, value: Value & { is: 'global' }, name: string): Values {
  const found = run.project.globalExtenders(name).flatMap((module) => {
    const values = module.info.test ? undefined : assignedIn(run, module, value, name);
    return values ? [values] : [];
  });
  // Scripts that declare the same name belong to different pages, and neither is known to be the one.
  const only = found.length === 1 ? found[0] : undefined;
  return [...(only ?? []), { is: 'global', path: `${value.path}.${name}`, ours: value.ours || found.length > 0 }];
}

export function memberOf(
  run: Evaluation,
  value: Value,
  name: string,
  meaning: Meaning,
  seen: Value[] = [],
): Values | undefined {
  run.step();
  if (value.is === 'global') return globalMember(run, value, name);
  if (!isEntity(value)) return containerMember(run, value, name);
  if (seen.some((other) => isSame(other, value))) return undefined;
  seen.push(value);
  return (value.slot.is === 'module' ? exportOf : entityMember)(run, value, name, meaning, seen);
}
