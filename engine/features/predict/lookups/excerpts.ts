import type { Task } from '../../../base/task';
import type { CallEdge, Definition } from '../../../semantics/symbols/model';
import { callListing, definitionListing } from '../context/excerpt';
import { linesIn, listing, splitLines, type Range } from '../context/listing';
import type { Excerpt } from '../context/material';
import type { ReadableFiles } from '../context/sendable';
import { maskSecrets } from '../model/secrets';

const MAX_LINE_LENGTH = 400;

/** Cuts numbered code out of the files that a model may see, with their secrets masked. */
export class Excerpts {
  private readonly masked = new Map<string, Promise<string[]>>();

  constructor(
    readonly files: ReadableFiles,
    private readonly task: Task,
  ) {}

  /** Undefined for a file that may not be sent. */
  async linesOf(file: string): Promise<string[] | undefined> {
    const text = this.masked.has(file) ? undefined : this.files.text(file);
    const cut = (line: string): string =>
      line.length > MAX_LINE_LENGTH ? `${line.slice(0, MAX_LINE_LENGTH)} ... the rest of the line omitted` : line;
    if (text !== undefined)
      this.masked.set(
        file,
        maskSecrets(text).then((whole) => splitLines(whole).map(cut)),
      );
    return this.masked.get(file);
  }

  async range(file: string, { start, end }: Range): Promise<Excerpt | undefined> {
    const lines = await this.linesOf(file);
    const range = { start, end: Math.min(end, lines?.length ?? 0) };
    return lines && { file, name: file, listing: listing(lines, linesIn(range), range) };
  }

  async definition(definition: Definition, limit: number): Promise<Excerpt | undefined> {
    const { file, name } = definition;
    const lines = await this.linesOf(file);
    const indexed = lines && this.files.snapshot.files.get(file);
    if (!indexed) return undefined;
    await this.files.snapshot.load([indexed], ['outline'], this.task);
    const outline = indexed.facts('outline') ?? [];
    return { file, name, listing: definitionListing({ lines, outline }, definition, [], limit) };
  }

  /** The first call of an edge, with the lines around it. */
  async call({ from, to, lines: [line = from.line] }: CallEdge, limit: number): Promise<Excerpt | undefined> {
    const lines = await this.linesOf(from.file);
    const rows = lines && callListing(lines, from, line, limit);
    return rows ? { file: from.file, name: to.name, listing: rows } : undefined;
  }
}
