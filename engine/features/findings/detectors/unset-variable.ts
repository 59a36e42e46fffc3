import ts from 'typescript';
import { flowOf } from '../../../semantics/flow/build-flow';
import { mentionsAny } from '../../../semantics/flow/correlation';
import { outcomes } from '../../../semantics/effects/emptiness';
import { calledName, callsNamed, nullishName, operatorOf, within } from '../../../semantics/flow/expressions';
import type { Path } from '../../../semantics/flow/paths';
import { fateOf, type Missing } from '../../../semantics/flow/presence';
import { isAsserted } from '../../../semantics/flow/results';
import { reachingWrites, type Step } from '../../../semantics/flow/steps';
import { hasModifier } from '../../../syntax/nodes';
import type { Source } from '../../../syntax/parse';
import { crashReport } from '../crash-reports';
import { quote, SCORE, type Report } from '../report';

/** What a write leaves in its target, if that is nothing. */
function emptiedTo({ value, node }: Step): Missing {
  if (value) return isAsserted(value) ? undefined : nullishName(value);
  const { parent } = node;
  if (!ts.isVariableDeclaration(parent) || parent.initializer || parent.exclamationToken) return undefined;
  const statement = parent.parent.parent;
  const plain = ts.isVariableStatement(statement) && !hasModifier(statement, ts.SyntaxKind.DeclareKeyword);
  // An exported `let` is a prop in Svelte.
  return plain && !hasModifier(statement, ts.SyntaxKind.ExportKeyword) ? 'undefined' : undefined;
}

function* afterEmptying(source: Source, path: Path): Generator<Report> {
  for (const write of path.writes ?? []) {
    const missing = emptiedTo(write);
    const fate = missing && fateOf(source, write, path, missing);
    const use = fate?.crash?.use;
    // A template can assign a component's top-level variables.
    if (
      !fate ||
      !use ||
      (source.scriptLines < source.lines && write.body.node === source.tree && use.body !== write.body)
    )
      continue;
    const always =
      use.body === write.body &&
      (path.parent ? fate.crash?.certain && isStraight(write, use) : reachingWrites(path, use)?.every(emptiedTo));
    const inCleanUp = !!ts.findAncestor(
      use.node,
      (node) =>
        ts.isCatchClause(node) || (node.parent && ts.isTryStatement(node.parent) && node.parent.finallyBlock === node),
    );
    if (!always && (isAsserted(use.node) || (source.typed && !inCleanUp && !fate.crash?.certain))) continue;
    const because = `${quote(use.node)} ${always ? 'is' : 'can still be'} ${missing} here`;
    const score = always ? SCORE.certain : fate.crash?.certain || inCleanUp ? SCORE.strongLead : SCORE.weakLead;
    const report = crashReport(
      source,
      { crash: { use, certain: true } },
      { score, because, evidence: [[write.node, `it is ${missing} from here`]] },
    );
    if (report) yield report;
  }
}

/** `const a = b ? c : null` and `const a = b?.c` say themselves that `a` may be nothing. */
function* afterChoice(source: Source, path: Path): Generator<Report> {
  for (const write of path.writes ?? []) {
    const { value } = write;
    if (!value || isAsserted(value) || nullishName(value)) continue;
    const empty = outcomes(value).find(nullishName);
    const chained =
      value.flags & ts.NodeFlags.OptionalChain || operatorOf(value) === ts.SyntaxKind.AmpersandAmpersandToken;
    const fate = (empty ?? chained) ? fateOf(source, write, path, empty && nullishName(empty)) : {};
    const use = fate.crash?.use;
    if (!use || isAsserted(use.node)) continue;
    // A later test of what the choice was made on may rule the empty side out.
    const decider = ts.isConditionalExpression(value) ? value.condition : value;
    const names = new Set(within<ts.Identifier>(source, decider, ts.SyntaxKind.Identifier).map(({ text }) => text));
    if (
      write.body.steps.some(
        ({ kind, id, node }) => kind === 'test' && id > write.id && id < use.id && mentionsAny(source, node, names),
      )
    )
      continue;
    const because = `${quote(use.node)} is given ${quote(value)}, which can be ${(empty && nullishName(empty)) ?? 'undefined'}`;
    const report = crashReport(source, fate, {
      score: empty ? SCORE.firm : SCORE.lead,
      because,
      evidence: [[write.node, 'it is set here']],
    });
    if (report) yield report;
  }
}

/** A parameter that is declared optional, or whose default is null. */
function* optionalParameters(source: Source): Generator<Report> {
  const { bodies, paths } = flowOf(source);
  for (const { name, parent, questionToken, initializer } of source.all<ts.ParameterDeclaration>(
    ts.SyntaxKind.Parameter,
  )) {
    const start =
      (questionToken ?? (initializer && nullishName(initializer))) ? bodies.get(parent)?.steps[0] : undefined;
    const fate = start && ts.isIdentifier(name) ? fateOf(source, start, paths.ofName(name)) : {};
    if (!fate.crash || isAsserted(fate.crash.use.node)) continue;
    // Optional parameters often come together, so a test of another may stand for this one.
    const { id } = fate.crash.use;
    const implied = start?.body.steps.some(
      (step) => step.kind === 'test' && step.id < id && step.path?.root.binding?.kind === 'parameter',
    );
    const because = `${quote(name)} is missing when the caller leaves it out`;
    const report = crashReport(source, fate, {
      score: implied ? SCORE.lead : SCORE.firm,
      because,
      evidence: [[name, 'it is optional']],
    });
    if (report) yield report;
  }
}

/** No branch joins the route between the two steps. */
function isStraight(first: Step, last: Step): boolean {
  let step: Step | undefined = last;
  while (step && step !== first && step.kind !== 'join') step = step.dominator;
  return step === first;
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
    const fate = write && fateOf(source, write, path, missing);
    if (!write || !fate?.crash || isAsserted(fate.crash.use.node)) continue;
    // An early return for a loading flag usually stands in for a test of the state.
    const guarded = write.body.steps.some(
      ({ kind, id, node }) =>
        kind === 'test' && id > write.id && id < (fate.crash?.use.id ?? 0) && ts.findAncestor(node, ts.isIfStatement),
    );
    const because = `${quote(state.name)} is ${missing} in the first render, as \`${calledName(call)}\` starts it so`;
    const score = guarded || fate.crash.use.body !== write.body ? SCORE.weakLead : SCORE.firm;
    const report = crashReport(source, fate, { score, because, evidence: [[call, 'its first value']] });
    if (report) yield report;
  }
}

export function* unsetVariable(source: Source): Generator<Report> {
  for (const path of flowOf(source).paths.all) {
    if (!path.uses || !path.writes || path.kind === 'global') continue;
    yield* afterEmptying(source, path);
    yield* afterChoice(source, path);
  }
  yield* optionalParameters(source);
  yield* inFirstRender(source);
}
