import { color, plain, sections, warningLines } from '../../toolkit/terminal';
import type { Result } from './result';

const HEADINGS = {
  reproduced: 'Reproduced',
  not_reproduced: 'Not reproduced',
  inconclusive: 'Inconclusive',
  unavailable: 'Unavailable',
};

const block = (title: string, rows: string[]): string | false =>
  rows.length > 0 && [color.bold(title), ...rows.map((row) => `  ${row}`)].join('\n');

const linesOf = (text: string): string[] =>
  text === ''
    ? []
    : text
        .trimEnd()
        .split(/\r?\n/)
        .map((line) => plain(line.replaceAll('\t', '  ')));

const paintDiff = (line: string): string =>
  line.startsWith('+') ? color.green(line) : line.startsWith('-') ? color.red(line) : line;

export function renderResult({
  status,
  confirmed,
  reason,
  failsWhen,
  error,
  reachable,
  stubs,
  script,
  logs,
  fix,
  warnings,
}: Result): string {
  const summary = [
    `${color.bold(confirmed ? 'Confirmed' : HEADINGS[status])}: ${plain(reason)}`,
    failsWhen && `Fails when ${plain(failsWhen)}`,
    error && `${plain(error.file)}:${error.line}  ${color.red(plain(error.message))}`,
  ];
  const evidence = reachable?.evidence.map(({ file, line, note }) => plain(`${file}:${line}  ${note}`)) ?? [];
  return sections(
    summary.filter(Boolean).join('\n'),
    reachable &&
      block(`Can the input arrive? A model says: ${reachable.answer}`, [plain(reachable.reason), ...evidence]),
    block(
      'Stubs',
      stubs.map(({ name, why }) => plain(`${name}: ${why}`)),
    ),
    block('Script', linesOf(script)),
    block('Printed', (logs ?? []).map(plain)),
    fix &&
      block(
        fix.verified ? 'Fix, verified' : `Fix, not verified. ${plain(fix.reason ?? '')}`,
        linesOf(fix.patch).map(paintDiff),
      ),
    warningLines(warnings),
  );
}
