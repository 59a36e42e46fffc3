import ts from 'typescript';
import { flowOf } from '../../../semantics/flow/build-cfg';
import {
  calledName,
  callsNamed,
  isAccess,
  isCall,
  receiverOf,
  seenThrough,
  soleValue,
} from '../../../semantics/flow/expressions';
import type { AccessPath } from '../../../semantics/flow/access-paths';
import { sinksOfResult, isAsserted, mayHaveBeenTested, wasConsulted } from '../../../semantics/flow/results';
import { enclosingFunction, unwrap } from '../../../syntax/nodes';
import type { Source } from '../../../syntax/parse';
import { crashReport, subjectOf } from '../crash-reports';
import { isEnumerated } from '../enumerated-keys';
import { memberValues } from '../member-values';
import { defineDetector, POSSIBLY_NULL, quote, SCORE } from '../detector';

/** The file fills, empties or tests the table, so its entries come and go. */
function isChanging(table: AccessPath): boolean {
  return [...(table.children?.values() ?? [])].some(
    ({ kind, writes, tests, optionalAccesses }) => kind === 'element' && (writes ?? tests ?? optionalAccesses),
  );
}

const isCounted = (list: AccessPath | undefined): boolean => !!list?.children?.get('length')?.tests;

/** `list && list[0].name` asks whether there is a list, and an empty one passes. */
function isFirstOfTestedList(source: Source, node: ts.Expression): boolean {
  if (!ts.isElementAccessExpression(node) || !ts.isNumericLiteral(node.argumentExpression)) return false;
  const list = flowOf(source).paths.of(node.expression);
  return !!list?.tests?.every(({ predicate: question }) => question === 'truthy') && !list.children?.has('length');
}

function entryScore(source: Source, node: ts.ElementAccessExpression): number | undefined {
  const { paths } = flowOf(source);
  const key = unwrap(node.argumentExpression);
  const table = paths.of(node.expression);
  if (ts.isNumericLiteral(key)) {
    // The first of a list that can be empty: rows of a query, what a filter let through, anything with a plural name.
    const value = seenThrough(source, node.expression);
    const produced =
      ts.isAwaitExpression(value) ||
      (isCall(value) && /^(?:filter|getElementsBy\w+|querySelectorAll|keys|values)$/.test(calledName(value)));
    const plural =
      /[^s]s$|List$|^children$/.test(table?.name ?? '') &&
      !ts.isArrayLiteralExpression(value) &&
      !(isCall(value) && /^(?:split|match|exec)$/.test(calledName(value)));
    return key.text === '0' && !isCounted(table) && (produced || plural) && !/Promise\.all/.test(value.getText())
      ? SCORE.weakLead
      : undefined;
  }
  if (!table || ts.isLiteralExpression(key) || isEnumerated(paths.of(key))) return undefined;
  const fixed = soleValue(table.binding);
  // A key that is a field of some record, such as `users[post.author]`, comes from data.
  if (isAccess(key) && !(source.typed && fixed)) return SCORE.weakLead;
  if (source.typed && !isChanging(table)) return undefined;
  return isChanging(table) ||
    table.root.binding?.scope === source.tree ||
    (fixed && ts.isObjectLiteralExpression(fixed)) ||
    table.root.kind === 'this'
    ? SCORE.weakLead
    : undefined;
}

export const uncheckedLookup = defineDetector({
  name: 'unchecked-lookup',
  tier: 'lead',
  pattern: 'null_reference',
  typescriptCodes: POSSIBLY_NULL,
  summary: 'An entry of a table, a map or a list is assumed to exist.',
  leavesAlone: 'A key from the same table; a `has` or length test',
  *check(source) {
    const { paths } = flowOf(source);
    const lookups: [ts.Expression, ts.Expression, number | undefined][] = [];
    for (const { node, from, key } of memberValues(source))
      if (!key && ts.isElementAccessExpression(node)) lookups.push([node, from, entryScore(source, node)]);
    const maps = new Set(callsNamed(source, 'set', 'has', 'delete').map((call) => paths.of(receiverOf(call) ?? call)));
    for (const call of callsNamed(source, 'get')) {
      const [key] = call.arguments;
      const map = receiverOf(call);
      if (
        !key ||
        !map ||
        call.arguments.length > 1 ||
        ts.isLiteralExpression(key) ||
        !paths.of(map) ||
        !maps.has(paths.of(map))
      )
        continue;
      if (!isAsserted(call) || !isEnumerated(paths.of(key))) lookups.push([call, map, SCORE.weakLead]);
    }
    for (const call of source.typed ? [] : callsNamed(source, 'pop', 'shift', 'at')) {
      const list = receiverOf(call);
      const value = list && seenThrough(source, list);
      if (list && value && !isCounted(paths.of(list)) && !(isCall(value) && calledName(value) === 'split'))
        lookups.push([call, list, SCORE.weakLead]);
    }
    const reported = new Set<string>();
    for (const [node, table, score] of lookups) {
      const sinks = score ? sinksOfResult(source, node, 'undefined', true) : {};
      if (!score || !(sinks.dereference ?? sinks.escape)) continue;
      const place = `${enclosingFunction(node)?.pos} ${paths.of(table)?.id}`;
      if (reported.has(place)) continue;
      if (wasConsulted(source, node, table, ['has', 'set', 'hasOwnProperty', 'push'])) continue;
      if (!isFirstOfTestedList(source, node) && mayHaveBeenTested(source, node)) continue;
      reported.add(place);
      const report = crashReport(source, sinks, {
        score,
        because: `${subjectOf(sinks, node)} is undefined when ${quote(table)} has no such entry`,
        evidence: [[node, 'the lookup']],
      });
      if (report) yield report;
    }
  },
});
