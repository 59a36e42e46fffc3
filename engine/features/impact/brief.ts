import { append } from '../../base/multimap';
import type { Place } from '../../semantics/symbols/model';
import { shownName } from './dependency-notes';
import type { Row } from './survey';
import type { Searched } from './symbol-search';
import { textOf } from './unread-callers';

/** The reply of `dependencies` as lines of text, grouped by file. */

const MAX_SOURCE_LENGTH = 110;

export type Located = Place & { project: Searched };

export class Brief {
  private readonly sources = new Map<string, string[]>();
  /** By heading, then by file. */
  private readonly sections = new Map<string, Map<string, { line: number; text: string }[]>>();
  private size = 0;

  /** Adds rows until the text has `room` characters. Returns how many fit. */
  addRows(rows: readonly Row[], withOrigin: boolean, room: number): number {
    return this.addAll(rows, room, ({ project, reached: { definition, edge, depth }, way, origin }) => {
      const near = depth > 1 ? (way === 'callers' ? edge.to : edge.from) : undefined;
      const of = withOrigin ? ` of ${project.spell(origin.file)}:${origin.line}` : '';
      const heading = `${way === 'callers' ? 'Callers' : 'Callees'}${of}${depth > 1 ? `, depth ${depth}` : ''}:`;
      const marks = [
        edge.kind === 'references' || edge.kind === 'type_ref' ? edge.kind : '',
        edge.via,
        edge.dispatch && 'dispatch',
      ].filter(Boolean);
      const [entry] = project.graph.entryPointsOf(definition);
      const name = entry?.kind === 'route' ? entry.name : shownName(definition);
      const ends =
        way === 'callers'
          ? [name, near && shownName(near)]
          : [near && shownName(near), `${name} (${project.spell(definition.file)}:${definition.line})`];
      const label = `${ends.filter(Boolean).join(' > ')}${marks.length > 0 ? ` [${marks.join(', ')}]` : ''}`;
      return edge.lines.map((line) => ({ heading, label, project, file: edge.from.file, line }));
    });
  }

  addPossible(places: readonly Located[], room: number): number {
    return this.addAll(places, room, (place) => [{ heading: 'Possible callers:', label: '', ...place }]);
  }

  get length(): number {
    return this.size;
  }

  toString(): string {
    const lines = [...this.sections].flatMap(([heading, files]) => [
      heading,
      ...[...files].flatMap(([file, rows]) => [file, ...rows.sort((a, b) => a.line - b.line).map(({ text }) => text)]),
    ]);
    return lines.join('\n');
  }

  private addAll<Item>(
    items: readonly Item[],
    room: number,
    linesOf: (item: Item) => (Located & { heading: string; label: string })[],
  ): number {
    for (const [index, item] of items.entries()) {
      if (this.size >= room) return index;
      const places = linesOf(item);
      for (const [count, { heading, label, project, file, line }] of places.entries()) {
        const files = this.sections.get(heading) ?? new Map<string, { line: number; text: string }[]>();
        this.sections.set(heading, files);
        const isCut = count > 0 && this.size >= room;
        const source = isCut ? `and ${places.length - count} more lines` : this.source(project, file, line);
        const text = ` ${line}${label && ` ${label}`}: ${source}`;
        this.size += text.length + 1 + (files.has(project.spell(file)) ? 0 : file.length + 1);
        append(files, project.spell(file), { line, text });
        if (isCut) break;
      }
    }
    return items.length;
  }

  private source(project: Searched, file: string, line: number): string {
    let lines = this.sources.get(project.spell(file));
    if (!lines) this.sources.set(project.spell(file), (lines = (textOf(project, file) ?? '').split('\n')));
    const text = lines[line - 1]?.trim() ?? '';
    return text.length > MAX_SOURCE_LENGTH ? `${text.slice(0, MAX_SOURCE_LENGTH)}…` : text;
  }
}
