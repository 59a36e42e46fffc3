import ts from 'typescript';
import { isAccess, lastName } from '../../semantics/flow/expressions';
import type { Sinks } from '../../semantics/flow/nullness';
import { withWrappers } from '../../syntax/nodes';
import type { Source } from '../../syntax/parse';
import { ifCallee } from './callee-claims';
import { quote, SCORE, type Report } from './detector';

const PRIMITIVE_MEMBERS = new Set([String, Number].flatMap(({ prototype }) => Object.getOwnPropertyNames(prototype)));

/** The use would work on `''` or `0`, so a test for truth near it need not be about null. */
export function suitsPrimitive(used: ts.Node): boolean {
  const { parent } = withWrappers(used);
  if (ts.isElementAccessExpression(parent))
    return (
      ts.isNumericLiteral(parent.argumentExpression) || /^[ijn]$|index|pos/i.test(parent.argumentExpression.getText())
    );
  return isAccess(parent)
    ? PRIMITIVE_MEMBERS.has(lastName(parent))
    : ts.isForOfStatement(parent) || ts.isSpreadElement(parent);
}

/** What is done with a value, to go before "throws". */
export function actionOn(used: ts.Node): string {
  const { parent } = withWrappers(used);
  if (isAccess(parent)) return lastName(parent) ? `using its \`${lastName(parent)}\`` : 'indexing it';
  if (ts.isCallExpression(parent) || ts.isNewExpression(parent))
    return parent.expression === withWrappers(used) ? 'calling it' : `passing it to ${quote(parent.expression)}`;
  return ts.isForOfStatement(parent) || ts.isSpreadElement(parent) ? 'iterating over it' : 'taking it apart';
}

export interface Cause {
  /** The score if the crash is certain. Otherwise it is a lead. */
  score: number;
  /** Why the value can be missing, as a clause. */
  because: string;
  evidence?: Report['evidence'];
  when?: Report['when'];
}

/** The report for a value that can be missing, if it is dereferenced here or in a function that it escapes to. */
export function crashReport(source: Source, { dereference, escape }: Sinks, cause: Cause): Report | undefined {
  const { because, evidence, when } = cause;
  const scored = (certain: boolean): number => (certain ? cause.score : Math.min(cause.score, SCORE.lead));
  if (dereference) {
    const at = dereference.at.ast;
    return {
      at,
      score: scored(dereference.certain),
      reason: `${because}, and ${actionOn(at)} then throws a TypeError.`,
      evidence,
      when,
    };
  }
  const at = escape?.call.arguments[escape.index];
  const condition = escape && ifCallee(source, escape.call, { kind: 'dereferences', index: escape.index });
  if (!at || !condition) return undefined;
  const reason = `${because}, and ${quote(escape.call.expression)} then throws a TypeError on it.`;
  return { at, score: scored(escape.certain), reason, evidence, when: [...(when ?? []), condition] };
}

/** `` `a.b()` `` where that is the value used, and `` `x`, from `a.b()`, `` where it was stored first. */
export function subjectOf({ dereference, escape }: Sinks, value: ts.Node): string {
  const used = dereference?.at.ast ?? escape?.call.arguments[escape.index];
  if (used && ts.isBindingElement(value)) return quote(used);
  return !used || (used.pos <= value.pos && value.end <= used.end)
    ? quote(value)
    : `${quote(used)}, from ${quote(value)},`;
}
