import ts from 'typescript';
import { flowOf } from '../../flow/build-flow';
import { calledName, callTaking, isCall, lastName, receiverOf, soleValue } from '../../flow/expressions';
import type { Path } from '../../flow/paths';
import { isAsserted } from '../../flow/results';
import { unwrap } from '../../syntax/nodes';
import type { Source } from '../../syntax/parse';
import { crashReport, subjectOf, suitsPrimitive } from '../crash-reports';
import { fateOfMember, memberValues } from '../member-values';
import { quote, SCORE, type Report } from '../report';
import { outsideCollection } from '../request-values';

/** Where a variable's object comes from, if its shape is up to somebody else. */
function originOf(source: Source, { binding }: Path): 'error' | 'parsed' | 'message' | undefined {
  const declaration = binding?.declarations[0]?.parent;
  if (!binding || !declaration) return undefined;
  if (binding.kind === 'catch') return 'error';
  if (ts.isParameter(declaration)) {
    const taker = callTaking(declaration.parent);
    if ((taker && calledName(taker) === 'catch') || (/^err(?:or)?$/.test(binding.name) && !declaration.type))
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

export function* unvalidatedInput(source: Source): Generator<Report> {
  const { paths } = flowOf(source);
  const reported = new Set<Path>();
  for (const { node, from, key } of memberValues(source)) {
    const holder = key && key !== 'constructor' && key !== 'length' ? paths.of(from) : undefined;
    if (!holder || holder.root.kind !== 'variable' || reported.has(holder)) continue;
    const inBody = holder.name === 'body' && outsideCollection(source, from) === 'body';
    const origin = inBody ? 'message' : holder === holder.root ? originOf(source, holder) : undefined;
    if (!origin || isAsserted(node)) continue;
    const fate = fateOfMember(source, node);
    const used = fate.crash?.use;
    if (!used || holder.tests?.some(({ question }) => question.includes('instanceof'))) continue;
    // A test of a sibling, such as a type or a code, often says which fields there are.
    const sorted = [...(holder.children?.values() ?? [])].some(({ tests }) =>
      tests?.some((test) => test.id < used.id && test.question.startsWith('=')),
    );
    if (sorted && !suitsPrimitive(used.node)) continue;
    reported.add(holder);
    const because = `${subjectOf(fate, node)} may be undefined, as ${WHY[origin]}`;
    const report = crashReport(source, fate, {
      score: inBody ? SCORE.lead : SCORE.weakLead,
      because,
      evidence: [[holder.root.binding?.declarations[0] ?? from, `${quote(from)} arrives here`]],
    });
    if (report) yield report;
  }
}
