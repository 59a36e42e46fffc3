import path from 'node:path';
import { plural } from '../../engine';
import { entryPointRows } from '../shell/entry-point-rows';
import { formatScore } from '../shell/heat';
import { shortPlace, type Place } from '../shell/navigation';
import type { Follow } from '../shell/places';
import { action, ERROR_COLOR, icon, noteRow, section, WARNING_COLOR, warningRow, type Row } from '../shell/row-tree';
import type { Services } from '../shell/services';
import { testSection } from '../shell/test-rows';
import { dotted, lines, quoted, shownName } from '../shell/text';
import { openDiff, type ChangedFile, type Comparison } from './diff';

type Risks = Pick<ChangedFile, 'change' | 'riskBefore' | 'riskAfter'>;

const TOTAL_RISK =
  'Total risk before and after. Unlike the density in the ranking, it does not fall when calm lines are added.';

/** More would push the other sections out of sight. */
const MAX_OPEN_USES = 3;

const folderOf = (file: string): string => path.posix.dirname(file).replace(/^\.$/, '');

function riskChange({ change, riskBefore, riskAfter }: Risks): string | undefined {
  if (change === 'added') return `new, risk ${formatScore(riskAfter)}`;
  if (change === 'deleted') return 'deleted';
  const [before, after] = [formatScore(riskBefore), formatScore(riskAfter)];
  return before === after ? undefined : `risk ${before} → ${after}`;
}

function riskIcon({ change, riskBefore, riskAfter }: Risks): Row['icon'] {
  if (change === 'added' || change === 'deleted') return icon(change === 'added' ? 'diff-added' : 'diff-removed');
  if (riskAfter === riskBefore) return icon('diff-modified');
  return riskAfter > riskBefore ? icon('arrow-up', 'faultline.heat.high') : icon('arrow-down', 'charts.green');
}

const omittedRows = (count: number | undefined, noun = 'more'): Row[] =>
  count ? [noteRow(`and ${count} ${noun}, not listed`)] : [];

/** The rows of one folder's comparison: first what is likely wrong, then what changed, then what to check. */
export class ChangeRows {
  constructor(
    private readonly services: Services,
    private readonly comparison: Comparison,
    private readonly follow: Follow,
  ) {}

  all(): Row[] {
    const { files, broken, affected, tests, untested, notAnalyzed, warnings = [], omitted = {} } = this.comparison;
    const { root, findingsElsewhere = [], entryPoints } = this.comparison;
    const list = (label: string, key: string, rows: Row[], rest?: Partial<Row>): Row[] =>
      section(label, [...rows, ...omittedRows(omitted[key])], {
        description: String(rows.length + (omitted[key] ?? 0)),
        ...rest,
      });
    const noLink = 'No import or call leads from a test to these files. They may still be tested in other ways.';
    return [
      ...warnings.map(warningRow),
      ...list(
        'Broken',
        'broken',
        broken.map((row) => this.broken(row)),
      ),
      ...list('New findings', 'findingsElsewhere', [
        ...files.flatMap((file) => file.newFindings.map((finding) => this.finding(file.file, finding, file))),
        ...findingsElsewhere.map((finding) => this.finding(finding.file, finding)),
      ]),
      ...section(
        'Removed calls and tests',
        files.flatMap((file) => this.removals(file)),
      ),
      ...list(
        'Changed files',
        'files',
        files.map((file) => this.file(file)),
        { tooltip: TOTAL_RISK },
      ),
      ...entryPointRows(
        entryPoints.map((entry) => ({ ...entry, file: path.join(root, entry.file) })),
        omitted.entryPoints,
      ),
      ...(tests.length > 0
        ? [
            testSection(
              'Tests to run',
              tests.map(({ file, reason }) => this.plainFile(file, 'beaker', reason)),
              omitted.tests,
            ),
          ]
        : []),
      ...list(
        'Affected callers',
        'affected',
        affected.map((row) => this.caller(row)),
        { expanded: false },
      ),
      ...list(
        'No test found',
        'untested',
        untested.map((file) => this.plainFile(file, 'beaker-stop')),
        { expanded: false, tooltip: noLink },
      ),
      ...list(
        'Changed, but not source',
        'notAnalyzed',
        notAnalyzed.map((file) => this.plainFile(file, 'file')),
        { expanded: false },
      ),
    ];
  }

