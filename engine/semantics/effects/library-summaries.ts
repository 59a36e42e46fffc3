import { LIBRARIES } from '../libraries';
import { namesWith, type Api } from '../libraries/api';
import type { Target } from './solve';
import type { FunctionSummary } from './summary';

/** A library API in the form of a project function, for calls that only other files can identify. */
function summaryOfApi({ path, behaviour }: Api): FunctionSummary {
  const { promise, fails, nullable, input, neverReturns, asserts, dereferences } = behaviour;
  // The lines are never shown, as there is no file to show them in.
  return {
    id: 0,
    name: path,
    line: 1,
    promise,
    throws: fails || (promise && !behaviour.neverRejects) ? 1 : undefined,
    nullable: nullable && [(promise ?? input) ? 'explicit' : 'lookup', 1, nullable],
    neverReturns,
    checks: asserts && [0],
    dereferences: dereferences?.map((index) => [index, 1, `argument ${index + 1}`]),
  };
}

export const targetOfApi = (caller: string, api: Api): Target => ({
  file: caller,
  summary: summaryOfApi(api),
  library: true,
  // A query builder has members of its own, so that it is no plain promise.
  doubtful: api.behaviour.chains === undefined ? undefined : true,
});

/** The name proves nothing. It only saves asking about calls that no library file has anything to say of. */
export const mayBeApi = (name: string): boolean =>
  (['promise', 'nullable', 'neverReturns', 'asserts', 'logs'] as const).some((fact) => namesWith(fact).has(name));

/** The names under which some library looks for one record. A call with such a name that stays unresolved is a lead. */
export const RECORD_SEARCHES: ReadonlySet<string> = new Set(
  LIBRARIES.flatMap(({ api }) => {
    const builders = Object.values(api).flatMap(({ chains }) => chains ?? []);
    return Object.entries(api).flatMap(([path, { promise, nullable }]) =>
      promise && nullable && !builders.some((builder) => path.startsWith(builder))
        ? (path.split(/[.#]/).at(-1)?.split('|') ?? [])
        : [],
    );
  }),
);

/** The options that make some library's search throw where it would have given nothing. */
export const THROWING_OPTIONS: ReadonlySet<string | undefined> = new Set(
  LIBRARIES.flatMap(({ api }) => Object.values(api).flatMap(({ throwsWith }) => throwsWith ?? [])),
);
