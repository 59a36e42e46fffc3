import type { Api } from '../../libraries/api';
import type { Container, Slot } from '../extract/facts';
import type { Via } from '../model';
import type { Module } from './module';

/** What a term can be. An empty list means that nothing is known. */
export type Values = readonly Value[];

/** Worked out only if needed, which also keeps recursive types finite. */
export type Lazy = () => Values;

/** Puts type arguments in the place of type parameters. */
export type Bind = (values: Values) => Values;

/** Something declared in the project: the thing `itself`, or an `instance` of a class or a type. */
export interface Entity {
  is: 'itself' | 'instance';
  module: Module;
  slot: Slot;
  bind?: Bind;
  /** Known to be of this very class, so that no override applies. */
  exact?: boolean;
  /** It is `this`, and becomes the receiver when a member hands it back. */
  self?: boolean;
  /** It arrived as an argument. Its members are followed, but calling a parameter is no edge to what was passed. */
  passed?: boolean;
  /** The framework that handed it over. Its members have come the same way. */
  via?: Via;
  /** A call only makes an action, for which a store runs it later with other arguments. So for its members too. */
  deferred?: boolean;
}

export type Value =
  | Entity
  | { is: 'generic'; owner: Slot; index: number; constraint: Lazy }
  | { is: Container; of: Lazy }
  | { is: 'tuple'; parts: Lazy[] }
  /** A method of a container, or what a library makes of the project's values. `receives` are the arguments that it gives its callback. */
  | { is: 'native'; result: (args: Lazy[]) => Values; receives: Lazy[]; api?: Api; members?: (name: string) => Values }
  /** The type of a function that a library calls. */
  | { is: 'callback'; given: (index: number, arity: number) => Values }
  /** `ours` if some script of the project declares it. */
  | { is: 'global'; path: string; ours: boolean }
  /** A primitive, or what belongs to a package or the platform. */
  | { is: 'foreign'; api?: Api };

export const NOTHING: Values = [];
export const FOREIGN_VALUES: Values = [{ is: 'foreign' }];

/** A value with more alternatives than this is as good as unknown. */
const MAX_ALTERNATIVES = 32;

export const isEntity = (value: Value): value is Entity => value.is === 'itself' || value.is === 'instance';

export const isForeign = (value: Value): boolean =>
  value.is === 'foreign' || value.is === 'native' || value.is === 'callback' || (value.is === 'global' && !value.ours);

export const isCallable = (value: Value): value is Entity =>
  value.is === 'itself' && (value.slot.is === 'function' || value.slot.is === 'class');

export function isSame(a: Value, b: Value): boolean {
  if (a.is !== b.is) return false;
  if (isEntity(a)) return a.slot === (b as Entity).slot;
  if (a.is === 'foreign' && b.is === 'foreign') return a.api?.id === b.api?.id;
  return a === b || (a.is === 'global' && b.is === 'global' && a.path === b.path);
}

/** `flatMap` without repeats. */
export function gather<Item>(items: readonly Item[], each: (item: Item) => Values | undefined): Values {
  if (items.length === 1) return each(items[0] as Item) ?? NOTHING;
  const all: Value[] = [];
  for (const item of items) {
    for (const value of each(item) ?? NOTHING) {
      const known = all.findIndex((other) => isSame(other, value));
      if (known < 0) all.push(value);
      else if (value.is === 'instance' && !value.exact) all[known] = value;
    }
    if (all.length > MAX_ALTERNATIVES) return NOTHING;
  }
  return all;
}

export const bound = ({ bind }: Entity, values: Values): Values => (bind ? bind(values) : values);

/** Applies `replace` to each value and, when they are asked for, to all values inside it. */
function rewrite(replace: (value: Value) => Values | undefined): Bind {
  const bind: Bind = (values) =>
    gather(values, (value) => {
      const replaced = replace(value);
      if (replaced) return replaced;
      if (isEntity(value)) return [{ ...value, bind: (inner) => bind(bound(value, inner)) }];
      if (value.is === 'tuple') return [{ is: 'tuple', parts: value.parts.map((part) => () => bind(part())) }];
      return 'of' in value ? [{ is: value.is, of: () => bind(value.of()) }] : [value];
    });
  return bind;
}

export function bindArguments(owner: Slot, argument: (index: number) => Values | undefined): Bind {
  return rewrite((value) => {
    const given = value.is === 'generic' && value.owner === owner ? argument(value.index) : undefined;
    return given?.length ? given : undefined;
  });
}

export function bindSelf(owner: Slot, receiver: Entity): Bind {
  return rewrite((value) => (value.is === 'instance' && value.self && value.slot === owner ? [receiver] : undefined));
}
