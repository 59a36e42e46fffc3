import ts from 'typescript';
import { flowOf } from '../../../semantics/flow/build-cfg';
import { calledName, callsNamed, isCall, lastName, receiverOf, soleValue } from '../../../semantics/flow/expressions';
import type { AccessPath } from '../../../semantics/flow/access-paths';
import { isAsserted, outermostCallback, mayHaveBeenTested } from '../../../semantics/flow/results';
import { callTaking, unwrap } from '../../../syntax/nodes';
import type { Source } from '../../../syntax/parse';
import { crashReport, subjectOf, suitsPrimitive } from '../crash-reports';
import { sinksOfMember, memberValues } from '../member-values';
import { defineDetector, quote, SCORE, type Report } from '../detector';
import { outsideCollection } from '../request-values';

/** Where a variable's object comes from, if its shape is up to somebody else. */
function originOf(source: Source, { binding }: AccessPath): 'error' | 'parsed' | 'message' | undefined {
  const declaration = binding?.declarations[0]?.parent;
  if (!binding || !declaration) return undefined;
  if (binding.kind === 'catch') return 'error';
  if (ts.isParameter(declaration)) {
    const consumer = callTaking(declaration.parent);
    if ((consumer && calledName(consumer) === 'catch') || (/^err(?:or)?$/.test(binding.name) && !declaration.type))
      return 'error';
    const untyped = !source.typed || /^(?:any|KeyValue|Record<string, any>)$/.test(declaration.type?.getText() ?? '');
    return untyped && /^(?:data|payload|msg|message|body|packet|response|json)$/.test(binding.name)
      ? 'message'
      : undefined;
  }
  const value = soleValue(binding);
  const call = value && ts.isAwaitExpression(value) ? unwrap(value.expression) : value;
  if (!call || !isCall(call)) return undefined;
  return calledName(call) === 'json' || (calledName(call) === 'parse' && lastName(receiverOf(call) ?? call) === 'JSON')
    ? 'parsed'
    : undefined;
}

const WHY = {
  error: 'not everything that is thrown has it',
  parsed: 'the parsed text need not have it',
  message: 'the sender need not include it',
};

const TEXT_METHODS = [
  'toString',
  'trim',
  'toLowerCase',
  'toUpperCase',
  'split',
  'localeCompare',
  'toFixed',
  'toISOString',
  'startsWith',
];

/** Untyped code that converts a field of a record which it was handed: the commonest place for a null to surface. */
function* textFields(source: Source): Generator<Report> {
  const { paths, consumers } = flowOf(source);
  const seen = new Set<ts.Node>();
  for (const call of callsNamed(source, ...TEXT_METHODS)) {
    const field = receiverOf(call);
    const path = field && consumers.has(field) ? paths.of(field) : undefined;
    if (
      !field ||
      !path ||
      path.kind === 'call' ||
      path.root.binding?.kind !== 'parameter' ||
      CERTAIN_FIELD.test(path.name)
    )
      continue;
    const sinks = sinksOfMember(source, field);
    const region = outermostCallback(call);
    if (!sinks.dereference || seen.has(region) || mayHaveBeenTested(source, field)) continue;
    seen.add(region);
    const because = `${quote(field)} may be null or undefined, as nothing checks what the caller put in \`${path.root.name}\``;
    const report = crashReport(source, sinks, { score: SCORE.weakLead, because });
    if (report) yield report;
  }
}

/** Fields that the platform always fills. */
const CERTAIN_FIELD = /^(?:path|pathname|url|originalUrl|method|href|protocol|tagName|nodeName|type|length)$/;

/** Parsed queries and dictionaries made with `Object.create(null)` have no `hasOwnProperty`. */
function* borrowedMethods(source: Source): Generator<Report> {
  for (const call of callsNamed(source, 'hasOwnProperty')) {
    const object = receiverOf(call);
    const path = object && flowOf(source).paths.of(object);
    const enumerated =
      path?.binding?.kind === 'parameter' && path.tests?.some(({ predicate: question }) => question === 'there');
    if (!object || !(enumerated || /^(?:query|body|cookies)$/.test(outsideCollection(source, object) ?? ''))) continue;
    const reason = `${quote(object)} comes from outside and may have no prototype, and calling its \`hasOwnProperty\` then throws a TypeError. Use Object.hasOwn.`;
    yield { at: object, score: SCORE.weakLead, reason };
  }
}

export const unvalidatedInput = defineDetector({
  name: 'unvalidated-input',
  tier: 'lead',
  pattern: 'null_reference',
  summary: 'A field of a request, a message, a reply or a caught error is assumed to be there.',
  leavesAlone: 'A default, a type test or a schema',
  *check(source) {
    if (!source.typed) yield* textFields(source);
    yield* borrowedMethods(source);
    const { paths } = flowOf(source);
    const reported = new Set<AccessPath>();
    for (const { node, from, key } of memberValues(source)) {
      const holder = key && key !== 'constructor' && key !== 'length' ? paths.of(from) : undefined;
      if (!holder || holder.root.kind !== 'variable' || reported.has(holder)) continue;
      const inBody = holder.name === 'body' && outsideCollection(source, from) === 'body';
      const origin = inBody ? 'message' : holder === holder.root ? originOf(source, holder) : undefined;
      if (!origin || isAsserted(node)) continue;
      const sinks = sinksOfMember(source, node);
      const used = sinks.dereference?.at;
      if (!used || holder.tests?.some(({ predicate: question }) => question.includes('instanceof'))) continue;
      // A test of a sibling, such as a type or a code, often says which fields there are.
      const sorted = [...(holder.children?.values() ?? [])].some(({ tests }) =>
        tests?.some((test) => test.id < used.id && test.predicate.startsWith('=')),
      );
      if (sorted && !suitsPrimitive(used.ast)) continue;
      reported.add(holder);
      const because = `${subjectOf(sinks, node)} may be undefined, as ${WHY[origin]}`;
      const report = crashReport(source, sinks, {
        score: inBody ? SCORE.lead : SCORE.weakLead,
        because,
        evidence: [[holder.root.binding?.declarations[0] ?? from, `${quote(from)} arrives here`]],
      });
      if (report) yield report;
    }
  },
});
