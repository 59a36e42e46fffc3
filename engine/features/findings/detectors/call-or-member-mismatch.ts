import ts from 'typescript';
import { append } from '../../../base/multimap';
import type { AccessPath } from '../../../semantics/flow/access-paths';
import { flowOf } from '../../../semantics/flow/build-cfg';
import { calledName, isAccess, isCall, isCaught, lastName } from '../../../semantics/flow/expressions';
import { thisHolder } from '../../../syntax/nodes';
import type { Source } from '../../../syntax/parse';
import { scopesOf } from '../../../syntax/scopes';
import { ifCallee } from '../callee-claims';
import { lendsThis, memberNamed } from '../classes';
import { defineDetector, SCORE, type Report } from '../detector';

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

/** Nothing in the file can give the class more members than it spells out. */
function isClosed(source: Source, owner: ts.ClassLikeDeclaration): boolean {
  if (owner.heritageClauses || owner.modifiers?.some(ts.isDecorator) || lendsThis(source, owner)) return false;
  const binding = owner.name && scopesOf(source).bindingOf(owner.name);
  return !binding?.references.some(
    ({ parent }) =>
      ts.isExpressionWithTypeArguments(parent) ||
      isCall(parent) ||
      (isAccess(parent) && lastName(parent) === 'prototype'),
  );
}

/** `this.a()` and `this.a.b`, where the class neither declares `a` nor assigns or tests it. */
function missingMembers(source: Source): Report[] {
  const byClass = new Map<ts.Node, Report[]>();
  const { paths } = flowOf(source);
  const reported = new Set<AccessPath>();
  for (const { parent: access } of source.all(ts.SyntaxKind.ThisKeyword)) {
    const use = access.parent;
    if (!ts.isPropertyAccessExpression(access) || !(isAccess(use) || isCall(use)) || use.expression !== access)
      continue;
    const name = access.name.text;
    const path = paths.of(access);
    if (!path || path.writes || path.tests || path.optionalAccesses || use.questionDotToken || reported.has(path))
      continue;
    reported.add(path);
    const owner = thisHolder(access)?.parent;
    if (name in Object.prototype || !owner || !ts.isClassLike(owner)) continue;
    if (memberNamed(owner, name) || !isClosed(source, owner)) continue;
    append(byClass, owner, {
      at: access,
      // Code that we cannot see is more likely to set a field than to add a method.
      score: isCall(use) ? SCORE.firm : SCORE.strongLead,
      reason: `The class has no \`${name}\`, and no subclass or other file gives it one, so this throws a TypeError.`,
      evidence: [[owner, 'the class']],
      when: [{ kind: 'no-member', name }],
    });
  }
  // A class that lacks several has its methods called on some other object.
  return [...byClass.values()].flatMap((reports) => (reports.length === 1 ? reports : []));
}

export const callOrMemberMismatch = defineDetector({
  name: 'call-or-member-mismatch',
  tier: 'firm',
  pattern: 'type_mismatch',
  typescriptCodes: [2339, 2551, 2554],
  summary: 'A call does not fit its function, or names a member that is defined nowhere.',
  details:
    'Firm, in JavaScript, for a missing argument that is dereferenced, and for a method of `this` that nothing defines. Unknown fields and extra arguments are leads.',
  leavesAlone: 'Optional and rest parameters; classes with a base or a mixin',
  *check(source) {
    // The compiler refuses all of these in TypeScript, where overloads and merged declarations would also mislead us.
    if (source.typed) return;
    yield* wrongCounts(source);
    yield* missingMembers(source);
  },
});
