import ts from 'typescript';
import { flowOf } from '../../../semantics/flow/build-cfg';
import { mentionsAny } from '../../../semantics/flow/correlation';
import { outcomes } from '../../../semantics/effects/nullability';
import { calledName, callsNamed, nullishName, operatorOf, within } from '../../../semantics/flow/expressions';
import type { AccessPath } from '../../../semantics/flow/access-paths';
import { findSinks, type Missing } from '../../../semantics/flow/nullness';
import { isAsserted } from '../../../semantics/flow/results';
import { reachingWrites, type CfgNode } from '../../../semantics/flow/cfg';
import { hasModifier } from '../../../syntax/nodes';
import type { Source } from '../../../syntax/parse';
import { crashReport } from '../crash-reports';
import { defineDetector, POSSIBLY_NULL, quote, SCORE, type Report } from '../detector';

/** What a write leaves in its target, if that is nothing. */
function emptiedTo({ value, ast: node }: CfgNode): Missing {
  if (value) return isAsserted(value) ? undefined : nullishName(value);
  const { parent } = node;
  if (!ts.isVariableDeclaration(parent) || parent.initializer || parent.exclamationToken) return undefined;
  const statement = parent.parent.parent;
  const plain = ts.isVariableStatement(statement) && !hasModifier(statement, ts.SyntaxKind.DeclareKeyword);
  // An exported `let` is a prop in Svelte.
  return plain && !hasModifier(statement, ts.SyntaxKind.ExportKeyword) ? 'undefined' : undefined;
}

function* afterEmptying(source: Source, path: AccessPath): Generator<Report> {
  for (const write of path.writes ?? []) {
    const missing = emptiedTo(write);
    const sinks = missing && findSinks(source, write, path, missing);
    const use = sinks?.dereference?.at;
    // A template can assign a component's top-level variables.
    if (!sinks || !use || (source.scriptLines < source.lines && write.cfg.ast === source.tree && use.cfg !== write.cfg))
      continue;
    const always =
      use.cfg === write.cfg &&
      (path.parent
        ? sinks.dereference?.certain && isStraight(write, use)
        : reachingWrites(path, use)?.every(emptiedTo));
    const inCleanUp = !!ts.findAncestor(
      use.ast,
      (node) =>
        ts.isCatchClause(node) || (node.parent && ts.isTryStatement(node.parent) && node.parent.finallyBlock === node),
    );
    if (!always && (isAsserted(use.ast) || (source.typed && !inCleanUp && !sinks.dereference?.certain))) continue;
    const because = `${quote(use.ast)} ${always ? 'is' : 'can still be'} ${missing} here`;
    const score = always ? SCORE.certain : sinks.dereference?.certain || inCleanUp ? SCORE.strongLead : SCORE.weakLead;
    const report = crashReport(
      source,
      { dereference: { at: use, certain: true } },
      { score, because, evidence: [[write.ast, `it is ${missing} from here`]] },
    );
    if (report) yield report;
  }
}

/** `const a = b ? c : null` and `const a = b?.c` say themselves that `a` may be nothing. */
function* afterChoice(source: Source, path: AccessPath): Generator<Report> {
  for (const write of path.writes ?? []) {
    const { value } = write;
    if (!value || isAsserted(value) || nullishName(value)) continue;
    const empty = outcomes(value).find(nullishName);
    const chained =
      value.flags & ts.NodeFlags.OptionalChain || operatorOf(value) === ts.SyntaxKind.AmpersandAmpersandToken;
    const sinks = (empty ?? chained) ? findSinks(source, write, path, empty && nullishName(empty)) : {};
    const use = sinks.dereference?.at;
    if (!use || isAsserted(use.ast)) continue;
    // A later test of what the choice was made on may rule the empty side out.
    const decider = ts.isConditionalExpression(value) ? value.condition : value;
    const names = new Set(within<ts.Identifier>(source, decider, ts.SyntaxKind.Identifier).map(({ text }) => text));
    if (
      write.cfg.nodes.some(
        ({ kind, id, ast: node }) =>
          kind === 'test' && id > write.id && id < use.id && mentionsAny(source, node, names),
      )
    )
      continue;
    const because = `${quote(use.ast)} is given ${quote(value)}, which can be ${(empty && nullishName(empty)) ?? 'undefined'}`;
    const report = crashReport(source, sinks, {
      score: empty ? SCORE.firm : SCORE.lead,
      because,
      evidence: [[write.ast, 'it is set here']],
    });
    if (report) yield report;
  }
}

