import ts from 'typescript';
import type { Source } from '../../syntax/parse';
import { followOrigin, nullnessOf } from './analysis';
import { controlsOf, indexAfter, type CfgNode } from './cfg';
import { readsOf } from './correlation';
import { contains, isCaught } from './expressions';
import { NULL, NULLISH, UNDEFINED } from './facts';
import type { AccessPath } from './access-paths';
import type { Arrival, PassedCall } from './state';

/** What the analysis found for one origin, as the detectors and the summaries ask for it. */

/** A place that a missing value reaches. */
export interface Sink {
  at: CfgNode;
  /** Nothing but an unrelated early exit can keep the missing value from this place, and nothing catches the error. */
  certain: boolean;
  /** No undecided test stands between the origin and this place, not even one that exits early. */
  direct: boolean;
  /** The value is missing on every route to this place. */
  always: boolean;
  /** The calls on the way that must return for the value to get here. */
  passed: readonly PassedCall[];
}

/** A call that gets the value as an argument, before anything has checked it. */
export interface EscapingArgument extends Sink {
  call: ts.CallExpression;
  index: number;
}

export interface Sinks {
  dereference?: Sink;
  escapes?: EscapingArgument[];
  returned?: Sink;
}

/** What the missing value is, where that is known. */
export type Missing = 'null' | 'undefined' | undefined;

/** Past this many tests between an origin and a sink, the sink is not certain. */
const MAX_CONTROLS = 32;

/** The variables that the missing value was made from. A test of one of them may tell whether it is missing. */
function inputsOf(source: Source, { node, path }: Arrival['carrier']['origin']): Set<AccessPath> {
  const inputs = new Set(node.value ? readsOf(source, node.value).all : []);
  for (let holder = path.parent; holder; holder = holder.parent) inputs.add(holder);
  return inputs;
}

function sinkOf(source: Source, { at, carrier, always }: Arrival): Sink {
  const { origin, decided, passed, path } = carrier;
  const since = controlsOf(at, MAX_CONTROLS).filter(({ test }) => test.id > origin.node.id);
  const open = since.filter((control) => !decided.includes(control.test) && !control.construct.loop);
  const inputs = open.length > 0 ? inputsOf(source, origin) : undefined;
  // An exit on the mere presence of an input says nothing of the value, but one on its state or its kind may.
  const mayGuard = open.some(({ test, construct }) => {
    if (construct.end >= at.id) return true;
    const { all, consulted } = readsOf(source, test.ast);
    const asked = test.path && !test.predicate?.key && !test.path.parent ? consulted : all;
    return [...asked].some((each) => inputs?.has(each));
  });
  const write =
    path.writes?.[
      indexAfter(path.writes, carrier.facts[0]?.by.kind === 'write' ? carrier.facts[0].by.id : origin.node.id)
    ];
  const maySet =
    !!write &&
    write.id < at.id &&
    (write.control?.test.id ?? 0) > origin.node.id &&
    !decided.some((it) => it === write.control?.test);
  const handler = ts.findAncestor(at.ast, (outer) =>
    contains(outer, origin.node.ast) && origin.node.kind !== 'start' ? 'quit' : ts.isCatchClause(outer),
  );
  const sure = always || (since.length < MAX_CONTROLS && !mayGuard && !maySet && !handler);
  return {
    at,
    certain: sure && !isCaught(at.ast),
    direct: !maySet && since.every((control) => decided.includes(control.test)),
    always,
    passed,
  };
}

/**
 * The sinks that a path reaches if it is missing just after `origin`. Without `missing`, a test for any one of the
 * values that the origin allows counts as a guard.
 */
export function findSinks(source: Source, origin: CfgNode, path: AccessPath, missing?: Missing): Sinks {
  const isStandard = origin.path === path || (origin.kind === 'start' && path.binding?.scope === origin.cfg.ast);
  const found = isStandard
    ? nullnessOf(source)
        .origins.get(origin)
        ?.find((each) => each.path === path)
    : followOrigin(source, origin, path);
  const wanted = missing === 'null' ? NULL : missing === 'undefined' ? UNDEFINED : (found?.kinds ?? NULLISH);
  const sinks: Sinks = {};
  for (const arrival of found?.arrivals ?? []) {
    if (((arrival.carrier.facts[0]?.kinds ?? 0) & wanted) !== wanted) continue;
    const sink = sinkOf(source, arrival);
    const { at, index } = arrival;
    const kind = at.kind === 'return' ? 'returned' : 'dereference';
    if (index !== undefined) (sinks.escapes ??= []).push({ ...sink, call: at.ast as ts.CallExpression, index });
    else if (kind === 'returned' && at.cfg !== origin.cfg) continue;
    else if (!sinks[kind] || (sink.certain && !sinks[kind].certain)) sinks[kind] = sink;
  }
  return sinks;
}
