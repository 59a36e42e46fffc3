import { append } from '../../../base/multimap';
import { LIBRARIES } from '../../libraries';
import type { Definition } from '../model';
import type { Joins } from './joins';
import type { Argument, Call } from './read-sites';

/** Remote procedures, which a client calls by their path through nested routers. */

const CLIENT_CALLS = new Set(LIBRARIES.flatMap(({ procedureCalls = [] }) => procedureCalls));
const MAX_DEPTH = 8;
const MAX_PROCEDURES = 20_000;

/** By path, such as `order.refund`. */
function proceduresOf(calls: readonly Call[]): Map<string, Definition[]> {
  const made = calls.filter(({ api }) => api?.behaviour.routing === 'procedures');
  const routers = new Map(made.map((call) => [call.result, call]));
  const keysIn = ({ key, options = {} }: Argument): (string | undefined)[] => [
    key,
    ...Object.values(options).flatMap(keysIn),
  ];
  const nested = new Set(made.flatMap(({ args }) => args.flatMap(keysIn)));
  const procedures = new Map<string, Definition[]>();
  let visits = 0;
  const visit = (argument: Argument, path: string[]): void => {
    if (path.length > MAX_DEPTH || ++visits > MAX_PROCEDURES) return;
    const router = argument.key === undefined ? undefined : routers.get(argument.key);
    if (router) for (const each of router.args) visit(each, path);
    else if (argument.options)
      for (const [key, value] of Object.entries(argument.options)) visit(value, [...path, key]);
    else {
      const definition = argument.functions[0] ?? argument.variables[0];
      if (definition) append(procedures, path.join('.'), definition);
    }
  };
  for (const { result, args } of made) if (!nested.has(result)) for (const each of args) visit(each, []);
  return procedures;
}

export function joinProcedures(joins: Joins, calls: readonly Call[]): void {
  const procedures = proceduresOf(calls);
  for (const [name, definitions] of procedures)
    for (const each of definitions) joins.enter(each, { kind: 'procedure', name });

  for (const call of procedures.size > 0 ? calls : []) {
    const isClientCall = CLIENT_CALLS.has(call.name);
    const names = isClientCall ? call.path.slice(0, -1) : call.path;
    const start = names.findIndex((_, index) => index > 0 && procedures.has(names.slice(index).join('.')));
    if (start < 0 || call.callee === 'project') continue;
    const targets = joins.nearest(call, procedures.get(names.slice(start).join('.')) ?? [], ({ file }) => file);
    // `db.user.query()` has the shape too. Hooks and options are only ever a client's.
    const isClient =
      /trpc|caller|api|utils|client|helpers/i.test(names.slice(0, start).join()) || /^use|Options$/.test(call.name);
    const isSure = isClient && !call.api?.described && targets.length === 1 && call.name !== 'invalidate';
    for (const target of targets) {
      if (isSure) joins.connect(call, target, 'rpc');
      else if (isClient && call.name === 'invalidate' && targets.length === 1)
        joins.connect(call, target, 'rpc', 'references');
      else joins.suspect(call, target);
    }
  }
}
