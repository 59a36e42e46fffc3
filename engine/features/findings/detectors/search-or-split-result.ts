import ts from 'typescript';
import { RECORD_SEARCHES, THROWING_OPTIONS } from '../../../semantics/effects/library-summaries';
import { flowOf } from '../../../semantics/flow/build-cfg';
import { controlsOf, nodesBefore } from '../../../semantics/flow/cfg';
import { mayReveal } from '../../../semantics/flow/correlation';
import { calledName, isCall, nullishName, receiverOf, seenThrough, within } from '../../../semantics/flow/expressions';
import { findSinks } from '../../../semantics/flow/nullness';
import { followsReference, nodeOfCall, sinksOfResult } from '../../../semantics/flow/results';
import { apiOf, behaviourOf, calledApi } from '../../../semantics/symbols/api';
import { isFunction } from '../../../syntax/nodes';
import type { Source } from '../../../syntax/parse';
import { plainKey } from '../../../syntax/signature';
import { ifCallee } from '../callee-claims';
import { crashReports, subjectOf, usedIn } from '../crash-reports';
import { defineDetector, POSSIBLY_NULL, quote, SCORE, type Report } from '../detector';
import { isVouchedFor, libraryReports, libraryValues } from '../library-values';
import { memberValues, sinksOfMember } from '../member-values';
import { isSameExpression } from '../same-expression';

const MAX_CONTROLS = 32;

/** A pattern that matches empty text, and is not tied to both ends, finds that in any text. */
function alwaysMatches(pattern: ts.Expression): boolean {
  if (!ts.isRegularExpressionLiteral(pattern)) return false;
  const body = pattern.text.slice(1, pattern.text.lastIndexOf('/'));
  try {
    return !(body.startsWith('^') && body.endsWith('$')) && new RegExp(body).test('');
  } catch {
    return false;
  }
}

/** The author has written out the list or the pattern, or has told the search to throw. */
function cannotMiss(source: Source, call: ts.CallExpression): boolean {
  const options = call.arguments.filter(ts.isObjectLiteralExpression).flatMap(({ properties }) => [...properties]);
  if (options.some(({ name }) => THROWING_OPTIONS.has(plainKey(name)))) return true;
  const [receiver, argument] = [receiverOf(call), call.arguments[0]].map((it) => it && seenThrough(source, it));
  return (
    (!!receiver && (ts.isArrayLiteralExpression(receiver) || alwaysMatches(receiver))) ||
    (!!argument && alwaysMatches(argument))
  );
}

/** Another record refers to this one, or an earlier visit to the store may have made or found it. */
function mayExist(source: Source, call: ts.CallExpression): boolean {
  const at = nodeOfCall(source, call);
  return followsReference(source, call) || (!!at && nodesBefore(at.path?.methodCalls, at, 1)[0]?.cfg === at.cfg);
}

/** The key comes from a client, or this file tests the result of the very same lookup. */
function isShownToMiss(source: Source, call: ts.CallExpression): boolean {
  const kinds = [ts.SyntaxKind.Identifier, ts.SyntaxKind.PropertyAccessExpression, ts.SyntaxKind.CallExpression];
  const partsOf = (node: ts.Node): ts.Expression[] =>
    kinds.flatMap((kind) => within<ts.Expression>(source, node, kind));
  const isInput = (part: ts.Expression): boolean =>
    !!(isCall(part) ? behaviourOf(source, part) : apiOf(source, part)?.behaviour)?.input;
  const keys = call.arguments.flatMap(partsOf).flatMap((part) => [part, ...partsOf(seenThrough(source, part))]);
  return (
    keys.some(isInput) ||
    [...flowOf(source).consumers].some(
      ([other, { kind, path }]) =>
        kind === 'write' && other !== call && path?.tests && isSameExpression(source, call, other),
    )
  );
}

/** Lookups of one table by keys that nothing shows to be absent rest on one assumption, and are one row. */
function unlessShown(source: Source, call: ts.CallExpression, reports: Report[]): Report[] {
  if (isShownToMiss(source, call)) return reports;
  const cause = `${quote(call.expression)} is assumed to find a record`;
  return reports.map((report) => ({ ...report, score: Math.min(report.score, SCORE.strongLead), cause }));
}

