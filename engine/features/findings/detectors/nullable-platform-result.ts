import ts from 'typescript';
import {
  calledName,
  callsNamed,
  isCall,
  lastName,
  nullishName,
  receiverOf,
  seenThrough,
} from '../../../semantics/flow/expressions';
import { sinksOfResult, isAsserted, mayHaveBeenTested, wasConsulted } from '../../../semantics/flow/results';
import { callTaking } from '../../../syntax/nodes';
import type { Source } from '../../../syntax/parse';
import { scopesOf } from '../../../syntax/scopes';
import { crashReport, subjectOf } from '../crash-reports';
import { sinksOfMember, memberValues } from '../member-values';
import { defineDetector, POSSIBLY_NULL, SCORE } from '../detector';
import { isRequest, memberRead, outsideCollection } from '../request-values';

type Api = [score: number, missing: 'null' | 'undefined', when: string];

const DOM = ['querySelector', 'getElementById', 'closest', 'getAttribute', 'getSelection', 'elementFromPoint'];

/** What a receiver is called, and what it was made from. */
function namesOf(source: Source, receiver: ts.Expression): string {
  const value = seenThrough(source, receiver);
  return `${lastName(receiver)} ${isCall(value) || ts.isNewExpression(value) ? calledName(value) : lastName(value)}`;
}

function apiOf(source: Source, call: ts.CallExpression): Api | undefined {
  const name = calledName(call);
  const receiver = receiverOf(call);
  if (name === 'prompt') {
    const global = receiver ? lastName(receiver) === 'window' : !scopesOf(source).bindingOf(call.expression);
    return global ? [SCORE.firm, 'null', 'the user cancels'] : undefined;
  }
  if (!receiver) return undefined;
  if (DOM.includes(name)) return [SCORE.weakLead, 'null', 'the page has no such element or value'];
  const names = namesOf(source, receiver);
  const [key] = call.arguments;
  if (!key || call.arguments.length > 1) return undefined;
  if (name === 'getItem')
    return /\b(?:local|session|Async)Storage\b/.test(names)
      ? [SCORE.firm, 'null', 'nothing is stored under that key']
      : undefined;
  if (ts.isStringLiteralLike(key) && /^host$/i.test(key.text)) return undefined;
  if (isRequest(source, receiver) && lastName(receiver) !== 'ctx')
    return [lastName(receiver) === 'req' ? SCORE.firm : SCORE.lead, 'undefined', 'the client omits that header'];
  if (name !== 'get') return undefined;
  if (/\b[hH]eaders\b/.test(names) && !/\bMap\b/.test(names)) return [SCORE.firm, 'null', 'that header is absent'];
  return /[sS]earchParams\b|\b[fF]ormData\b/.test(names) ? [SCORE.firm, 'null', 'that parameter is absent'] : undefined;
}

/** `JSON.parse(null)` is null, so parsing a stored item only moves the crash. */
function throughParsing(call: ts.CallExpression): ts.CallExpression {
  const consumer = callTaking(call);
  return consumer && calledName(consumer) === 'parse' && lastName(receiverOf(consumer) ?? consumer) === 'JSON'
    ? consumer
    : call;
}

const COLLECTIONS = {
  headers: [SCORE.firm, 'that header is absent'],
  query: [SCORE.firm, 'the URL lacks that parameter'],
  cookies: [SCORE.strongLead, 'that cookie is not set'],
  env: [SCORE.lead, 'that variable is not set'],
} as const;

export const nullablePlatformResult = defineDetector({
  name: 'nullable-platform-result',
  tier: 'firm',
  pattern: 'null_reference',
  typescriptCodes: POSSIBLY_NULL,
  summary: 'A header, query parameter, stored item or other optional platform value is used unchecked.',
  details: '`prompt` counts too. DOM lookups, refs and environment variables are leads.',
  leavesAlone: 'A `has`, a `set` or a test of the same call before it',
  *check(source) {
    for (const call of callsNamed(source, 'get', 'header', 'getItem', 'prompt', ...DOM)) {
      const api = apiOf(source, call);
      if (!api) continue;
      const [score, missing, when] = api;
      const value = throughParsing(call);
      const sinks = sinksOfResult(source, value, missing, true);
      if (
        !(sinks.dereference ?? sinks.escape) ||
        wasConsulted(source, call, receiverOf(call), ['has', 'set', 'append', 'setItem', 'hasAttribute'])
      )
        continue;
      if (value !== call && wasConsulted(source, call, receiverOf(call), ['getItem'])) continue;
      const excused = isAsserted(value) || isAsserted(call) || mayHaveBeenTested(source, call);
      const because = `${subjectOf(sinks, value)} is ${missing} when ${when}`;
      const report = crashReport(source, sinks, {
        score: excused ? Math.min(score, SCORE.lead) : score,
        because,
        evidence: [[call, 'the value comes from here']],
      });
      if (report) yield report;
    }
    for (const { node, from, key } of source.text.includes('useRef') ? memberValues(source) : []) {
      const ref = key === 'current' ? seenThrough(source, from) : undefined;
      if (!ref || !isCall(ref) || calledName(ref) !== 'useRef' || !ref.arguments.every(nullishName)) continue;
      const sinks = sinksOfMember(source, node);
      const because = `${subjectOf(sinks, node)} is null before the element mounts and after it unmounts`;
      const report = crashReport(source, sinks, {
        score: SCORE.weakLead,
        because,
        evidence: [[ref, 'the ref starts empty']],
      });
      if (report) yield report;
    }
    // A schema or a validating middleware may have made the values certain.
    const validates = /validat|schema|celebrate/i.test(source.text);
    for (const { node, from, key } of /\.(?:query|headers|cookies|env)\b/.test(source.text)
      ? memberValues(source)
      : []) {
      const collection = outsideCollection(source, from);
      if (!collection || collection === 'body' || !key || key === 'host' || key in Map.prototype || key === 'append')
        continue;
      const sinks = sinksOfMember(source, node);
      if (!sinks.dereference) continue;
      const [score, when] = COLLECTIONS[collection];
      const ofReply = collection === 'headers' && !isRequest(source, memberRead(source, from)?.from ?? from);
      const excused = isAsserted(node) || ofReply || (collection === 'query' && (validates || source.typed));
      const because = `${subjectOf(sinks, node)} is undefined when ${when}`;
      const report = crashReport(source, sinks, {
        score: excused ? SCORE.lead : score,
        because,
        evidence: [[node, 'the value comes from here']],
      });
      if (report) yield report;
    }
  },
});
