import { defineCommand } from '../../toolkit/command';
import { color, plain, sections, table, warningLines } from '../../toolkit/terminal';
import type { ReplyOf } from '../../toolkit/tool';
import { dependencies } from './dependencies';
import { symbols } from './symbols';

type Records = ReplyOf<typeof dependencies>['results'];

function recordTable(all: Records, direction: 'callers' | 'callees'): string | false {
  const rows = all.filter((row) => row.direction === direction);
  const isCallers = direction === 'callers';
  return (
    rows.length > 0 &&
    table(rows, [
      { title: 'Depth', value: (row) => row.depth, right: true },
      {
        title: isCallers ? 'Caller' : 'Callee',
        value: (row) => (row.serves ? `${row.name} (${row.serves})` : row.name),
      },
      {
        title: 'Kind',
        value: (row) => [row.kind, row.via, row.dispatch && 'dispatch'].filter(Boolean).join(', '),
        paint: color.dim,
      },
      {
        title: isCallers ? 'Of' : 'From',
        value: ({ from, definition, depth }) => (definition && depth === 1 ? `${from} (${definition.file})` : from),
        paint: color.dim,
      },
      isCallers
        ? {
            title: 'Used at',
            value: ({ at }) => `${at.file}:${at.lines.join(',')}${at.total ? ` (${at.total} in all)` : ''}`,
          }
        : { title: 'Defined at', value: ({ file, line }) => `${file}:${line}` },
    ])
  );
}

export const callsCommand = defineCommand({
  name: 'calls',
  summary: 'Show the callers and callees of a symbol',
  tool: dependencies,
  argument: { syntax: '<SYMBOL>', parameter: 'symbol' },
  examples: [
    'calls OrderService.refund',
    'calls refund --direction callers --scope test --depth 4',
    'calls save --file src/users.js',
    'calls "POST /api/orders" --direction callers --brief',
  ],
  render({ results, definitions, possibleCallers, warnings, brief }) {
    if (brief !== undefined) return brief.split('\n').map(plain).join('\n');
    return sections(
      definitions.map(({ name, file, line }) => `${color.bold(plain(name))}  ${plain(file)}:${line}`).join('\n'),
      recordTable(results, 'callers'),
      recordTable(results, 'callees'),
      definitions.length > 0 && results.length + possibleCallers.length === 0 && 'Nothing was found.',
      possibleCallers.length > 0 &&
        ['Possible callers:', ...possibleCallers.map(({ file, line }) => `  ${plain(file)}:${line}`)].join('\n'),
      warningLines(warnings),
    );
  },
});

export const symbolsCommand = defineCommand({
  name: 'symbols',
  summary: 'Find where a symbol is defined',
  tool: symbols,
  argument: { syntax: '<NAME>', parameter: 'name' },
  examples: ['symbols refund', 'symbols OrderService --kind class --scope all'],
  render: ({ results, warnings }) =>
    sections(
      results.length > 0 &&
        table(results, [
          { title: 'Name', value: (row) => row.name },
          { title: 'Kind', value: (row) => (row.exported ? `${row.kind}, exported` : row.kind), paint: color.dim },
          { title: 'Defined at', value: ({ file, line }) => `${file}:${line}` },
          { title: 'Signature', value: (row) => row.signature, paint: color.dim },
        ]),
      warningLines(warnings),
    ),
});
