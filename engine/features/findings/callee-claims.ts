import type ts from 'typescript';
import { calleeOf, summariesOf } from '../../semantics/effects/summarize';
import type { Source } from '../../syntax/parse';
import type { CalleeCondition } from './claims';
import { followsForwarding, ruleOn } from './rulings';

type WithoutCallee<Each> = Each extends unknown ? Omit<Each, 'callee'> : never;

/** A condition on the function that a call reaches. Undefined where this file already shows that it cannot hold. */
export function ifCallee(
  source: Source,
  call: ts.CallExpression,
  question: WithoutCallee<CalleeCondition>,
): CalleeCondition | undefined {
  const callee = calleeOf(source, call);
  if (callee === undefined) return undefined;
  const condition = { ...question, callee };
  const summary = typeof callee === 'number' ? summariesOf(source)[callee] : undefined;
  const open = !summary || (summary.forwards !== undefined && followsForwarding(condition));
  return open || ruleOn(condition, summary) ? condition : undefined;
}
