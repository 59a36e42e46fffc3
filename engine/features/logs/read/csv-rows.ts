import { parse } from 'csv-parse/sync';
import { messageIn } from '../events/exported';
import { readHeader } from '../events/header';
import { MAX_LINE_LENGTH, type TakeLine } from './lines';

/** A title or Excel's `sep=` may stand above the header. */
const MAX_HEADER_LINE = 5;
const BATCH_LENGTH = 64 * 1024;
const COLUMN_NAME = /^[@_]?[A-Za-z][\w.@ /()-]{0,60}$|^$/;

const cellsOf = (text: string, delimiter: string): string[][] | undefined => {
  try {
    return parse(text, { delimiter, record_delimiter: '\n', relax_quotes: true, relax_column_count: true });
  } catch {
    return undefined;
  }
};

/** "Log Message" and "@message" are the field `message`, and "Level" is `level`. */
const fieldOf = (name: string): string =>
  /(?:^|[ @._])(message|level|severity)$/i.exec(name)?.[1]?.toLowerCase() ??
  (/^[A-Z][a-z]+$|^[A-Z]+$/.test(name) ? name.toLowerCase() : name);

function headerOf(text: string): { delimiter: string; fields: string[] } | undefined {
  const mayBeHeader = text.length < 4000 && !text.startsWith('{') && /time|date|level|severity|status/i.test(text);
  for (const delimiter of mayBeHeader ? [',', ';', '\t'] : []) {
    const names = (text.includes(delimiter) && cellsOf(text, delimiter)?.[0]?.map((name) => name.trim())) || [];
    const fields = names.map(fieldOf);
    const named = messageIn(Object.fromEntries(fields.map((field) => [field, field]))) !== undefined;
    if (named && names.every((name) => COLUMN_NAME.test(name) && name.split(' ').length <= 3))
      return { delimiter, fields };
  }
  return undefined;
}

/** Turns the rows of a table with a column of messages into records. Any other text passes through. */
export class CsvRows {
  header?: { delimiter: string; fields: string[] };
  private rows: { text: string; line: number; endLine: number }[] = [];
  /** The first lines, until it is known whether a header follows them. */
  private titles: { text: string; line: number }[] = [];
  private length = 0;
  private inQuote = false;

  constructor(
    private readonly takeRecord: TakeLine,
    private readonly pass: (text: string, line: number) => void,
  ) {}

  add(text: string, line: number): void {
    if (this.header) this.addRow(text, line, this.header.delimiter);
    else if (line > MAX_HEADER_LINE) this.pass(text, line);
    else this.addOpening(text, line);
  }

  private addOpening(text: string, line: number): void {
    this.header = headerOf(text);
    // What has a level is an event, wherever it stands.
    if (this.header) this.titles = this.titles.filter((title) => readHeader(title.text, false).level);
    else this.titles.push({ text, line });
    if (this.header || line === MAX_HEADER_LINE) this.passTitles();
  }

  private addRow(text: string, line: number, delimiter: string): void {
    const open = this.inQuote ? this.rows.at(-1) : undefined;
    if (open) Object.assign(open, { text: `${open.text}\n${text}`, endLine: line });
    else if (text !== '') this.rows.push({ text, line, endLine: line });
    // A quote opens a cell only at its start.
    if (open || text.startsWith('"') || text.includes(`${delimiter}"`))
      this.inQuote = (text.split('"').length % 2 === 0) !== this.inQuote;
    this.length += text.length + 1;
    if (this.length > (this.inQuote ? MAX_LINE_LENGTH : BATCH_LENGTH)) this.end();
  }

  passTitles(): void {
    for (const { text, line } of this.titles.splice(0)) this.pass(text, line);
  }

  /** Starting the parser costs more than a row does, so rows are parsed in batches. */
  end(): void {
    if (!this.header) return this.passTitles();
    const { delimiter, fields } = this.header;
    const rows = this.rows.splice(0);
    this.length = 0;
    this.inQuote = false;
    const batch = cellsOf(rows.map(({ text }) => text).join('\n'), delimiter);
    for (const [i, { text, line, endLine }] of rows.entries()) {
      const [cells, ...more] = batch?.length === rows.length ? [batch[i]] : (cellsOf(text, delimiter) ?? []);
      if (!cells || more.length > 0 || cells.length > fields.length || cells.length < 2) {
        for (const [offset, part] of text.split('\n').entries()) this.takeRecord(part, line + offset, line + offset);
        continue;
      }
      const filled = cells.flatMap((cell, column) =>
        cell === '' || fieldOf(cell) === fields[column] ? [] : [[fields[column], cell]],
      );
      if (filled.length > 0) this.takeRecord(JSON.stringify(Object.fromEntries(filled)), line, endLine);
    }
  }
}
