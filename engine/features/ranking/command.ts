import { plural } from '../../base/plural';
import { defineCommand } from '../../toolkit/command';
import { color, plain, scoreColumn, sections, table, warningLines } from '../../toolkit/terminal';
import { scanProject } from './scan-project';

export function describeSkipped(skipped: Record<string, number>): string | false {
  const parts = Object.entries(skipped)
    .filter(([, count]) => count > 0)
    .map(([reason, count]) => `${reason.replace(/Folders$/, ' folders')} ${count}`);
  return parts.length > 0 && `Left out: ${parts.join(', ')}.`;
}

export function describeFailures(failures: readonly { file: string; reason: string }[]): string | false {
  const rows = failures.map(({ file, reason }) => plain(`  ${file}: ${reason}`));
  return rows.length > 0 && [color.yellow('Could not be analysed:'), ...rows].join('\n');
}

export const scanCommand = defineCommand({
  name: 'scan',
  summary: "Rank a project's files by risk",
  tool: scanProject,
  argument: { syntax: '[DIR]', parameter: 'directory' },
  examples: ['scan', 'scan packages/api --limit 10 --order-by priority', 'scan --include-tests --json'],
  render({ files, scanned, returned, orderedBy, unparsed, unreadable, skipped, warnings }) {
    const failed = [...unparsed.map(({ file, parseError }) => ({ file, reason: parseError })), ...unreadable];
    const total =
      scanned === 0
        ? 'No source file could be ranked.'
        : `${returned} of ${plural(scanned, 'file')}, by ${orderedBy}. This is a reading order, not a list of defects.`;
    return sections(
      returned > 0 &&
        table(files, [
          ...(orderedBy === 'priority' ? [scoreColumn('Priority', (row: (typeof files)[number]) => row.priority)] : []),
          scoreColumn('Density', (row) => row.riskDensity),
          scoreColumn('Score', (row) => row.riskScore),
          { title: 'Lines', value: (row) => row.lines, right: true },
          { title: 'File', value: (row) => (row.role ? `${row.file} (${row.role})` : row.file) },
          { title: 'Why', value: (row) => row.signals.join(', '), paint: color.dim },
        ]),
      describeFailures(failed),
      [total, describeSkipped(skipped), warningLines(warnings)].filter(Boolean).join('\n'),
    );
  },
});
