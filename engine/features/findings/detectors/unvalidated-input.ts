import ts from 'typescript';
import type { AccessPath } from '../../../semantics/flow/access-paths';
import { flowOf } from '../../../semantics/flow/build-cfg';
import { runsSynchronously } from '../../../semantics/flow/calls';
import { controlsOf } from '../../../semantics/flow/cfg';
import { readsOf } from '../../../semantics/flow/correlation';
import { calledName, isAccess, isCall, lastName } from '../../../semantics/flow/expressions';
import { isAsserted } from '../../../semantics/flow/results';
import { behaviourOf } from '../../../semantics/symbols/api';
import { callTaking, unwrap, withWrappers } from '../../../syntax/nodes';
import type { Source } from '../../../syntax/parse';
import { crashReports, subjectOf } from '../crash-reports';
import { defineDetector, quote, SCORE, type Report } from '../detector';
import { storedCall } from '../guards';
import { memberValues, sinksOfMember } from '../member-values';

const MAX_CONTROLS = 16;

const WHY = {
  error: 'not everything that is thrown has it',
  parsed: 'the parsed text need not have it',
  item: 'nothing checks that every item of the list has it',
};

/** Where a variable's object comes from, if its shape is up to somebody else. */
function originOf(source: Source, { binding, writes }: AccessPath): keyof typeof WHY | undefined {
  const declaration = binding?.declarations[0]?.parent;
  if (!binding || !declaration) return undefined;
  if (binding.kind === 'catch') return 'error';
  if (ts.isParameter(declaration)) {
    const consumer = callTaking(declaration.parent);
    if (consumer && calledName(consumer) === 'catch') return 'error';
    const isUntyped = !source.typed || declaration.type?.kind === ts.SyntaxKind.AnyKeyword;
    return isUntyped && runsSynchronously(source, declaration.parent) ? 'item' : undefined;
  }
  return isParsed(source, writes?.length === 1 ? storedCall(writes[0]) : undefined) ? 'parsed' : undefined;
}

/** A cast checks nothing, so parsed text counts with one too. */
const isParsed = (source: Source, call: ts.Node | undefined): boolean =>
  !!call && isCall(call) && !!behaviourOf(source, call).json;

/** `const { items } = await response.json()`. */
function* destructured(source: Source): Generator<Report> {
  const reported = new Set<ts.Node>();
  for (const { node, from } of memberValues(source)) {
    if (!ts.isBindingElement(node) || reported.has(from)) continue;
    if (!isParsed(source, ts.isAwaitExpression(from) ? unwrap(from.expression) : from)) continue;
    const { dereference } = sinksOfMember(source, node);
    // A test of a sibling, such as `error`, often says which fields there are.
    const isSorted = node.parent.elements.some(
      (each) => ts.isBindingElement(each) && ts.isIdentifier(each.name) && flowOf(source).paths.ofName(each.name).tests,
    );
    if (!dereference || isSorted) continue;
    reported.add(from);
    const because = `${quote(node.name)} may be undefined, as ${WHY.parsed}`;
    const evidence: Report['evidence'] = [[from, 'it is parsed here']];
    yield* crashReports(source, { dereference }, { score: SCORE.weakLead, because, evidence });
  }
}

/** A method that only text has is called on it, which is the commonest place for a null field to surface. */
function isUsedAsText(used: ts.Node): boolean {
  const { parent } = withWrappers(used);
  const name = isAccess(parent) && isCall(parent.parent) ? lastName(parent) : '';
  return name in String.prototype && !(name in Array.prototype);
}

export const unvalidatedInput = defineDetector({
  name: 'unvalidated-input',
  tier: 'lead',
  pattern: 'null_reference',
  summary: 'A field of parsed JSON, of a caught error or of an untyped item is assumed to be there.',
  leavesAlone: 'A default, a type test or a test of another field',
  *check(source) {
    const { paths } = flowOf(source);
    const reported = new Set<AccessPath>();
    yield* destructured(source);
    for (const { node, from, key } of memberValues(source)) {
      const holder = key && !(key in Object.prototype) && key !== 'length' ? paths.of(from) : undefined;
      const origin =
        holder?.kind === 'variable' && !reported.has(holder) && !isAsserted(node) && originOf(source, holder);
      if (origin === 'error' && key in Error.prototype) continue;
      const { dereference } = origin ? sinksOfMember(source, node) : {};
      if (!origin || !dereference || (origin === 'item' && !isUsedAsText(dereference.at.ast))) continue;
      // A test of a sibling, such as a type or a code, often says which fields there are.
      const isSorted = controlsOf(dereference.at, MAX_CONTROLS).some(
        ({ test }) => (test.path !== holder || test.predicate?.key) && readsOf(source, test.ast).all.has(holder),
      );
      if (isSorted) continue;
      reported.add(holder);
      yield* crashReports(
        source,
        { dereference },
        {
          score: SCORE.weakLead,
          because: `${subjectOf({ dereference }, node)} may be undefined, as ${WHY[origin]}`,
          evidence: [[holder.binding?.declarations[0] ?? from, `${quote(from)} arrives here`]],
        },
      );
    }
  },
});
