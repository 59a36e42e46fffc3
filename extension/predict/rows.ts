import { plural, PROVIDERS, type Mark, type SavedVerdict } from '../../engine';
import { formatScore } from '../shell/heat';
import { shortPlace, shownPath } from '../shell/navigation';
import { ERROR_COLOR, icon, section, WARNING_COLOR, warningRow, type Row } from '../shell/row-tree';
import { capitalized, dotted, lines } from '../shell/text';
import type { Failure, VerdictList } from '../shell/verdict-list';

/** `markId` is what dismissing it takes. A row without one is taken off the list instead. */
export type VerdictRow = Row & { markId?: string };

type Group = 'actionable' | 'uncertain' | 'none' | 'dismissed';

const ICONS: Record<Group, Row['icon']> = {
  actionable: icon('warning', WARNING_COLOR),
  uncertain: icon('question'),
  none: icon('check'),
  dismissed: icon('eye-closed'),
};

const words = (pattern: string): string => pattern.replaceAll('_', ' ');

function groupOf({ verdict }: SavedVerdict, { dismissed, actionable }: Mark): Group {
  if (verdict.status === 'none') return 'none';
  return dismissed ? 'dismissed' : actionable ? 'actionable' : 'uncertain';
}

function reviewerOf({ verdict: { viaProvider, model } }: SavedVerdict): string {
  const name = PROVIDERS[viaProvider].label;
  return model ? `${name} (${model})` : name;
}

function detailRows(saved: SavedVerdict, mark: Mark): Row[] {
  const { verdict, stale } = saved;
  const detail = (symbol: string, label: string): Row => ({ label, tooltip: label, icon: icon(symbol) });
  const checked = verdict.checked.map(words).join(', ') || 'it did not say';
  const found = `${capitalized(words(mark.pattern))}, score ${formatScore(mark.score)}`;
  const rows = [
    stale && detail('history', `Stale: ${mark.line && !mark.currentLine ? 'the line' : 'the file'} has changed since`),
    verdict.status !== 'none' && detail('bug', mark.introduced ? `${found}, in changed code` : found),
    detail(verdict.viaProvider === 'local' ? 'search' : 'sparkle', `By ${reviewerOf(saved)}`),
    verdict.viaProvider !== 'local' && detail('checklist', `Checked: ${checked}`),
    verdict.truncated && warningRow(`Not all was reviewed: ${verdict.truncated}`),
    verdict.parseError && warningRow(verdict.parseError),
  ];
  return rows.flatMap((row) => row || []);
}

function markRow(saved: SavedVerdict, mark: Mark, group: Group): VerdictRow {
  const { file, stale, savedAt, verdict } = saved;
  const place = { file, line: mark.currentLine ?? mark.line ?? undefined };
  const children = detailRows(saved, mark);
  return {
    key: `${file}:${mark.id}`,
    label: shortPlace(place),
    description: dotted(
      stale && 'stale',
      verdict.truncated && 'in part',
      group === 'none' ? `by ${reviewerOf(saved)}` : mark.reason,
    ),
    tooltip: lines(
      `${mark.reason}\n`,
      ...children.map(({ label }) => label),
      dotted(shownPath(file), savedAt.slice(0, 10)),
    ),
    icon: stale && group !== 'dismissed' ? icon('history') : ICONS[group],
    kind: group === 'dismissed' ? 'dismissed' : 'verdict',
    markId: group === 'none' ? undefined : mark.id,
    place,
    children,
  };
}

const failureRow = ({ file, error }: Failure): Row => ({
  key: file,
  label: shortPlace({ file }),
  description: error,
  tooltip: lines(error, 'This is not a clean result.', shownPath(file)),
  icon: icon('error', ERROR_COLOR),
  kind: 'failure',
  place: { file },
});

export function predictionRows({ verdicts, failures, unreadable }: VerdictList, showDismissed: boolean): Row[] {
  const marks = verdicts.flatMap((saved) => saved.marks.map((mark) => ({ saved, mark, group: groupOf(saved, mark) })));
  const rows = (wanted: Group): Row[] =>
    marks.filter(({ group }) => group === wanted).map(({ saved, mark }) => markRow(saved, mark, wanted));
  const damaged = `${plural(unreadable, 'saved verdict')} could not be read: damaged, or from a newer Faultline.`;
  return [
    ...section('Likely failures', rows('actionable')),
    ...section('Uncertain', rows('uncertain')),
    ...section('Not reviewed', [...failures.values()].map(failureRow)),
    ...section('Nothing reported', rows('none')),
    ...section('Dismissed', showDismissed ? rows('dismissed') : []),
    ...(unreadable > 0 ? [warningRow(damaged)] : []),
  ];
}
