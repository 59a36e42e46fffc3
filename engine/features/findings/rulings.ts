import { plural } from '../../base/plural';
import type { FunctionSummary } from '../../semantics/effects/summary';
import type { CalleeCondition } from './claims';

/** What follows for a claim when one of its conditions holds. */
export interface Ruling {
  /** The most that the finding may score. */
  limit: number;
  /** A line of the callee, and what it shows. */
  evidence?: [line: number, note: string];
  /** The rest of the finding's reason. */
  ending?: string;
}

export const LEAD_LIMIT = 0.5;
const WEAK_LEAD_LIMIT = 0.3;

function ruleOnNullable(
  { name, line, nullable: empty, void: isVoid }: FunctionSummary,
  only?: string,
): Ruling | undefined {
  if (isVoid && only !== 'null') return { limit: 1, evidence: [line, `\`${name}\` never returns a value`] };
  if (!empty || (only && empty[2] !== only)) return undefined;
  const [how, at, value = 'nothing'] = empty;
  if (how === 'lookup') return { limit: WEAK_LEAD_LIMIT, evidence: [at, `\`${name}\` returns a lookup that can miss`] };
  return { limit: how === 'explicit' ? 1 : WEAK_LEAD_LIMIT, evidence: [at, `\`${name}\` returns ${value} here`] };
}

function ruleOnArity({ name, line, dereferences, takes }: FunctionSummary, given: number): Ruling | undefined {
  const [, at, parameter] = dereferences?.find(([index]) => index >= given) ?? [];
  if (at) {
    const ending = `without ${parameter}, which it dereferences, so this throws a TypeError.`;
    // Something may have wrapped a function that takes a callback so that it gives a promise.
    const limit = /^`(?:callback|cb|next|done)`$/.test(parameter ?? '') ? WEAK_LEAD_LIMIT : 1;
    return { limit, evidence: [at, `${parameter} is dereferenced here`], ending };
  }
  if (takes === undefined || given <= takes) return undefined;
  const ending = `with ${plural(given, 'argument')} and takes ${takes}, so the last is ignored and the others may be out of place.`;
  return { limit: WEAK_LEAD_LIMIT, evidence: [line, `\`${name}\` is defined here`], ending };
}

/** Undefined if the condition does not hold of this function. */
export function ruleOn(condition: CalleeCondition, summary: FunctionSummary): Ruling | undefined {
  const { name, line } = summary;
  switch (condition.kind) {
    case 'promise':
      return summary.promise && { limit: 1, evidence: [line, `\`${name}\` returns a promise`] };
    case 'rejects':
      return summary.rejects ? { limit: 1, evidence: [summary.rejects, `\`${name}\` can reject here`] } : undefined;
    case 'returns':
      return summary.neverReturns ? undefined : { limit: 1 };
    case 'unread':
      return undefined;
    case 'nullable':
      return ruleOnNullable(summary, condition.only);
    case 'misfits':
      return ruleOnArity(summary, condition.given);
    default: {
      const [, at, parameter] = summary[condition.kind]?.find(([index]) => index === condition.index) ?? [];
      const note = condition.kind === 'reads' ? 'reads it without await' : 'dereferences it without a test';
      return at ? { limit: 1, evidence: [at, `\`${name}\` takes it as ${parameter} and ${note}`] } : undefined;
    }
  }
}

/** These conditions hold of a function when they hold of the one whose result it returns. */
export const followsForwarding = ({ kind }: CalleeCondition): boolean =>
  kind === 'promise' || kind === 'nullable' || kind === 'rejects';
