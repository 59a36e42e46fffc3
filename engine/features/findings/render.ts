import { plural } from '../../base/plural';
import { bullets, places, prose } from '../../toolkit/markdown';
import { color, plain } from '../../toolkit/terminal';
import { TIERS, type Finding, type Tier } from './finding';

/** What the writers need of a finding, be it a detector's or a model's. */
export type ListedFinding = Pick<Finding, 'id' | 'tier' | 'line' | 'pattern' | 'reason'> &
  Partial<Finding> & { file: string; alsoAt?: { file: string; line: number }[] };

/** One row for each cause, at its first finding. The places of the others are added to its `alsoAt`. */
export function byCause<T extends ListedFinding>(
  findings: readonly T[],
): (T & Required<Pick<ListedFinding, 'alsoAt'>>)[] {
  const rows = new Map<unknown, T & Required<Pick<ListedFinding, 'alsoAt'>>>();
  for (const finding of findings) {
    const { file, line, tier, cause, alsoAt = [] } = finding;
    const key = cause === undefined ? finding : `${tier} ${cause}`;
    const row = rows.get(key);
    if (row) row.alsoAt.push({ file, line }, ...alsoAt);
    else rows.set(key, { ...finding, alsoAt: [...alsoAt] });
  }
  return [...rows.values()];
}

/** A finding with its evidence, starting with `file:line` so that terminals link it. */
export function renderFinding(file: string, finding: Omit<ListedFinding, 'file'>): string {
  const { line, pattern, detector = pattern, tier, reason, evidence = [], alsoAt = [], cause } = finding;
  const kind = tier === 'failure' ? color.red(detector) : color.yellow(`${detector} (${tier})`);
  const others = alsoAt.map((place) => `${place.file}:${place.line}`).join(', ');
  return [
    `${color.bold(plain(`${file}:${line}`))}  ${kind}${others && `  ${plural(alsoAt.length + 1, 'place')}`}`,
    `  ${plain(reason)}`,
    ...evidence.map((place) => color.dim(plain(`    ${place.file}:${place.line}  ${place.note}`))),
    ...(others ? [plain(`  Same cause${cause ? ` (${cause})` : ''}: ${others}`)] : []),
  ].join('\n');
}

/** For a terminal, one row a cause. */
export const renderFindings = (findings: readonly ListedFinding[]): string[] =>
  byCause(findings).map((row) => renderFinding(row.file, row));

const HEADINGS: Record<Tier, string> = { failure: 'Failures', contradiction: 'Contradictions', lead: 'Leads' };
const MAX_MARKDOWN_ROWS = 20;

/** For a comment on a pull request: a list for each tier, one row a cause. Empty without findings. */
export function findingsMarkdown(findings: readonly ListedFinding[]): string {
  const lists = TIERS.map((tier) => {
    const rows = byCause(findings.filter((finding) => finding.tier === tier)).map((row) => {
      const others = row.alsoAt.length > 0 ? ` Also at ${places(row.alsoAt)}.` : '';
      return `${places([row])} (${prose(row.detector ?? row.pattern.replaceAll('_', ' '))}): ${prose(row.reason)}${others}`;
    });
    return bullets(HEADINGS[tier], rows, 0, MAX_MARKDOWN_ROWS);
  });
  return lists.filter(Boolean).join('\n\n');
}
