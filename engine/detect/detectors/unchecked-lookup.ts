import ts from 'typescript';
import { flowOf } from '../../flow/build-flow';
import { calledName, callsNamed, isCall, receiverOf, seenThrough, soleValue } from '../../flow/expressions';
import type { Path } from '../../flow/paths';
import { fateOfResult, isAsserted, wasAskedAbout, wasConsulted } from '../../flow/results';
import { isFunction, unwrap } from '../../syntax/nodes';
import type { Source } from '../../syntax/parse';
import { crashReport, subjectOf } from '../crash-reports';
import { memberValues } from '../member-values';
import { quote, SCORE, type Report } from '../report';

/** A loop or an iteration callback made the key, most likely from the same collection. */
function isEnumerated(key: Path | undefined): boolean {
  const binding = key?.root.binding;
  if (!binding) return !key;
  const { scope, kind } = binding;
  if (ts.isIterationStatement(scope, false) || /^[ijkn]$|i(?:nde|d)x$/i.test(binding.name)) return true;
  if (kind === 'var' && binding.writes.length > 0) return true;
  const statement = binding.declarations[0]?.parent.parent.parent;
  if (kind !== 'parameter') return !!statement && (ts.isForInStatement(statement) || ts.isForOfStatement(statement));
  return (
    isFunction(scope) &&
    isCall(scope.parent) &&
    /^(?:forEach|map|filter|reduce|some|every|sort|each)$/.test(calledName(scope.parent)) &&
    key === key.root
  );
}

/** The file fills, empties or tests the table, so its entries come and go. */
function isChanging(table: Path): boolean {
  return [...(table.children?.values() ?? [])].some(
    ({ kind, writes, tests, probes }) => kind === 'element' && (writes ?? tests ?? probes),
  );
}

function entryScore(source: Source, node: ts.ElementAccessExpression): number | undefined {
  const { paths } = flowOf(source);
  const key = unwrap(node.argumentExpression);
  const table = paths.of(node.expression);
  if (ts.isNumericLiteral(key)) {
    // The first row of a query, or of what a filter let through.
    const value = seenThrough(source, node.expression);
    const produced =
      ts.isAwaitExpression(value) ||
      (isCall(value) && /^(?:filter|getElementsBy\w+|querySelectorAll|keys|values)$/.test(calledName(value)));
    const counted = table?.children?.get('length')?.tests;
    return key.text === '0' &&
      !counted &&
      (produced || /^(?:rows|files|results|items|choices)$/.test(table?.name ?? '')) &&
      !/Promise\.all/.test(value.getText())
      ? SCORE.weakLead
      : undefined;
  }
  if (!table || ts.isLiteralExpression(key) || isEnumerated(paths.of(key))) return undefined;
  const fixed = soleValue(table.binding);
  if (source.typed && !isChanging(table)) return undefined;
  return isChanging(table) ||
    table.root.binding?.scope === source.tree ||
    (fixed && ts.isObjectLiteralExpression(fixed)) ||
    table.root.kind === 'this'
    ? SCORE.weakLead
    : undefined;
}

export function* uncheckedLookup(source: Source): Generator<Report> {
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
  const reported = new Set<string>();
  for (const [node, table, score] of lookups) {
    const fate = score ? fateOfResult(source, node, 'undefined') : {};
    const place = `${fate.crash?.use.body.node.pos} ${paths.of(table)?.id}`;
    if (!score || !fate.crash || reported.has(place)) continue;
    if (wasConsulted(source, node, table, ['has', 'set', 'hasOwnProperty', 'push']) || wasAskedAbout(source, node))
      continue;
    reported.add(place);
    const report = crashReport(source, fate, {
      score,
      because: `${subjectOf(fate, node)} is undefined when ${quote(table)} has no such entry`,
      evidence: [[node, 'the lookup']],
    });
    if (report) yield report;
  }
}
