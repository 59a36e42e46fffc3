import type { ShownFinding } from '../shell/finding-list';
import { formatScore } from '../shell/heat';

const TIER_NAMES = { failure: 'Likely failure', contradiction: 'Contradiction', lead: 'Possible failure' };

const STALE = {
  file: 'The file has changed since, but not this line.',
  line: 'This line has changed since, so the finding may no longer hold.',
};

export const titleOf = ({ tier, confirmed }: ShownFinding): string =>
  confirmed ? 'Confirmed failure' : TIER_NAMES[tier];

/** Who said it and when it may not hold, a sentence each. */
export function remarksOn({ by, score, detector, stale, dismissed, baselined, notes = [] }: ShownFinding): string[] {
  return [
    `By ${by}${detector || score === undefined ? '' : `, with a confidence of ${formatScore(score)}`}.`,
    ...(stale ? [STALE[stale]] : []),
    ...(dismissed ? ['You have dismissed it.'] : []),
    ...(baselined ? ["The project's baseline accepts it."] : []),
    ...notes,
  ];
}
