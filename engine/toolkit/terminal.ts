import { createRequire } from 'node:module';
import { isatty } from 'node:tty';
import pc from 'picocolors';
import { bundledFile } from '../base/build';
import { throttled, type Progress } from '../base/task';
import type * as TextWidth from './text-width';

const { NO_COLOR, FORCE_COLOR, TERM } = process.env;

/** Off in a pipe, also under CI, where the library's own guess turns it on. A thread's `process.stdout` is never a terminal. */
export const color = pc.createColors(!NO_COLOR && (FORCE_COLOR ? FORCE_COLOR !== '0' : isatty(1) && TERM !== 'dumb'));

/** Text from a project, a log or a model on one line, with nothing left in it that a terminal would obey. */
export function plain(text: string): string {
  return text
    .replace(/[\t\n\r]+/g, ' ')
    .replace(
      /[\p{Cc}\u2028\u2029\u202a-\u202e\u2066-\u2069]/gu,
      (char) => `\\u${char.charCodeAt(0).toString(16).padStart(4, '0')}`,
    );
}

let unicode: typeof TextWidth | undefined;

function stringWidth(text: string): number {
  if (/^[ -~]*$/.test(text)) return text.length;
  const file = bundledFile('text-width.js');
  return (unicode ??= createRequire(file)(file) as typeof TextWidth).stringWidth(text);
}

export interface Column<Row> {
  title: string;
  value(row: Row): string | number | undefined;
  right?: boolean;
  paint?(text: string, row: Row): string;
}

/** Aligned columns under a heading. Values are made safe here. */
export function table<Row>(rows: readonly Row[], columns: Column<Row>[]): string {
  const lines = [undefined, ...rows].map((row) => ({
    row,
    cells: columns.map(({ title, value }) => (row === undefined ? title : plain(String(value(row) ?? '')))),
  }));
  const widths = columns.map((_, i) =>
    lines.reduce((widest, { cells }) => Math.max(widest, stringWidth(cells[i] ?? '')), 0),
  );
  const format = ({ row, cells }: (typeof lines)[number]): string[] =>
    columns.map(({ right, paint }, i) => {
      const cell = cells[i] ?? '';
      const padding = ' '.repeat((widths[i] ?? 0) - stringWidth(cell));
      const painted = row === undefined ? color.bold(cell) : cell && (paint?.(cell, row) ?? cell);
      return right ? padding + painted : painted + padding;
    });
  return lines.map((line) => format(line).join('  ').trimEnd()).join('\n');
}

/** A 0 to 1 score, coloured by how high it is. */
export function scoreColumn<Row>(title: string, score: (row: Row) => number | undefined): Column<Row> {
  const paint = (text: string): string =>
    Number(text) >= 0.7 ? color.red(text) : Number(text) >= 0.5 ? color.yellow(text) : text;
  return { title, value: (row) => score(row)?.toFixed(2), right: true, paint };
}

export function warningLines(warnings: readonly string[] = []): string {
  return warnings.map((warning) => `${color.yellow('Warning:')} ${plain(warning)}`).join('\n');
}

/** Joins the parts that are there, with a blank line between them. */
export function sections(...parts: (string | false | undefined)[]): string {
  return parts.filter(Boolean).join('\n\n');
}

/** One line on standard error that rewrites itself. Silent when that is not a terminal. */
export function progressLine(): { update(progress: Progress): void; clear(): void } {
  const live = process.stderr.isTTY && TERM !== 'dumb';
  const write = (text: string): void =>
    void (live && process.stderr.write(`\r${text.slice(0, (process.stderr.columns || 80) - 1)}\x1b[K`));
  return {
    update: throttled(({ message, done, total }) =>
      write(plain(total === undefined ? `${message}…` : `${message}… ${done} of ${total}`)),
    ),
    clear: () => write(''),
  };
}
