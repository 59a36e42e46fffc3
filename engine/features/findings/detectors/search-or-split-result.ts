import ts from 'typescript';
import { flowOf } from '../../../semantics/flow/build-cfg';
import { localFunction } from '../../../semantics/flow/callees';
import {
  calledName,
  callsNamed,
  isCall,
  nullishName,
  receiverOf,
  returnsOf,
  seenThrough,
} from '../../../semantics/flow/expressions';
import { findSinks, type Sinks } from '../../../semantics/flow/nullness';
import {
  sinksOfResult,
  isAsserted,
  outermostCallback,
  mayHaveBeenTested,
  wasConsulted,
} from '../../../semantics/flow/results';
import { callTaking, isFunction, unwrap } from '../../../syntax/nodes';
import type { Source } from '../../../syntax/parse';
import { crashReport, subjectOf, type Cause } from '../crash-reports';
import { sinksOfMember, memberValues } from '../member-values';
import { defineDetector, POSSIBLY_NULL, quote, SCORE } from '../detector';

const RECORD_SEARCHES = [
  'findOne',
  'findOneBy',
  'findById',
  'findByPk',
  'findUnique',
  'findFirst',
  'findOneAndUpdate',
  'findByIdAndUpdate',
];
const ITERATORS = ['filter', 'forEach', 'map', 'some', 'every', 'find', 'sort'];

type Found = [Sinks, Cause];

/** A pattern that matches empty text, and is not tied to both ends, finds that in any text. */
function alwaysMatches(pattern: ts.Expression): boolean {
  const body = ts.isRegularExpressionLiteral(pattern) ? pattern.text.slice(1, pattern.text.lastIndexOf('/')) : '^$';
  if (body.startsWith('^') && body.endsWith('$')) return false;
  try {
    return new RegExp(body).test('');
  } catch {
    return false;
  }
}

function searchOf(
  source: Source,
  call: ts.CallExpression,
): [missing: 'null' | 'undefined', when: string, score: number] | undefined {
  const name = calledName(call);
  const receiver = receiverOf(call);
  const [argument] = call.arguments;
  if (!receiver || !argument) return undefined;
  if (RECORD_SEARCHES.includes(name)) {
    // Any earlier visit to the store may have made or found the record.
    const before = source.text.slice(outermostCallback(call).pos, call.pos);
    return ['null', 'there is no such record', /\bawait\b[^]*\bawait\b/.test(before) ? SCORE.strongLead : SCORE.firm];
  }
  if (name === 'match' || name === 'exec') {
    const pattern = seenThrough(source, name === 'match' ? argument : receiver);
    const isPattern =
      ts.isRegularExpressionLiteral(pattern) ||
      ts.isNewExpression(pattern) ||
      /re(?:gexp?)?$|pattern/i.test(pattern.getText());
    return isPattern &&
      !alwaysMatches(pattern) &&
      !wasConsulted(source, call, name === 'match' ? argument : receiver, ['test'])
      ? ['null', 'the text does not match', SCORE.strongLead]
      : undefined;
  }
  const predicate = call.arguments.some(isFunction) || !!localFunction(source, argument);
  if (
    !predicate ||
    ts.isArrayLiteralExpression(seenThrough(source, receiver)) ||
    wasConsulted(source, call, receiver, ['some', 'includes', 'findIndex', 'push'])
  )
    return undefined;
  return ['undefined', 'no element matches', SCORE.strongLead];
}

function* searches(source: Source): Generator<Found> {
  for (const call of callsNamed(source, 'find', 'findLast', 'match', 'exec', ...RECORD_SEARCHES)) {
    const search = searchOf(source, call);
    if (!search) continue;
    const sinks = sinksOfResult(source, call, RECORD_SEARCHES.includes(calledName(call)) ? undefined : search[0], true);
    if (
      !(sinks.dereference ?? sinks.escape) ||
      (RECORD_SEARCHES.includes(calledName(call)) && !ts.isAwaitExpression(call.parent))
    )
      continue;
    yield [
      sinks,
      {
        score: isAsserted(call) || (sinks.dereference && isAsserted(sinks.dereference.at.ast)) ? SCORE.lead : search[2],
        because: `${subjectOf(sinks, call)} is ${search[0]} when ${search[1]}`,
        evidence: [[call, 'the search']],
      },
    ];
  }
}

