import path from 'node:path';
import { plural } from '../../engine';
import { refOf, type Failure, type FindingList, type ShownFinding } from '../shell/finding-list';
import { shortPlace, shownFolder, shownPath } from '../shell/navigation';
import { ERROR_COLOR, icon, noteRow, section, WARNING_COLOR, warningRow, type Row } from '../shell/row-tree';
import { dotted, lines, quoted } from '../shell/text';
import { remarksOn, titleOf } from './wording';

const MAX_ROWS = 300;

const GROUPS = {
  failure: {
    label: 'Likely failures',
    tooltip: 'A path through this code fails.',
    icon: icon('warning', WARNING_COLOR),
  },
  lead: { label: 'Possible failures', tooltip: 'A model reported these, and was not sure.', icon: icon('question') },
  contradiction: {
    label: 'Contradictions',
    tooltip: 'The code disagrees with itself, such as a needless check. Nothing shows that it can fail.',
    icon: icon('info'),
  },
  edited: {
    label: 'Edited since',
    tooltip: 'These lines have changed since a model reported them.',
    icon: icon('history'),
  },
  baselined: {
    label: 'In the baseline',
    tooltip: 'The project has accepted these in faultline-baseline.json, so they are not counted or underlined.',
    icon: icon('archive'),
  },
  dismissed: { label: 'Dismissed', tooltip: 'They stay hidden until their line changes.', icon: icon('eye-closed') },
};

type Group = keyof typeof GROUPS;

const groupOf = ({ dismissed, baselined, stale, tier }: ShownFinding): Group =>
  dismissed ? 'dismissed' : baselined ? 'baselined' : stale === 'line' ? 'edited' : tier;

/** The view is narrow, so a row has room for the nearest folder only, unless its label names that. */
const folderOf = (file: string): string => (shortPlace({ file }).includes('/') ? '' : path.basename(shownFolder(file)));

function findingRow(finding: ShownFinding): Row {
  const { file, line, reason, detector, confirmed, dismissed, stale } = finding;
  const group = groupOf(finding);
  const ref = refOf(finding);
  const byModel = !detector && group === 'failure' && icon('sparkle', WARNING_COLOR);
  return {
    key: `${file}:${finding.id}`,
    label: shortPlace(finding),
    description: dotted(folderOf(file), confirmed && 'confirmed', stale === 'file' && 'stale', quoted(reason)),
    tooltip: quoted(lines(`${titleOf(finding)} in ${shownPath(file)}:${line}\n`, `${reason}\n`, ...remarksOn(finding))),
    icon: confirmed && !dismissed ? icon('error', ERROR_COLOR) : byModel || GROUPS[group].icon,
    kind: dismissed ? 'dismissed' : detector ? 'detected' : 'verdict',
    place: { file, line },
    finding: ref,
    command: { command: 'faultline.openFinding', title: 'Open', arguments: [ref] },
  };
}

/** One row a cause. */
function rowsOf(findings: ShownFinding[], group: Group): Row[] {
  const causes = new Map<string, ShownFinding[]>();
  for (const finding of findings) {
    const key = finding.cause ?? `${finding.file}:${finding.id}`;
    causes.set(key, [...(causes.get(key) ?? []), finding]);
  }
  const rows = [...causes].slice(0, MAX_ROWS).flatMap(([cause, own]): Row[] => {
    const children = own.map(findingRow);
    if (own.length === 1 || own[0]?.cause === undefined) return children;
    const label = `${own.length}× ${quoted(cause)}`;
    const tooltip = `${quoted(cause)}\n\nOne fix may mend all ${own.length}.`;
    return [
      {
        key: cause,
        label,
        tooltip,
        icon: GROUPS[group].icon,
        kind: group === 'dismissed' ? undefined : 'cause',
        children,
      },
    ];
  });
  const hidden = causes.size - rows.length;
  return hidden > 0 ? [...rows, noteRow(`and ${hidden} more. Filter the list to see them.`)] : rows;
}

const failureRow = ({ file, error }: Failure): Row => ({
  key: file,
  label: shortPlace({ file }),
  description: quoted(error),
  tooltip: lines(quoted(error), 'This is not a clean result.', shownPath(file)),
  icon: icon('error', ERROR_COLOR),
  kind: 'failure',
  place: { file },
});

function quietRow({ file, by, stale, notes }: FindingList['saved']['quiet'][number], all: ShownFinding[]): Row {
  const others = all.filter((finding) => finding.file === file && groupOf(finding) === 'failure').length;
  const despite = others > 0 && `but see ${plural(others, 'likely failure')} above`;
  return {
    key: file,
    label: shortPlace({ file }),
    description: dotted(folderOf(file), stale && 'stale', despite),
    tooltip: lines(shownPath(file), `Nothing was reported by ${by}. That is no proof.`, ...notes),
    icon: icon('dash'),
    kind: 'quiet',
    place: { file },
  };
}

const byUrgency = (a: ShownFinding, b: ShownFinding): number =>
  Number(b.confirmed ?? false) - Number(a.confirmed ?? false) ||
  Number(a.detector !== undefined) - Number(b.detector !== undefined) ||
  a.file.localeCompare(b.file) ||
  a.line - b.line;

/** Every word of the filter must stand in the path, the reason, the kind or the finder. */
export function findingRows(list: FindingList, filter: string, showDismissed: boolean): Row[] {
  const words = filter.toLowerCase().split(/\s+/);
  const passes = (file: string, ...texts: string[]): boolean =>
    words.every((word) => [shownPath(file), ...texts].some((text) => text.toLowerCase().includes(word)));
  const all = list.all().sort(byUrgency);
  const shown = all.filter(({ file, reason, pattern, by }) => passes(file, reason, pattern, by));
  const group = (name: Group, expanded: boolean): Row[] => {
    const own = shown.filter((finding) => groupOf(finding) === name);
    const { label, tooltip } = GROUPS[name];
    return section(label, rowsOf(own, name), { description: String(own.length), tooltip, expanded });
  };
  const { quiet, unreadable } = list.saved;
  const gaps = (list.project?.gaps ?? [])
    .filter(({ file }) => file === undefined || passes(file))
    .map(({ file, reason }): Row => ({ ...warningRow(reason), place: file === undefined ? undefined : { file } }));
  if (unreadable > 0)
    gaps.push(warningRow(`${plural(unreadable, 'saved result')} is damaged, or from a newer Faultline.`));
  return [
    ...group('failure', true),
    ...group('lead', true),
    ...section('Not reviewed', [...list.failures.values()].filter(({ file }) => passes(file)).map(failureRow)),
    ...group('contradiction', false),
    ...group('edited', false),
    ...group('baselined', false),
    ...section(
      'Reviewed, nothing reported',
      quiet.filter(({ file }) => passes(file)).map((review) => quietRow(review, all)),
    ),
    ...(showDismissed ? group('dismissed', true) : []),
    ...section('Not checked in full', gaps.slice(0, MAX_ROWS), {
      description: String(gaps.length),
      tooltip: 'There may be findings that are not listed.',
      expanded: false,
    }),
  ];
}
