import type { ListedFinding } from '../../engine';

export interface ShownFinding extends ListedFinding {
  /** It was reproduced, and its input can arrive. */
  confirmed?: boolean;
  /** Its own id, and those under which others have reported it. */
  ids: string[];
}

const STALENESS = [undefined, 'file', 'line'];
const TIERS = ['failure', 'lead', 'contradiction'];

const byTrust = (a: ShownFinding, b: ShownFinding): number =>
  Number(b.confirmed ?? false) - Number(a.confirmed ?? false) ||
  STALENESS.indexOf(a.stale) - STALENESS.indexOf(b.stale) ||
  TIERS.indexOf(a.tier) - TIERS.indexOf(b.tier) ||
  Number(b.detector !== undefined) - Number(a.detector !== undefined) ||
  (b.score ?? 0) - (a.score ?? 0);

function joined(first: ShownFinding, other: ShownFinding): ShownFinding {
  const also = `Also by ${other.by}${other.reason === first.reason ? '.' : `: ${other.reason}`}`;
  return { ...first, ids: [...first.ids, ...other.ids], notes: [...(first.notes ?? []), also] };
}

/** A detector, a prediction, a review and an explanation may name one fault. The surest stands, and names the others. */
export function mergeFindings(findings: ShownFinding[]): ShownFinding[] {
  const faults = new Map<string, ShownFinding[]>();
  for (const finding of findings) {
    const key = `${finding.dismissal} ${finding.line}`;
    faults.set(key, [...(faults.get(key) ?? []), finding]);
  }
  return [...faults.values()].map((reports) => reports.sort(byTrust).reduce(joined));
}
