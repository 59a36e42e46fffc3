import ts from 'typescript';
import { flowOf } from '../../../semantics/flow/build-cfg';
import {
  calledName,
  contains,
  isAccess,
  isCall,
  isCaught,
  lastName,
  receiverOf,
  within,
} from '../../../semantics/flow/expressions';
import { isWritten, thisHolder } from '../../../syntax/nodes';
import type { Source } from '../../../syntax/parse';
import { scopesOf } from '../../../syntax/scopes';
import { ifCallee } from '../callee-claims';
import { defineDetector, quote, SCORE, type Report } from '../detector';

const MAX_REPEATS_SHOWN = 4;

/** Nearly every call is a claim, so the first stands for all that give one callee as many arguments. */
function wrongCounts(source: Source): Iterable<Report> {
  const { paths } = flowOf(source);
  const reports = new Map<string, Report>();
  for (const call of source.all<ts.CallExpression>(ts.SyntaxKind.CallExpression)) {
    const given = call.arguments.length;
    const condition = ifCallee(source, call, { kind: 'misfits', given });
    if (!condition || call.arguments.some(ts.isSpreadElement)) continue;
    const score = isCaught(call) ? SCORE.lead : SCORE.firm;
    const key = `${paths.of(call.expression)?.id ?? -call.end} ${given} ${score}`;
    const first = reports.get(key);
    if (!first)
      reports.set(key, { at: call.expression, score, reason: `\`${calledName(call)}\` is called`, when: [condition] });
    else if ((first.evidence ??= []).length < MAX_REPEATS_SHOWN) first.evidence.push([call, 'also here']);
  }
  return reports.values();
}

/** Two calls of one method pass the same arguments, one of them a place further along. */
function* shiftedArguments(source: Source): Generator<Report> {
  const byCallee = new Map<string, ts.CallExpression[]>();
  for (const call of source.all<ts.CallExpression>(ts.SyntaxKind.CallExpression)) {
    const receiver = call.arguments.length >= 2 ? receiverOf(call) : undefined;
    if (
      !receiver ||
      /^(?:log|warn|error|info|debug|join|resolve|assign|push|concat|call|apply|bind|emit|max|min|format)$/.test(
        calledName(call),
      )
    )
      continue;
    const key = `${lastName(receiver)}.${calledName(call)}`;
    if (!byCallee.get(key)?.push(call)) byCallee.set(key, [call]);
  }
  const texts = (call: ts.CallExpression, from: number): string =>
    call.arguments
      .slice(from, from + 2)
      .map((node) => node.getText(source.tree))
      .join();
  for (const calls of byCallee.values()) {
    if (calls.length > 20 || calls.every((call) => call.arguments.length === calls[0]?.arguments.length)) continue;
    for (const call of calls) {
      if (call.arguments.length < 3 || call.arguments.slice(0, 2).some(ts.isLiteralExpression)) continue;
      const longer = calls.find(
        (other) => other.arguments.length === call.arguments.length + 1 && texts(other, 1) === texts(call, 0),
      );
      if (!longer) continue;
      const reason = `${quote(call.expression)} gets the same arguments as in another call, but one place earlier, so the first may be missing.`;
      yield { at: call.expression, score: SCORE.lead, reason, evidence: [[longer, 'the other call']] };
    }
  }
}

/** Nothing in the file can give the class more members than it spells out. */
function isClosed(source: Source, owner: ts.ClassLikeDeclaration): boolean {
  if (owner.heritageClauses || owner.modifiers?.some(ts.isDecorator)) return false;
  const binding = owner.name && scopesOf(source).bindingOf(owner.name);
  const extended = binding?.references.some(
    ({ parent }) =>
      ts.isExpressionWithTypeArguments(parent) ||
      isCall(parent) ||
      (isAccess(parent) && lastName(parent) === 'prototype'),
  );
  const opened = within(source, owner, ts.SyntaxKind.ThisKeyword).some(
    ({ parent }) =>
      (ts.isElementAccessExpression(parent) && isWritten(parent)) || (isCall(parent) && calledName(parent) !== 'bind'),
  );
  return !extended && !opened;
}

const words = (name: string): string[] => name.toLowerCase().match(/[a-z]{2}/g) ?? [];

/** Spelled so much alike that one was surely meant for the other. */
function isNear(a: string, b: string): boolean {
  const [x, y] = [a.toLowerCase().replace(/^[_#]/, ''), b.toLowerCase().replace(/^[_#]/, '')];
  return (
    x === y ||
    (words(x).length > 2 &&
      Math.abs(x.length - y.length) <= 2 &&
      (x.slice(0, 4) === y.slice(0, 4) || x.slice(-4) === y.slice(-4)))
  );
}

function* missingMethods(source: Source): Generator<Report> {
  for (const { nodes: cfgNodes } of flowOf(source).cfgs.values()) {
    for (const { kind, ast: call, path: self } of cfgNodes) {
      if (kind !== 'call' || self?.kind !== 'this' || !isCall(call) || call.questionDotToken) continue;
      const name = calledName(call);
      const owner = thisHolder(call)?.parent;
      if (!name || name in Object.prototype || !owner || !ts.isClassLike(owner) || !contains(owner, call)) continue;
      const members = owner.members.map((member) => (member.name as ts.Identifier | undefined)?.text ?? '');
      const member = self.children?.get(name);
      if (members.includes(name) || member?.writes || member?.tests || !isClosed(source, owner)) continue;
      if (source.text.includes(`.${name} =`)) continue;
      const twin = owner.members.find((_, index) => isNear(name, members[index] ?? ''));
      // Without a name that was surely meant, a subclass, a `bind` or other code may well supply the method.
      const score = twin ? SCORE.firm : SCORE.strongLead;
      const reason = `The class defines no \`${name}\`, so this call throws a TypeError.`;
      yield {
        at: call.expression,
        score,
        reason,
        evidence: twin ? [[twin, 'this may be the method meant']] : [[owner, 'the class']],
      };
    }
  }
}

export const callOrMemberMismatch = defineDetector({
  name: 'call-or-member-mismatch',
  tier: 'firm',
  pattern: 'type_mismatch',
  typescriptCodes: [2339, 2551, 2554],
  summary: 'A call does not fit its function, or names a method that is defined nowhere.',
  details:
    'Firm, in JavaScript, for a missing argument that is dereferenced, and for a misspelt method of the class. Extra or shifted arguments and other unknown methods are leads.',
  leavesAlone: 'Optional and rest parameters; classes with a base or a mixin',
  *check(source) {
    // The compiler refuses all of these in TypeScript, where overloads and merged declarations would also mislead us.
    if (source.typed) return;
    yield* wrongCounts(source);
    yield* shiftedArguments(source);
    yield* missingMethods(source);
  },
});
