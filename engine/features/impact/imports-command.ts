import { plural } from '../../base/plural';
import { defineCommand } from '../../toolkit/command';
import { color, plain, sections, table, warningLines } from '../../toolkit/terminal';
import type { ReplyOf } from '../../toolkit/tool';
import { mapDependencies } from './map-dependencies';

type Neighbors = ReplyOf<typeof mapDependencies>['dependencies'];

/** `far` is the end of each chain that touches the row's file. */
function neighborTable(title: string, rows: Neighbors, far: 0 | -1): string | false {
  const through = (via: Neighbors[number]['via']): string =>
    via
      .slice(1)
      .map((edge) => edge.from)
      .join(' > ');
  return (
    rows.length > 0 &&
    table(rows, [
      { title, value: (row) => row.file },
      { title: 'Line', value: (row) => row.via.at(far)?.line, right: true },
      {
        title: 'Kind',
        value: ({ via, test }) =>
          [via.at(far)?.kind, via.some((edge) => edge.typeOnly) && 'type only', test && 'test']
            .filter(Boolean)
            .join(', '),
        paint: color.dim,
      },
      {
        title: rows.some((row) => row.via.length > 1) ? 'Through' : '',
        value: (row) => through(row.via),
        paint: color.dim,
      },
    ])
  );
}

const listing = (title: string, lines: string[]): string | false =>
  lines.length > 0 && [color.yellow(title), ...lines.map((line) => `  ${plain(line)}`)].join('\n');

export const importsCommand = defineCommand({
  name: 'imports',
  summary: 'Show what a file imports, and what imports it',
  tool: mapDependencies,
  argument: { syntax: '<FILE>', parameter: 'file' },
  examples: ['imports src/orders.ts', 'imports src/orders.ts --depth 2 --limit 200 --json'],
  render({
    file,
    dependencies,
    dependents,
    returned,
    totalNeighbors,
    unresolved,
    external,
    cycles,
    issues,
    coverage,
    warnings,
  }) {
    const total = `${returned} of ${plural(totalNeighbors, 'file')} linked to ${plain(file)}.`;
    const read = `${coverage.indexedFiles} of ${plural(coverage.discoveredFiles, 'file')} read, with ${plural(coverage.unresolved, 'unresolved import')}.`;
    return sections(
      neighborTable('Imports', dependencies, -1),
      neighborTable('Imported by', dependents, 0),
      external.length > 0 && plain(`Packages: ${external.join(', ')}`),
      listing(
        'Cycles:',
        cycles.map((cycle) => [...cycle, file].join(' > ')),
      ),
      listing(
        'Unresolved:',
        unresolved.map(
          ({ line, specifier, reason }) => `line ${line}${specifier === undefined ? '' : `, ${specifier}`}: ${reason}`,
        ),
      ),
      listing(
        'Not read in full:',
        issues.map((issue) => (issue.file === '.' ? issue.reason : `${issue.file}: ${issue.reason}`)),
      ),
      [`${total} ${read}`, warningLines(warnings)].filter(Boolean).join('\n'),
    );
  },
});