/** A parameter that is declared optional, or whose default is null. */
function* optionalParameters(source: Source): Generator<Report> {
  const { cfgs, paths } = flowOf(source);
  for (const { name, parent, questionToken, initializer } of source.all<ts.ParameterDeclaration>(
    ts.SyntaxKind.Parameter,
  )) {
    const start = (questionToken ?? (initializer && nullishName(initializer))) ? cfgs.get(parent)?.nodes[0] : undefined;
    const sinks = start && ts.isIdentifier(name) ? findSinks(source, start, paths.ofName(name)) : {};
    if (!sinks.dereference || isAsserted(sinks.dereference.at.ast)) continue;
    // Optional parameters often come together, so a test of another may stand for this one.
    const { id } = sinks.dereference.at;
    const implied = start?.cfg.nodes.some(
      (cfgNode) => cfgNode.kind === 'test' && cfgNode.id < id && cfgNode.path?.root.binding?.kind === 'parameter',
    );
    const because = `${quote(name)} is missing when the caller leaves it out`;
    const report = crashReport(source, sinks, {
      score: implied ? SCORE.lead : SCORE.firm,
      because,
      evidence: [[name, 'it is optional']],
    });
    if (report) yield report;
  }
}

/** No branch joins the route between the two CFG nodes. */
function isStraight(first: CfgNode, last: CfgNode): boolean {
  let cfgNode: CfgNode | undefined = last;
  while (cfgNode && cfgNode !== first && cfgNode.kind !== 'join') cfgNode = cfgNode.dominator;
  return cfgNode === first;
}

/** State that starts empty is empty in the first render. */
function* inFirstRender(source: Source): Generator<Report> {
  const { paths } = flowOf(source);
  for (const call of callsNamed(source, 'useState')) {
    const [initial] = call.arguments;
    const missing = initial ? nullishName(initial) : 'undefined';
    const pattern = ts.isVariableDeclaration(call.parent) ? call.parent.name : undefined;
    const [state] = pattern && ts.isArrayBindingPattern(pattern) ? pattern.elements : [];
    if (!missing || !state || !ts.isBindingElement(state) || !ts.isIdentifier(state.name) || state.initializer)
      continue;
    const path = paths.ofName(state.name);
    const write = path.writes?.[0];
    const sinks = write && findSinks(source, write, path, missing);
    if (!write || !sinks?.dereference || isAsserted(sinks.dereference.at.ast)) continue;
    // An early return for a loading flag usually stands in for a test of the state.
    const guarded = write.cfg.nodes.some(
      ({ kind, id, ast: node }) =>
        kind === 'test' &&
        id > write.id &&
        id < (sinks.dereference?.at.id ?? 0) &&
        ts.findAncestor(node, ts.isIfStatement),
    );
    const because = `${quote(state.name)} is ${missing} in the first render, as \`${calledName(call)}\` starts it so`;
    const score = guarded || sinks.dereference.at.cfg !== write.cfg ? SCORE.weakLead : SCORE.firm;
    const report = crashReport(source, sinks, { score, because, evidence: [[call, 'its first value']] });
    if (report) yield report;
  }
}

export const unsetVariable = defineDetector({
  name: 'unset-variable',
  tier: 'firm',
  pattern: 'null_reference',
  typescriptCodes: [2454, ...POSSIBLY_NULL],
  summary: 'A variable is dereferenced while it still holds null or nothing.',
  details: 'An optional parameter and a first React state count too.',
  leavesAlone: 'Set and used under one condition',
  *check(source) {
    for (const path of flowOf(source).paths.all) {
      if (!path.dereferences || !path.writes || path.kind === 'global') continue;
      yield* afterEmptying(source, path);
      yield* afterChoice(source, path);
    }
    yield* optionalParameters(source);
    yield* inFirstRender(source);
  },
});