  private place(file: string, line?: number): Place {
    return { file: path.join(this.comparison.root, file), line };
  }

  private diff(file: ChangedFile, line?: number): Row['command'] {
    return action(() => openDiff(this.services, this.comparison, file, this.follow(this.place(file.file, line)).line));
  }

  private plainFile(file: string, symbol: string, reason?: string): Row {
    const description = reason === undefined ? folderOf(file) : quoted(reason);
    return {
      key: file,
      label: path.basename(file),
      description,
      tooltip: lines(file, reason && quoted(reason)),
      icon: icon(symbol),
      place: this.place(file),
    };
  }

  private broken({ name, file, what, usedAt, omittedUses = 0 }: Comparison['broken'][number]): Row {
    const changed = this.comparison.files.find((row) => row.file === file || row.from === file);
    const uses = usedAt.map((use): Row => {
      const place = this.place(use.file, use.line);
      return {
        label: shortPlace(place),
        description: folderOf(use.file),
        tooltip: `${use.file}:${use.line} still uses ${name}.`,
        icon: icon('references'),
        place,
      };
    });
    return {
      label: shownName(name),
      description: dotted(quoted(what), plural(uses.length + omittedUses, 'use')),
      tooltip: lines(`${name} in ${file}`, quoted(what)),
      icon: icon('error', ERROR_COLOR),
      command: changed && this.diff(changed),
      children: [...uses, ...omittedRows(omittedUses)],
      expanded: uses.length <= MAX_OPEN_USES,
    };
  }

  /** One in a file that has not changed opens the file, and any other the diff. */
  private finding(
    file: string,
    { line, reason, detector }: ChangedFile['newFindings'][number],
    changed?: ChangedFile,
  ): Row {
    const place = this.place(file, line);
    return {
      label: shortPlace(place),
      description: dotted(!changed && 'unchanged file', quoted(reason)),
      tooltip: lines(quoted(reason), dotted(file, detector)),
      icon: icon('warning', WARNING_COLOR),
      place,
      command: changed && this.diff(changed, line),
    };
  }

  private removals(file: ChangedFile): Row[] {
    const row = (label: string, symbol: string, line?: number): Row => ({
      label,
      description: path.basename(file.file),
      tooltip: lines(label, file.file),
      icon: icon(symbol, WARNING_COLOR),
      command: this.diff(file, line),
    });
    return [
      ...file.removedCalls.map(({ name, from, line }) =>
        row(`${shownName(from)} no longer calls ${shownName(name)}`, 'call-outgoing', line),
      ),
      ...file.removedTests.map((name) => row(`${name} no longer runs`, 'beaker-stop')),
    ];
  }

  private file(file: ChangedFile): Row {
    const { problem, from, change } = file;
    const functions = file.functions.map((row): Row => ({
      label: shownName(row.name),
      description: dotted(riskChange(row), row.from && `from ${row.from}`),
      tooltip: lines(shownName(row.name), riskChange(row) && TOTAL_RISK),
      icon: riskIcon(row),
      command: this.diff(file, row.change === 'deleted' ? undefined : row.line),
    }));
    const cut = Object.entries(file.omitted ?? {}).flatMap(([list, count]) =>
      omittedRows(count, list.replace(/[A-Z]/g, ' $&').toLowerCase()),
    );
    return {
      key: file.file,
      label: path.basename(file.file),
      description: dotted(problem ? 'not compared' : riskChange(file), from && `from ${from}`, folderOf(file.file)),
      tooltip: lines(file.file, problem ?? (riskChange(file) && TOTAL_RISK)),
      icon: problem ? icon('warning', WARNING_COLOR) : riskIcon(file),
      kind: change === 'deleted' ? undefined : 'file',
      place: this.place(file.file),
      command: this.diff(file),
      children: [...(problem ? [warningRow(problem)] : []), ...functions, ...cut],
      expanded: this.comparison.files.length <= 5,
    };
  }

  private caller({ name, file, line, depth }: Comparison['affected'][number]): Row {
    const place = this.place(file, line);
    return {
      label: shownName(name),
      description: dotted(shortPlace(place), depth > 1 && plural(depth, 'hop')),
      tooltip: `${shownName(name)} in ${file}`,
      icon: icon('call-incoming'),
      kind: 'symbol',
      place,
    };
  }
}
