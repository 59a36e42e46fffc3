import ts from 'typescript';
import { calledName, callsNamed, isCaught, lastName, receiverOf } from '../../../semantics/flow/expressions';
import { callTaking, enclosingFunction, withWrappers } from '../../../syntax/nodes';
import type { Source } from '../../../syntax/parse';
import { scopesOf } from '../../../syntax/scopes';
import { defineDetector, quote, SCORE } from '../detector';

const STREAMS = ['createReadStream', 'createWriteStream', 'spawn', 'fork', 'createGunzip', 'createInflate'];
const SOCKETS = ['request', 'get', 'connect', 'createConnection', 'createSocket', 'watch'];
const FILE_CALLS = [
  'writeFileSync',
  'appendFileSync',
  'readFileSync',
  'unlinkSync',
  'renameSync',
  'statSync',
  'lstatSync',
  'rmdirSync',
  'readdirSync',
];

/** The emitter stays in this file: it is not returned, stored in a field or given to another function. */
function staysHere(source: Source, call: ts.CallExpression): boolean {
  const { parent } = withWrappers(call);
  const uses = ts.isVariableDeclaration(parent) ? (scopesOf(source).bindingOf(parent.name)?.references ?? []) : [call];
  return uses.every((use) => {
    const consumer = callTaking(use);
    return consumer
      ? calledName(consumer) === 'pipe'
      : ts.isPropertyAccessExpression(use.parent) || ts.isExpressionStatement(use.parent);
  });
}

export const unhandledIoError = defineDetector({
  name: 'unhandled-io-error',
  tier: 'lead',
  pattern: 'unhandled_error',
  summary: 'A stream, socket, child process or file call can fail where nothing listens or catches.',
  leavesAlone: '`pipeline`; a stream that is handed on',
  *check(source) {
    const sockets = callsNamed(source, ...SOCKETS).filter((call) =>
      /^(?:https?|net|tls|dgram|fs)$/.test(lastName(receiverOf(call) ?? call)),
    );
    for (const call of [...callsNamed(source, ...STREAMS), ...sockets]) {
      if (
        !staysHere(source, call) ||
        /['"]error['"]/.test((enclosingFunction(call) ?? source.tree).getText(source.tree))
      )
        continue;
      const reason = `Nothing listens for "error" on ${quote(call)}, so a failure is an uncaught exception that ends the process.`;
      yield { at: call, score: SCORE.lead, reason };
    }
    for (const call of callsNamed(source, ...FILE_CALLS)) {
      const fn = enclosingFunction(call);
      const consumer = fn && callTaking(fn);
      if (
        !fn ||
        isCaught(call) ||
        !consumer ||
        !/^(?:setTimeout|setInterval|on|once|watch)$/.test(calledName(consumer))
      )
        continue;
      const reason = `${quote(call.expression)} throws on a disk error, and in a callback of \`${calledName(consumer)}\` nothing can catch that, so the process ends.`;
      yield { at: call, score: SCORE.weakLead, reason, evidence: [[consumer, 'the callback is handed over here']] };
    }
  },
});
