import ts from 'typescript';
import { calleeOf } from '../../semantics/effects/callee-refs';
import { equationFor, YES } from '../../semantics/effects/questions';
import { summariesOf } from '../../semantics/effects/summarize';
import type { FunctionSummary } from '../../semantics/effects/summary';
import { flowOf } from '../../semantics/flow/build-cfg';
import type { Source } from '../../syntax/parse';
import type { CalleeCondition, CalleeQuestion } from './claims';
import { questionOf, ruleOn } from './rulings';

/** From this many calls of one method in a file, it means something if nearly all of them look wrong. */
const MANY_USES = 5;

function isRuledOut(condition: CalleeQuestion, summary: FunctionSummary): boolean {
  const question = questionOf(condition);
  if (!question) return !ruleOn(condition, [{ file: '', summary }], []);
  const { own, premises } = equationFor(summary, question);
  return question.kind === condition.kind ? !own && !premises?.length : own?.certainty === YES;
}

/** A condition on the function that a call reaches. Undefined where this file already shows that it cannot hold. */
export function ifCallee(
  source: Source,
  call: ts.CallExpression,
  question: CalleeQuestion,
): CalleeCondition | undefined {
  const callee = calleeOf(source, call);
  if (callee === undefined) return undefined;
  if (typeof callee === 'number') {
    const summary = summariesOf(source)[callee];
    return summary && !isRuledOut(question, summary) ? { ...question, callee } : undefined;
  }
  const isMethod = ts.isPropertyAccessExpression(call.expression);
  const uses = (isMethod && flowOf(source).paths.of(call.expression)?.calls) || 0;
  return { ...question, callee, uses: uses >= MANY_USES ? uses : undefined };
}
