import { globalApi, type Api } from '../../libraries/api';
import { ARRAY, type Callback } from '../../libraries/library';
import type { Evaluation } from './evaluation';
import { isEntity, NOTHING, type Value, type Values } from './values';

/** Follows what belongs to a package or the platform, by what the library files say. */

export const apiValues = (api: Api | undefined): Values =>
  api?.id === ARRAY ? [{ is: 'list', of: () => NOTHING }] : api ? [{ is: 'foreign', api }] : NOTHING;

export function apiOfValue(value: Value): Api | undefined {
  if (value.is === 'foreign' || value.is === 'native') return value.api;
  if (value.is !== 'global' || value.ours) return undefined;
  const [, name = '', ...members] = value.path.split('.');
  return members.reduce((api, member) => api?.member(member), globalApi(name));
}

/** The one API that the values stand for. With a rival, be it another API or the project's own, there is none. */
export function soleApi(run: Evaluation, values: Values): Api | undefined {
  const settled = run.settle(values);
  if (settled.some(isEntity)) return undefined;
  const apis = settled.flatMap((value) => apiOfValue(value) ?? []);
  return apis.every(({ id }) => id === apis[0]?.id) ? apis[0] : undefined;
}

/** A function that no library file describes may hand back anything, the project's own objects included. */
export function apiResult(api: Api | undefined): Values {
  if (!api) return NOTHING;
  const { returns, promise, chains } = api.behaviour;
  if (chains) return apiValues(api.named(chains));
  const result = apiValues(api.named(returns));
  return promise ? [{ is: 'promise', of: () => result }] : result;
}

/** The type of a function that a library calls. */
export function callbackType(api: Api, callback: Callback | undefined): Values {
  if (!callback?.receives) return NOTHING;
  const { receives, receivesByArity } = callback;
  const given = (index: number, arity: number): Values =>
    apiValues(api.named((receivesByArity?.[arity] ?? receives)[index] || undefined));
  return [{ is: 'callback', given }];
}
