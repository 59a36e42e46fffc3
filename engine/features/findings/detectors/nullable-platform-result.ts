import ts from 'typescript';
import { append } from '../../../base/multimap';
import { flowOf } from '../../../semantics/flow/build-cfg';
import { nodesBefore, type CfgNode } from '../../../semantics/flow/cfg';
import { readsOf, sourcesOf } from '../../../semantics/flow/correlation';
import { isCall, nullishName, receiverOf, seenThrough } from '../../../semantics/flow/expressions';
import { outermostCallback } from '../../../semantics/flow/results';
import { behaviourOf } from '../../../semantics/symbols/api';
import { callTaking, enclosingFunction, isFunction } from '../../../syntax/nodes';
import { perSource, type Source } from '../../../syntax/parse';
import { crashReports, subjectOf } from '../crash-reports';
import { defineDetector, POSSIBLY_NULL, SCORE, type Report } from '../detector';
import { libraryReports, libraryValues, type LibraryValue } from '../library-values';
import { memberValues, sinksOfMember } from '../member-values';

const LOOK_BACK = 64;

/** A function that relies on this many inputs was written for a sender whose format has them. */
const INPUTS_OF_A_FORMAT = 4;

/** An earlier statement hands the request, or the collection that is read, to a function that may check it. */
function isHandedOn(source: Source, read: ts.Node, at: CfgNode): boolean {
  const { paths } = flowOf(source);
  const holders = readsOf(source, read).all;
  const isHolder = (argument: ts.Expression): boolean => {
    const path = paths.of(argument);
    return !!path && holders.has(path);
  };
  return nodesBefore(at.cfg.nodes, at, LOOK_BACK).some(
    ({ kind, ast }) =>
      kind === 'call' &&
      isCall(ast) &&
      ast.end <= read.pos &&
      !behaviourOf(source, ast).logs &&
      ast.arguments.some(isHolder),
  );
}

/** Other code sees the request first and may refuse it: a check, a decorator, a middleware or a caller. */
function mayBeScreened(source: Source, { node, api, sinks }: LibraryValue): boolean {
  const read = ts.isBindingElement(node) ? (node.parent.parent.initializer ?? node) : node;
  const at = (sinks.dereference ?? sinks.escapes?.[0])?.at;
  if (at && isHandedOn(source, read, at)) return true;
  const inputs = sourcesOf(source, read).flatMap(({ all }) => [...all]);
  const request = inputs.find(({ binding }) => binding?.kind === 'parameter')?.binding;
  const handler = request?.scope;
  if (!handler || !isFunction(handler)) return false;
  if (ts.canHaveDecorators(handler) && ts.getDecorators(handler)) return true;
  const route = callTaking(handler);
  if (route)
    return route.arguments.some(
      (argument) =>
        argument.pos < handler.pos && !ts.isStringLiteralLike(argument) && !ts.isTemplateExpression(argument),
    );
  // The route is in another file, and that is where a body is usually validated.
  if (api.behaviour.json) return true;
  const name = ts.isVariableDeclaration(handler.parent) ? handler.parent.name : handler.name;
  return !!name && ts.isIdentifier(name) && flowOf(source).paths.ofName(name).calls > 0;
}

/** `new FormData(form)` has the fields of the project's own markup. */
function isOwnForm(source: Source, { node, api }: LibraryValue): boolean {
  const form = api.id === 'dom:FormData#get' && isCall(node) ? receiverOf(node) : undefined;
  return !!form && ts.isNewExpression(seenThrough(source, form));
}

/** For each function, the inputs that it uses unchecked. */
const inputsByFunction = perSource((source) => {
  const inputs = new Map<ts.Node | undefined, string[]>();
  for (const { node, api } of libraryValues(source))
    if (api.behaviour.input) append(inputs, enclosingFunction(node), api.id);
  return inputs;
});

const trustsFormat = (source: Source, { node }: LibraryValue): boolean =>
  new Set(inputsByFunction(source).get(enclosingFunction(node))).size >= INPUTS_OF_A_FORMAT;

function scoreOf(source: Source, value: LibraryValue): number {
  const { input, often } = value.api.behaviour;
  if (often) return SCORE.firm;
  if (input)
    return [isOwnForm, trustsFormat, mayBeScreened].some((has) => has(source, value)) ? SCORE.lead : SCORE.firm;
  // The project's own markup and deployment decide the rest.
  return value.api.library === 'dom' ? SCORE.weakLead : SCORE.lead;
}

function* emptyRefs(source: Source): Generator<Report> {
  for (const { node, from, key } of memberValues(source)) {
    const ref = key === 'current' ? seenThrough(source, from) : undefined;
    if (!ref || !isCall(ref) || behaviourOf(source, ref).keeps !== 'ref' || !ref.arguments.every(nullishName)) continue;
    const sinks = sinksOfMember(source, node, 'null');
    // An effect or a handler runs once the element is there, unless it waits first.
    const use = sinks.dereference?.at;
    const isInRender = use && outermostCallback(ref) === use.cfg.ast;
    if (!use || !(isInRender || nodesBefore(use.cfg.nodes, use, LOOK_BACK).some(({ kind }) => kind === 'await')))
      continue;
    const because = `${subjectOf(sinks, node)} is null before the element mounts and after it unmounts`;
    yield* crashReports(source, sinks, { score: SCORE.weakLead, because, evidence: [[ref, 'the ref starts empty']] });
  }
}

export const nullablePlatformResult = defineDetector({
  name: 'nullable-platform-result',
  tier: 'firm',
  pattern: 'null_reference',
  typescriptCodes: POSSIBLY_NULL,
  summary: 'A header, query parameter, stored item or other optional platform value is used unchecked.',
  details:
    'A lead behind a middleware, for a body whose route is in another file, in a function that relies on four or more inputs, and for DOM lookups, refs and environment variables.',
  leavesAlone: 'A `has`, a `set` or a test of the same call before it',
  *check(source) {
    for (const value of libraryValues(source))
      if (value.kind === 'platform') yield* libraryReports(source, value, scoreOf(source, value));
    yield* emptyRefs(source);
  },
});
