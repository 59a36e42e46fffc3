import path from 'node:path';
import { plural } from '../../engine';
import { formatScore } from '../shell/heat';
import { shortPlace, type Place } from '../shell/navigation';
import { action, ERROR_COLOR, icon, noteRow, section, WARNING_COLOR, warningRow, type Row } from '../shell/row-tree';
import type { Services } from '../shell/services';
import { dotted, lines } from '../shell/text';
import { openDiff, type ChangedFile, type Comparison } from './diff';

type Risks = Pick<ChangedFile, 'change' | 'riskBefore' | 'riskAfter'>;

const TOTAL_RISK =
  'Total risk before and after. Unlike the density in the ranking, it does not fall when calm lines are added.';

const folderOf = (file: string): string => path.posix.dirname(file).replace(/^\.$/, '');

function riskChange({ change, riskBefore, riskAfter }: Risks): string {
  if (change === 'added') return `new, ${formatScore(riskAfter)}`;
  if (change === 'deleted') return `deleted, was ${formatScore(riskBefore)}`;
  return `${formatScore(riskBefore)} → ${formatScore(riskAfter)}`;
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
  ) {}

  all(): Row[] {
    const { files, broken, affected, tests, untested, notAnalyzed, warnings = [], omitted = {} } = this.comparison;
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
      ...section(
        'New findings',
        files.flatMap((file) => this.findings(file)),
      ),
      ...section(
        'Removed calls and tests',
        files.flatMap((file) => this.removals(file)),
      ),
      ...list(
        'Changed files',
        'files',
        files.map((file) => this.file(file)),
        { description: dotted(String(files.length + (omitted.files ?? 0)), 'total risk'), tooltip: TOTAL_RISK },
      ),
      ...list(
        'Tests to run',
        'tests',
        tests.map(({ file, reason }) => this.plainFile(file, 'beaker', reason)),
      ),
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
    return action(() => openDiff(this.services, this.comparison, file, line));
  }

  private plainFile(file: string, symbol: string, reason?: string): Row {
    const description = reason ?? folderOf(file);
    return {
      key: file,
      label: path.basename(file),
      description,
      tooltip: lines(file, reason),
      icon: icon(symbol),
      place: this.place(file),
    };
  }

  private broken({ name, file, what, usedAt, omittedUses }: Comparison['broken'][number]): Row {
    const changed = this.comparison.files.find((row) => row.file === file || row.from === file);
    const uses = usedAt.map((use): Row => {
      const place = this.place(use.file, use.line);
      return {
        label: `Used in ${shortPlace(place)}`,
        description: folderOf(use.file),
        icon: icon('references'),
        place,
      };
    });
    return {
      label: name,
      description: what,
      tooltip: lines(`${name} in ${file}`, what),
      icon: icon('error', ERROR_COLOR),
      command: changed && this.diff(changed),
      children: [...uses, ...omittedRows(omittedUses)],
      expanded: true,
    };
  }

  private findings(file: ChangedFile): Row[] {
    return file.newFindings.map(({ line, reason, detector }) => ({
      label: shortPlace({ file: file.file, line }),
      description: reason,
      tooltip: lines(reason, dotted(file.file, detector)),
      icon: icon('warning', WARNING_COLOR),
      command: this.diff(file, line),
    }));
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
      ...file.removedCalls.map(({ name, from, line }) => row(`${from} no longer calls ${name}`, 'call-outgoing', line)),
      ...file.removedTests.map((name) => row(`${name} no longer runs`, 'beaker-stop')),
    ];
  }

  private file(file: ChangedFile): Row {
    const { problem, from, change } = file;
    const functions = file.functions.map((row): Row => ({
      label: row.name,
      description: dotted(riskChange(row), row.from && `from ${row.from}`),
      tooltip: `${row.name}\nTotal risk: ${riskChange(row)}`,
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
      tooltip: lines(file.file, problem ?? `Total risk: ${riskChange(file)}`),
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
      label: name,
      description: dotted(shortPlace(place), depth > 1 && plural(depth, 'hop')),
      tooltip: `${name} in ${file}`,
      icon: icon('call-incoming'),
      kind: 'symbol',
      place,
    };
  }
}
