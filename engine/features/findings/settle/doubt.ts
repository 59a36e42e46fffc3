import { append } from '../../../base/multimap';
import type { Claim } from '../claims';
import { LEAD_LIMIT, type Ruling } from '../rulings';

/** A claim whose conditions all hold, with a ruling for each. */
export interface Upheld {
  claim: Claim;
  rulings: Ruling[];
}

const NEARLY_ALL = 0.8;

/**
 * Code that is wrong at nearly every use of a method would never have worked, so its receiver was more likely resolved
 * to the wrong class. Those findings become leads. Uses are counted in one file, whose findings must not depend on
 * which other files are asked for.
 */
export function doubtResolutions(upheld: readonly Upheld[]): readonly Upheld[] {
  const byCause = new Map<string, [Upheld, uses: number][]>();
  for (const each of upheld) {
    each.claim.when?.forEach((condition, index) => {
      const cause = each.rulings[index]?.cause;
      if (cause && 'uses' in condition && condition.uses) append(byCause, cause, [each, condition.uses]);
    });
  }
  for (const wrong of byCause.values()) {
    const places = new Set(wrong.map(([{ claim }]) => `${claim.line}:${claim.column}`));
    const ending = 'Nearly every use of it in this file would be wrong, so it may be another function.';
    for (const [{ rulings }, uses] of wrong)
      if (places.size >= uses * NEARLY_ALL) rulings.push({ limit: LEAD_LIMIT, ending });
  }
  return upheld;
}
