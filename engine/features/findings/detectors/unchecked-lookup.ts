import ts from 'typescript';
import { append } from '../../../base/multimap';
import type { AccessPath } from '../../../semantics/flow/access-paths';
import { flowOf } from '../../../semantics/flow/build-cfg';
import {
  isAccess,
  isCall,
  lastName,
  operatorOf,
  receiverOf,
  seenThrough,
  soleValue,
} from '../../../semantics/flow/expressions';
import { mayBeKnown, sinksOfResult } from '../../../semantics/flow/results';
import { isPrimitiveMember } from '../../../semantics/libraries/api';
import { ARRAY } from '../../../semantics/libraries/library';
import { calledApi } from '../../../semantics/symbols/api';
import { enclosingFunction, unwrap, withWrappers } from '../../../syntax/nodes';
import { perSource, type Source } from '../../../syntax/parse';
import { crashReports, subjectOf } from '../crash-reports';
import { defineDetector, POSSIBLY_NULL, quote, SCORE, type Report } from '../detector';
import { isEnumerated } from '../enumerated-keys';
import { isVouchedFor, libraryReports, libraryValues } from '../library-values';
import { memberValues, sinksOfMember } from '../member-values';

/** More reports than this on tables of one name repeat one assumption. */
const MAX_ALIKE = 3;

/** The tables whose entries the file sets or tests, so that they come and go. */
const changingTables = perSource((source) => {
  const entries = flowOf(source).paths.all.filter(({ kind, writes, tests }) => kind === 'element' && (writes ?? tests));
  return new Set<AccessPath | undefined>(entries.map(({ parent }) => parent));
});

/** The list is written out, or is a tuple or a text, or comes from a call that always gives a first item. */
function hasFirst(source: Source, list: ts.Expression): boolean {
  const found = seenThrough(source, list);
  const value = ts.isAwaitExpression(found) ? unwrap(found.expression) : found;
  if (ts.isArrayLiteralExpression(value)) return value.elements.some((element) => !ts.isSpreadElement(element));
  if (isCall(value)) return !!calledApi(source, value)?.behaviour.nonEmpty;
  // An item of a list of lists is a pair or a row.
  const path = flowOf(source).paths.of(list);
  return !path || path.kind === 'element' || (!path.parent && isEnumerated(source, path));
}

function isLastIndex(source: Source, list: AccessPath, key: ts.Expression): boolean {
  const length = list.children?.get('length');
  return (
    !!length &&
    ts.isBinaryExpression(key) &&
    operatorOf(key) === ts.SyntaxKind.MinusToken &&
    flowOf(source).paths.of(key.left) === length
  );
}

/** `const [row] = await query()`. A pattern with several names takes a tuple apart. */
function* firstItems(source: Source): Generator<[table: ts.Expression, Report[]]> {
  for (const { parent, elements } of source.all<ts.ArrayBindingPattern>(ts.SyntaxKind.ArrayBindingPattern)) {
    const [element, second] = elements;
    const list = ts.isVariableDeclaration(parent) && parent.initializer && unwrap(parent.initializer);
    if (!list || second || !element || !ts.isBindingElement(element) || element.initializer) continue;
    const isList = ts.isAwaitExpression(list) || (isCall(list) && calledApi(source, list)?.behaviour.returns === ARRAY);
    const sinks = isList && !element.dotDotDotToken && !hasFirst(source, list) ? sinksOfMember(source, element) : {};
    // A first item that is used as a list is the rows of a result such as `[rows, fields]`.
    const use = sinks.dereference && withWrappers(sinks.dereference.at.ast).parent;
    if (!use || !isAccess(use) || !lastName(use) || isPrimitiveMember(lastName(use))) continue;
    const because = `${quote(element.name)} is undefined when the list that it is taken from is empty`;
    yield [list, crashReports(source, sinks, { score: SCORE.weakLead, because, evidence: [[element, 'the lookup']] })];
  }
}

function canMiss(source: Source, { expression, argumentExpression }: ts.ElementAccessExpression): boolean {
  const { paths } = flowOf(source);
  const key = unwrap(argumentExpression);
  if (ts.isNumericLiteral(key)) return key.text === '0' && !hasFirst(source, expression);
  const table = paths.of(expression);
  if (table && isLastIndex(source, table, key)) return !hasFirst(source, expression);
  if (!table || isEnumerated(source, paths.of(key))) return false;
  if (changingTables(source).has(table)) return true;
  // A key that is a parameter or a field, as in `users[post.author]`, comes from data. Types settle that of a fixed table.
  const isData = isAccess(key) || paths.of(key)?.binding?.kind === 'parameter';
  return isData && !(source.typed && (soleValue(table.binding) || table.binding?.kind === 'import'));
}

function* lookups(source: Source): Generator<[table: ts.Expression, Report[]]> {
  for (const { node, from, key } of memberValues(source)) {
    if (key || !ts.isElementAccessExpression(node) || !canMiss(source, node)) continue;
    const sinks = sinksOfResult(source, node, 'undefined');
    // A cast says what an entry is, and only `!` that there is one.
    const isCast = ts.isAsExpression(node.parent) && ts.isNumericLiteral(node.argumentExpression);
    if (
      !sinks.dereference ||
      (isCast ? mayBeKnown(source, node, sinks.dereference.at) : isVouchedFor(source, node, sinks))
    )
      continue;
    const isEnd = ts.isNumericLiteral(node.argumentExpression) || ts.isBinaryExpression(node.argumentExpression);
    const occasion = isEnd ? 'is empty' : 'has no such entry';
    const because = `${subjectOf(sinks, node)} is undefined when ${quote(from)} ${occasion}`;
    yield [from, crashReports(source, sinks, { score: SCORE.weakLead, because, evidence: [[node, 'the lookup']] })];
  }
  yield* firstItems(source);
  for (const value of libraryValues(source)) {
    const call = value.kind === 'entry' && isCall(value.node) ? value.node : undefined;
    const table = call && receiverOf(call);
    if (!table) continue;
    const [key] = call.arguments;
    const isKeyed = !!key && !ts.isNumericLiteral(key) && !ts.isPrefixUnaryExpression(key);
    if (isKeyed ? !isEnumerated(source, flowOf(source).paths.of(key)) : !hasFirst(source, table))
      yield [table, libraryReports(source, value, SCORE.weakLead)];
  }
}

export const uncheckedLookup = defineDetector({
  name: 'unchecked-lookup',
  tier: 'lead',
  pattern: 'null_reference',
  typescriptCodes: POSSIBLY_NULL,
  summary: 'An entry of a table or a map, or the first or last item of a list, is assumed to exist.',
  leavesAlone: 'A key from the same table; a `has` or length test',
  *check(source) {
    const reported = new Set<string>();
    const byName = new Map<string, Report[]>();
    for (const [table, reports] of lookups(source)) {
      // One report for a table in a function is enough.
      const place = `${enclosingFunction(table)?.pos} ${flowOf(source).paths.of(table)?.id ?? -table.end}`;
      if (reports.length === 0 || reported.has(place)) continue;
      reported.add(place);
      for (const report of reports) append(byName, lastName(table) || place, report);
    }
    for (const reports of byName.values()) yield* reports.slice(0, MAX_ALIKE);
  },
});