/** A client that another file has made, such as a shared Prisma client. One that stays unknown makes a lead. */
function* storesElsewhere(source: Source): Generator<Report> {
  for (const { expression: call } of source.all<ts.AwaitExpression>(ts.SyntaxKind.AwaitExpression)) {
    if (!isCall(call) || !RECORD_SEARCHES.has(calledName(call)) || calledApi(source, call)?.described) continue;
    const condition = ifCallee(source, call, { kind: 'misses' });
    const sinks = condition ? sinksOfResult(source, call) : {};
    if (!condition || !usedIn(sinks) || cannotMiss(source, call)) continue;
    const reports = crashReports(source, sinks, {
      score: isVouchedFor(source, call, sinks) || mayExist(source, call) ? SCORE.weakLead : SCORE.firm,
      because: `${subjectOf(sinks, call)} is null when no record matches`,
      evidence: [[call, 'the value comes from here']],
      when: [condition],
    });
    yield* unlessShown(source, call, reports);
  }
}

function* pieces(source: Source): Generator<Report> {
  const { paths } = flowOf(source);
  const reports = (node: ts.Node, split: ts.Expression, parts?: ts.Expression): Report[] => {
    const text =
      isCall(split) && calledApi(source, split)?.id === 'language:String#split' ? receiverOf(split) : undefined;
    const sinks = text ? sinksOfMember(source, node) : {};
    if (!text || !sinks.dereference) return [];
    const watched = [paths.of(text), parts && paths.of(parts)].filter((path) => path !== undefined);
    // A test of more than the presence of the text may be about its form.
    const isChecked = controlsOf(sinks.dereference.at, MAX_CONTROLS).some(({ test }) =>
      watched.some((path) => test.path !== path && mayReveal(source, test.ast, path)),
    );
    const because = `${quote(sinks.dereference.at.ast)} is undefined when ${quote(text)} has too few separators`;
    return isChecked
      ? []
      : crashReports(source, sinks, { score: SCORE.lead, because, evidence: [[split, 'it is split here']] });
  };
  for (const { parent, elements } of source.all<ts.ArrayBindingPattern>(ts.SyntaxKind.ArrayBindingPattern))
    for (const element of elements.slice(1))
      if (parent.initializer && ts.isBindingElement(element) && !element.initializer && !element.dotDotDotToken)
        yield* reports(element, parent.initializer);
  for (const { node, from } of memberValues(source))
    if (
      ts.isElementAccessExpression(node) &&
      ts.isNumericLiteral(node.argumentExpression) &&
      node.argumentExpression.text !== '0'
    )
      yield* reports(node, seenThrough(source, from), from);
}

/** A `map` whose callback gives nothing for some elements, and a callback that then goes through its result. */
function* gaps(source: Source): Generator<Report> {
  const { cfgs, paths } = flowOf(source);
  for (const [fn, { nodes, home }] of cfgs) {
    const list = home && isCall(fn.parent) ? receiverOf(fn.parent) : undefined;
    const mapped = list && seenThrough(source, list);
    const item = isFunction(fn) ? fn.parameters[0]?.name : undefined;
    if (!mapped || !isCall(mapped) || calledApi(source, mapped)?.id !== 'language:Array#map') continue;
    if (!item || !ts.isIdentifier(item) || !nodes[0] || (isCall(fn.parent) && fn.parent.arguments.length > 1)) continue;
    const returns = cfgs.get(mapped.arguments[0] ?? mapped)?.exits.filter(({ kind }) => kind === 'return') ?? [];
    const gap =
      returns.find(({ value }) => !value || nullishName(value)) ?? cfgs.get(mapped.arguments[0] ?? mapped)?.end;
    if (!gap || returns.every(({ value }) => !value || nullishName(value))) continue;
    yield* crashReports(source, findSinks(source, nodes[0], paths.ofName(item)), {
      score: SCORE.strongLead,
      because: `${quote(item)} is missing for each element that the mapping gave nothing for`,
      evidence: [[gap.ast, 'the mapping gives nothing here']],
    });
  }
}

export const searchOrSplitResult = defineDetector({
  name: 'search-or-split-result',
  tier: 'firm',
  pattern: 'null_reference',
  typescriptCodes: POSSIBLY_NULL,
  summary: 'The result of a search, a match or a split is assumed to be there.',
  details:
    "Firm for a known library's `findOne` and its like, where a client chooses the key or the file tests the same lookup. `find`, `match`, pieces of a `split` and gaps left by `map` are leads.",
  leavesAlone: 'An earlier `some`, `includes` or length test',
  *check(source) {
    for (const value of libraryValues(source)) {
      const { kind, node, api } = value;
      if (kind !== 'search' || !isCall(node) || cannotMiss(source, node)) continue;
      const reports = libraryReports(
        source,
        value,
        api.behaviour.promise && !mayExist(source, node) ? SCORE.firm : SCORE.strongLead,
      );
      yield* api.behaviour.promise ? unlessShown(source, node, reports) : reports;
    }
    yield* storesElsewhere(source);
    yield* pieces(source);
    yield* gaps(source);
  },
});
