export type Table = Record<string, unknown>;

/** A config that cannot be changed safely. The message is worded to follow the file's name. */
export class ConfigProblem extends Error {}

/** One syntax of config file. It edits text, because printing parsed data again would lose comments and layout. */
export interface ConfigFormat {
  /** Throws a `ConfigProblem` that names the line. */
  parse(text: string): Table;
  /** The entry as it would stand in a file of its own. */
  print(section: string, entry: Table): string;
  /**
   * Ways to set these keys of our entry, best first. Any may be wrong for an unusual file: the caller takes the first
   * that parses to the intended data.
   */
  edits(text: string, section: string, values: Table): string[];
}

export const isTable = (value: unknown): value is Table =>
  typeof value === 'object' && value !== null && !Array.isArray(value) && !(value instanceof Date);

export const lineEndOf = (text: string): string => (text.includes('\r\n') ? '\r\n' : '\n');
