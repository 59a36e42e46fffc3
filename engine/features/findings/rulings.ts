import { plural } from '../../base/plural';
import { MAYBE, NO, YES, type Question } from '../../semantics/effects/questions';
import { limitFor, ofAllTargets, type Answer, type Target } from '../../semantics/effects/solve';
import type { CalleeCondition, CalleeQuestion } from './claims';
import type { Evidence } from './finding';

/** What follows for a claim when one of its conditions holds. */
export interface Ruling {
  /** The most that the finding may score. */
  limit: number;
  evidence?: readonly Evidence[];
  /** The rest of the finding's reason. */
  ending?: string;
  cause?: string;
}

export const LEAD_LIMIT = 0.5;
const WEAK_LEAD_LIMIT = 0.3;

/** The callee's trait that makes its callers wrong, where one change to it would mend them all. */
const CAUSES: Partial<Record<Question['kind'], string>> = {
  promise: 'returns a promise',
  rejects: 'can reject',
  nullable: 'can return nothing',
  dereferences: 'needs its argument',
};

/** The question about each target that decides a condition. Undefined where the summaries alone do. */
export function questionOf(condition: CalleeQuestion): Question | undefined {
  switch (condition.kind) {
    case 'unread':
    case 'misfits':
    case 'misses':
      return undefined;
    case 'returns':
      return { kind: 'never-returns' };
    case 'fallible':
      return { kind: 'present' };
    case 'accepts':
      return { kind: 'checks', index: condition.index };
    case 'nullable':
      return { kind: 'nullable', awaited: condition.awaited, only: condition.only };
    default:
      return 'index' in condition ? { kind: condition.kind, index: condition.index } : { kind: condition.kind };
  }
}

function ruleOnArity({ file, summary, doubtful, renamed }: Target, given: number): Ruling | undefined {
  if (renamed) return undefined;
  const { name, line, dereferences, takes } = summary;
  const [index, at, parameter] = dereferences?.find(([each]) => each >= given) ?? [];
  if (at) {
    const ending = `without ${parameter}, which it dereferences, so this throws a TypeError.`;
    // Something may have wrapped a function that ends in a callback so that it gives a promise.
    const limit = doubtful || (summary.callsLast && index === (takes ?? 0) - 1) ? WEAK_LEAD_LIMIT : 1;
    const evidence = [{ file, line: at, note: `${parameter} is dereferenced here` }];
    return { limit, evidence, ending, cause: `\`${name}\` in ${file} needs ${parameter}` };
  }
  if (takes === undefined || given <= takes) return undefined;
  const ending = `with ${plural(given, 'argument')} and takes ${takes}, so the last is ignored and the others may be out of place.`;
  return { limit: WEAK_LEAD_LIMIT, evidence: [{ file, line, note: `\`${name}\` is defined here` }], ending };
}

function ruleOnUnresolved(condition: CalleeQuestion): Ruling | undefined {
  switch (condition.kind) {
    case 'fallible':
      return { limit: 1 };
    case 'accepts':
    case 'returns':
      return { limit: condition.assumed ? 1 : LEAD_LIMIT };
    case 'misses':
    case 'unread':
      return { limit: LEAD_LIMIT };
    default:
      return undefined;
  }
}

/** A search that is given nothing may not search, and a function without its callback has been made to give a promise. */
function lacksArguments(given: number | undefined, { summary }: Target): boolean {
  return given !== undefined && given < (summary.takes ?? 0) && (given === 0 || !!summary.void);
}

/** Undefined if the condition does not hold. `answers` are those of the targets to `questionOf(condition)`. */
export function ruleOn(
  condition: CalleeQuestion & Pick<CalleeCondition, 'given'>,
  targets: readonly Target[],
  answers: readonly Answer[],
): Ruling | undefined {
  const [first] = targets;
  if (!first || (first.library && condition.kind === 'unread')) return ruleOnUnresolved(condition);
  if (condition.kind === 'misses' || (first.library && condition.kind === 'fallible'))
    return first.library && first.summary.nullable ? { limit: 1 } : undefined;
  // A library's own nullable results are worded by the detectors that ask for `misses`.
  if (first.library && (condition.kind === 'nullable' || condition.kind === 'misfits')) return undefined;
  if (condition.kind === 'misfits') {
    const rulings = targets.flatMap((target) => ruleOnArity(target, condition.given) ?? []);
    return rulings.length === targets.length ? rulings.sort((a, b) => a.limit - b.limit)[0] : undefined;
  }
  const question = questionOf(condition);
  if (!question) return undefined;
  if (question.kind !== condition.kind) {
    if (answers.every(({ certainty }) => certainty === YES)) return undefined;
    const sure = answers.every(({ certainty }) => certainty === NO) && !targets.some(({ doubtful }) => doubtful);
    return { limit: sure ? 1 : LEAD_LIMIT };
  }
  const { certainty, trail } = ofAllTargets(
    answers.map((answer, i) => [answer, limitFor(targets[i] ?? first, question)]),
  );
  if (certainty === NO) return undefined;
  const trait = CAUSES[question.kind];
  return {
    limit: certainty === MAYBE || lacksArguments(condition.given, first) ? WEAK_LEAD_LIMIT : 1,
    evidence: trail,
    cause: first.library ? undefined : trait && `\`${first.summary.name}\` in ${first.file} ${trait}`,
  };
}