function* pieces(source: Source): Generator<Found> {
  const splits = callsNamed(source, 'split');
  const unchecked = (split: ts.CallExpression): boolean => {
    const text = receiverOf(split);
    return (
      !!text &&
      !wasConsulted(source, split, text, ['includes', 'indexOf', 'startsWith', 'match']) &&
      !mayHaveBeenTested(source, text)
    );
  };
  const found = (node: ts.Node, split: ts.CallExpression): Found => {
    const sinks = sinksOfMember(source, node);
    const because = `${quote(sinks.dereference?.at.ast ?? node)} is undefined when ${quote(receiverOf(split) ?? split)} has too few separators`;
    return [sinks, { score: SCORE.lead, because, evidence: [[split, 'it is split here']] }];
  };
  for (const split of splits) {
    const pattern = ts.isVariableDeclaration(split.parent) ? split.parent.name : undefined;
    if (!pattern || !ts.isArrayBindingPattern(pattern) || !unchecked(split)) continue;
    for (const element of pattern.elements.slice(1))
      if (ts.isBindingElement(element) && !element.initializer && !element.dotDotDotToken) yield found(element, split);
  }
  for (const { node, from } of splits.length > 0 ? memberValues(source) : []) {
    if (
      !ts.isElementAccessExpression(node) ||
      !ts.isNumericLiteral(node.argumentExpression) ||
      node.argumentExpression.text === '0'
    )
      continue;
    const split = seenThrough(source, from);
    const counted = flowOf(source).paths.of(from)?.children?.get('length')?.tests;
    if (isCall(split) && calledName(split) === 'split' && !counted && unchecked(split)) yield found(node, split);
  }
}

/** Where a mapping callback gives nothing for some elements: by returning, or by calling back with no result. */
function gapIn(source: Source, mapper: ts.Expression | undefined): ts.Node | undefined {
  const fn = mapper && unwrap(mapper);
  if (!fn || !isFunction(fn)) return undefined;
  const returns = returnsOf(source, fn);
  const gap = returns.find(({ value }) => !value || nullishName(value));
  return returns.some(({ value }) => value && !nullishName(value))
    ? (gap?.at ?? (flowOf(source).cfgs.get(fn)?.fallsOff ? fn : undefined))
    : undefined;
}

function gapInCallbackMap(source: Source, list: ts.Expression): ts.Node | undefined {
  const parameter = flowOf(source).paths.of(list)?.binding?.declarations[0]?.parent;
  const call = parameter && ts.isParameter(parameter) ? callTaking(parameter.parent) : undefined;
  const mapper = call && /^map(?:Limit|Series)?$/.test(calledName(call)) ? call.arguments.at(-2) : undefined;
  const next = mapper && isFunction(mapper) ? mapper.parameters.at(-1)?.name : undefined;
  const uses = next && ts.isIdentifier(next) ? flowOf(source).paths.ofName(next).binding?.references : undefined;
  return uses?.map(({ parent }) => parent).find((node) => isCall(node) && node.arguments.every(nullishName));
}

function* gaps(source: Source): Generator<Found> {
  const { cfgs, paths } = flowOf(source);
  for (const call of callsNamed(source, 'map').length > 0 ? callsNamed(source, ...ITERATORS) : []) {
    const [callback] = call.arguments;
    const list = receiverOf(call);
    const item = callback && isFunction(callback) ? callback.parameters[0]?.name : undefined;
    const start = callback && cfgs.get(callback)?.nodes[0];
    if (!list || !item || !start || !ts.isIdentifier(item)) continue;
    const mapped = seenThrough(source, list);
    const gap =
      isCall(mapped) && calledName(mapped) === 'map'
        ? gapIn(source, mapped.arguments[0])
        : gapInCallbackMap(source, list);
    if (!gap) continue;
    const because = `${quote(item)} is missing for each element that the mapping gave nothing for`;
    yield [
      findSinks(source, start, paths.ofName(item)),
      { score: SCORE.strongLead, because, evidence: [[gap, 'the mapping gives nothing here']] },
    ];
  }
}

export const searchOrSplitResult = defineDetector({
  name: 'search-or-split-result',
  tier: 'firm',
  pattern: 'null_reference',
  typescriptCodes: POSSIBLY_NULL,
  summary: 'The result of a search, a match or a split is assumed to be there.',
  details: 'Firm for `findOne` and its like. `find`, `match`, pieces of a `split` and gaps left by `map` are leads.',
  leavesAlone: 'An earlier `some`, `includes` or length test',
  *check(source) {
    for (const [sinks, cause] of [...searches(source), ...pieces(source), ...gaps(source)]) {
      const report = crashReport(source, sinks, cause);
      if (report) yield report;
    }
  },
});
