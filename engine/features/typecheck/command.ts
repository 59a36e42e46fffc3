import { plural } from '../../base/plural';
import { defineCommand, EXIT } from '../../toolkit/command';
import { color, plain, sections, warningLines } from '../../toolkit/terminal';
import { checkTypes } from './check-types';

/** The compiler explains a message on further lines, each indented below the last. */
const indented = (message: string): string => message.split('\n').map(plain).join('\n  ');

const block = (title: string, lines: string[]): string | false =>
  lines.length > 0 && [color.yellow(title), ...lines].join('\n');

export const typesCommand = defineCommand({
  name: 'types',
  summary: 'Type-check files with the bundled compiler',
  tool: checkTypes,
  argument: { syntax: '<FILE...>', parameter: 'files' },
  examples: ['types src/orders.ts src/payments.ts', 'types test/orders.test.ts --project tsconfig.test.json'],
  exitCode: ({ status }) => (status === 'unavailable' ? EXIT.failed : EXIT.done),
  render({
    status,
    compiler,
    projects,
    checked,
    skipped,
    diagnostics,
    diagnosticCount,
    contextIssues,
    error,
    warnings,
  }) {
    const shown = diagnostics.length < diagnosticCount ? `${diagnostics.length} of ` : '';
    const found = `${shown}${plural(diagnosticCount, 'error')} in ${plural(checked.length, 'file')} (${compiler}; ${projects.join(', ')}).`;
    const caveat = status === 'unavailable' || status === 'incomplete' ? 'This is not a clean result.' : '';
    const summary = [checked.length > 0 ? found : 'No file was checked.', error, caveat].filter(Boolean).join(' ');
    return sections(
      diagnostics
        .map(
          ({ file, line, column, code, message }) =>
            `${color.cyan(plain(`${file}:${line}:${column}`))} ${color.dim(`TS${code}`)} ${indented(message)}`,
        )
        .join('\n'),
      block(
        'Problems around the code, which may hide errors or cause them:',
        contextIssues.map(
          ({ file, line, message }) =>
            `  ${file ? plain(`${file}${line ? `:${line}` : ''}: `) : ''}${indented(message)}`,
        ),
      ),
      block(
        'Not checked:',
        skipped.map(({ file, reason }) => plain(`  ${file} ${reason}`)),
      ),
      [plain(summary), warningLines(warnings)].filter(Boolean).join('\n'),
    );
  },
});
