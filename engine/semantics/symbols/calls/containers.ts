import { apiNamed } from '../../libraries/api';
import type { Container } from '../extract/facts';
import { apiValues } from './apis';
import type { Evaluation } from './evaluation';
import { FOREIGN_VALUES, gather, NOTHING, type Lazy, type Value, type Values } from './values';

/** Arrays, sets, maps and promises: enough of them to know what comes out of each. */

const foreign: Lazy = () => FOREIGN_VALUES;
const unknown: Lazy = () => NOTHING;
const containing = (is: Container, of: Lazy): Values => [{ is, of }];
const pair = (second: Lazy): Values => [{ is: 'tuple', parts: [foreign, second] }];

const SAME_LIST = /^(?:filter|slice|splice|concat|sort|toSorted|reverse|toReversed|values|add)$/;
const ONE_ITEM = /^(?:find|findLast|pop|shift|at)$/;

/** An async function that returns its own result, as a wrapper around a replaced global does, nests promises without end. */
const MAX_NESTED_PROMISES = 5;

export function awaited(run: Evaluation, values: Values, depth = 0): Values {
  run.step();
  return gather(run.contents(values), (value) => {
    if (value.is === 'promise') return depth < MAX_NESTED_PROMISES ? awaited(run, value.of(), depth + 1) : NOTHING;
    // A builder that is awaited gives the result of its query.
    const then = value.is === 'foreign' ? value.api?.member('then') : undefined;
    return then?.described ? apiValues(then.named(then.behaviour.returns)) : [value];
  });
}

/** What iterating gives. */
export function itemsOf(run: Evaluation, values: Values): Values {
  return gather(run.settle(values), (value) => {
    if (value.is === 'list') return value.of();
    if (value.is === 'tuple') return gather(value.parts, (part) => part());
    return value.is === 'map' ? pair(value.of) : NOTHING;
  });
}

/** What a computed key gives. Which member of a plain object it picks is not known, and so neither is the value. */
export function indexed(run: Evaluation, values: Values): Values {
  return gather(run.settle(values), (value) =>
    value.is === 'record' ? value.of() : value.is === 'map' ? NOTHING : itemsOf(run, [value]),
  );
}

function listMethod(run: Evaluation, of: Lazy, name: string): Value {
  const result = ([callback = unknown]: Lazy[]): Values => {
    const mapped: Lazy = () => run.call(callback(), []);
    if (SAME_LIST.test(name)) return containing('list', of);
    if (ONE_ITEM.test(name)) return of();
    if (name === 'entries') return containing('list', () => pair(of));
    if (name === 'flatMap') return containing('list', () => itemsOf(run, mapped()));
    return name === 'map' ? containing('list', mapped) : NOTHING;
  };
  const receives = name.startsWith('reduce') ? [unknown, of] : /^(?:sort|toSorted)$/.test(name) ? [of, of] : [of];
  return { is: 'native', result, receives, api: apiNamed('language:Array#').member(name) };
}

function mapMethod(of: Lazy, name: string): Value {
  const result = (): Values => {
    if (name === 'get') return of();
    if (name === 'values') return containing('list', of);
    return name === 'entries' ? containing('list', () => pair(of)) : NOTHING;
  };
  return { is: 'native', result, receives: [of], api: apiNamed('language:Map#').member(name) };
}

function promiseMethod(run: Evaluation, of: Lazy, name: string): Value {
  const result = ([callback = unknown]: Lazy[]): Values =>
    containing('promise', name === 'then' ? () => run.call(callback(), []) : of);
  const receives = name === 'then' ? [() => awaited(run, of())] : [];
  return { is: 'native', result, receives, api: apiNamed('language:Promise#').member(name) };
}

export function containerMember(run: Evaluation, value: Value, name: string): Values {
  const isIndex = /^\d+$/.test(name);
  switch (value.is) {
    case 'tuple':
      return isIndex
        ? (value.parts[Number(name)]?.() ?? NOTHING)
        : [listMethod(run, () => itemsOf(run, [value]), name)];
    case 'list':
      return isIndex ? value.of() : [listMethod(run, value.of, name)];
    case 'map':
      return [mapMethod(value.of, name)];
    case 'promise':
      return /^(?:then|catch|finally)$/.test(name) ? [promiseMethod(run, value.of, name)] : NOTHING;
    case 'record':
      return value.of();
    case 'native':
      return value.members?.(name) ?? FOREIGN_VALUES;
    case 'foreign':
      // A package's default export stands for the package, as it does for CommonJS.
      return !value.api || name === 'default' ? [value] : apiValues(value.api.member(name));
    default:
      return FOREIGN_VALUES;
  }
}
