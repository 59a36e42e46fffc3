import ts from 'typescript';
import type { AccessPath } from '../../../semantics/flow/access-paths';
import { nullnessOf } from '../../../semantics/flow/analysis';
import { nodesBetween, type CfgNode } from '../../../semantics/flow/cfg';
import { isCall, nullishName } from '../../../semantics/flow/expressions';
import { findSinks, type Sink } from '../../../semantics/flow/nullness';
import { declaresEmpty, outcomes } from '../../../semantics/flow/origins';
import { isAsserted, isGuarded } from '../../../semantics/flow/results';
import { flowOf } from '../../../semantics/flow/build-cfg';
import { behaviourOf, calledApi } from '../../../semantics/symbols/api';
import type { Source } from '../../../syntax/parse';
import { crashReports, reportAt } from '../crash-reports';
import { defineDetector, POSSIBLY_NULL, quote, SCORE, type Report } from '../detector';

const isInCleanUp = ({ at }: Sink): boolean =>
  !!ts.findAncestor(
    at.ast,
    (node) =>
      ts.isCatchClause(node) || (!!node.parent && ts.isTryStatement(node.parent) && node.parent.finallyBlock === node),
  );

/** `let a;` and `a = null`. */
function afterEmptying(source: Source, write: CfgNode, path: AccessPath, missing: 'null' | 'undefined'): Report[] {
  const { dereference: use } = findSinks(source, write, path, missing);
  if (!use) return [];
  // A template can assign a component's top-level variables, and a label such as Svelte's `$:` runs later.
  if (source.scriptLines < source.lines && write.cfg.ast === source.tree) return [];
  const inCleanUp = isInCleanUp(use);
  // The flow into a `catch` does not see what the callbacks of the `try` have written.
  if (inCleanUp && use.always && path.writes?.some(({ cfg }) => cfg !== write.cfg)) return [];
  // Any call may have another way to the holder of a member.
  if (
    path.parent &&
    (use.at.cfg !== write.cfg ||
      nodesBetween(write, use.at).some(
        ({ kind, ast }) =>
          kind === 'await' || (kind === 'call' && !calledApi(source, ast as ts.CallExpression)?.described),
      ))
  )
    return [];
  // The compiler has checked a typed variable, except across a throw.
  if (!use.always && (isAsserted(use.at.ast) || (source.typed && !inCleanUp && !use.certain))) return [];
  const score = use.always ? SCORE.certain : use.certain || inCleanUp ? SCORE.strongLead : SCORE.weakLead;
  const because = `${quote(use.at.ast)} ${use.always ? 'is' : 'can still be'} ${missing} here`;
  return crashReports(
    source,
    { dereference: use },
    { score, because, evidence: [[write.ast, `it is ${missing} from here`]] },
  );
}

/** `const a = b ? c : null` and `const a = b?.c` say themselves that `a` may be nothing. */
function afterChoice(source: Source, write: CfgNode, path: AccessPath, value: ts.Expression): Report[] {
  const empty = outcomes(value).map(nullishName).find(Boolean);
  if (!empty && !(value.flags & ts.NodeFlags.OptionalChain)) return [];
  const sinks = findSinks(source, write, path, empty ?? 'undefined');
  const use = sinks.dereference;
  if (use && isAsserted(use.at.ast)) return [];
  if (empty) {
    const because = `${quote(write.ast)} is given ${quote(value)}, which can be ${empty}`;
    const sink = use ?? sinks.escapes?.[0];
    const isDirect = sink?.direct && sink.at.cfg === write.cfg;
    return crashReports(source, sinks, {
      score: isDirect ? SCORE.firm : SCORE.lead,
      because,
      evidence: [[write.ast, 'it is set here']],
    });
  }
  if (!use?.certain || isGuarded(source, flowOf(source).paths.of(value), write)) return [];
  const reason = `${quote(use.at.ast)} is read with \`?.\`, and used here without a guard. Either the \`?.\` is redundant, or this use needs one too.`;
  const report = reportAt(source, use, {
    at: use.at.ast,
    score: SCORE.lead,
    tier: 'contradiction',
    reason,
    evidence: [[value, 'it is read here']],
  });
  return report ? [report] : [];
}

/** State that starts empty is empty in the first render. */
function inFirstRender(
  source: Source,
  write: CfgNode,
  path: AccessPath,
  { parent: pattern }: ts.BindingElement,
): Report[] {
  const call =
    ts.isArrayBindingPattern(pattern) && pattern.elements[0] === write.ast.parent
      ? pattern.parent.initializer
      : undefined;
  if (!call || !isCall(call) || behaviourOf(source, call).keeps !== 'state') return [];
  const [initial] = call.arguments;
  const missing = initial ? !isAsserted(initial) && nullishName(initial) : 'undefined';
  const use = missing ? findSinks(source, write, path, missing).dereference : undefined;
  if (!use || isAsserted(use.at.ast)) return [];
  // An early return for a loading flag usually stands in for a test of the state, and a list starts empty too.
  const score = use.direct && use.at.cfg === write.cfg ? SCORE.firm : SCORE.weakLead;
  const because = `${quote(write.ast)} is ${missing} in the first render`;
  return crashReports(source, { dereference: use }, { score, because, evidence: [[call, 'its first value']] });
}

/** A parameter that is declared optional, or whose default is null. Whether a caller leaves it out is not known here. */
function optionalParameter(source: Source, start: CfgNode, path: AccessPath): Report[] {
  const declaration = path.binding?.declarations[0]?.parent;
  if (!declaration || !(ts.isParameter(declaration) || ts.isBindingElement(declaration))) return [];
  const { initializer, name } = declaration;
  if (!(ts.isParameter(declaration) && declaration.questionToken) && !(initializer && nullishName(initializer)))
    return [];
  const { dereference: use } = findSinks(source, start, path);
  if (!use || isAsserted(use.at.ast)) return [];
  const report = reportAt(source, use, {
    at: use.at.ast,
    score: SCORE.strongLead,
    // Optional parameters often come together, so a test of another may stand for this one.
    tier: use.direct ? 'contradiction' : 'lead',
    reason: `${quote(name)} is optional, and used here without a guard. Either every caller gives it, or this use needs one.`,
    evidence: [[name, 'it is optional']],
  });
  return report ? [report] : [];
}

function reportsOn(source: Source, node: CfgNode, path: AccessPath): Report[] {
  if (node.kind === 'start') return optionalParameter(source, node, path);
  const { value, ast } = node;
  if (node.kind !== 'write' || (value && isAsserted(value))) return [];
  const missing = value ? nullishName(value) : declaresEmpty(node) && 'undefined';
  if (missing) return afterEmptying(source, node, path, missing);
  if (value) return afterChoice(source, node, path, value);
  return ts.isBindingElement(ast.parent) ? inFirstRender(source, node, path, ast.parent) : [];
}

export const unsetVariable = defineDetector({
  name: 'unset-variable',
  tier: 'firm',
  pattern: 'null_reference',
  typescriptCodes: [2454, ...POSSIBLY_NULL],
  summary: 'A variable is dereferenced while it still holds null or nothing.',
  details: 'A first React state counts too. An optional parameter is a contradiction.',
  leavesAlone: 'Set and used under one condition',
  *check(source) {
    for (const origins of nullnessOf(source).origins.values())
      for (const { node, path, arrivals } of origins) if (arrivals.length > 0) yield* reportsOn(source, node, path);
  },
});
