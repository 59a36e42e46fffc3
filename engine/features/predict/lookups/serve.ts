import path from 'node:path';
import { pauseAfter } from '../../../base/pause';
import { plural } from '../../../base/plural';
import type { Task } from '../../../base/task';
import { callGraphOf } from '../../../semantics/symbols/graph';
import type { Definition } from '../../../semantics/symbols/model';
import { numbered, quoted } from '../context/listing';
import type { Excerpt } from '../context/material';
import type { Excerpts } from './excerpts';
import { MAX_LOOKUP_LINES, type Lookup } from './lookup';

const MAX_DEFINITIONS = 3;
const MAX_CALLERS = 6;
const MAX_MATCHES = 25;
const DEFINITION_LENGTH = 4000;
const CALL_LENGTH = 700;

export interface Served {
  excerpts: Excerpt[];
  /** Why there is nothing, or what was left out. */
  note?: string;
}

const notShown = (count: number, noun: string): string =>
  count > 0 ? `${plural(count, `more ${noun}`)} not shown. ` : '';

const present = (list: (Excerpt | undefined)[]): Excerpt[] => list.filter((excerpt) => excerpt !== undefined);

async function search(text: string, source: Excerpts, task: Task): Promise<Served> {
  const { snapshot, paths } = source.files;
  const rank = (file: string): number => Number(snapshot.files.get(file)?.test ?? 2);
  const excerpts: Excerpt[] = [];
  let matches = 0;
  for (const [index, file] of [...paths].sort((a, b) => rank(a) - rank(b)).entries()) {
    await pauseAfter(index);
    task.signal?.throwIfAborted();
    if (!source.files.text(file)?.includes(text)) continue;
    // Matching on the masked lines keeps a search from telling what a secret holds.
    const lines = (await source.linesOf(file)) ?? [];
    const rows = lines.flatMap((line, at) => (line.includes(text) ? numbered(at + 1, line) : []));
    const shown = rows.slice(0, MAX_MATCHES - matches);
    if (shown.length > 0) excerpts.push({ file, name: text, listing: shown.join('\n') });
    matches += rows.length;
    if (matches > MAX_MATCHES) return { excerpts, note: 'There are more matches than these.' };
  }
  return { excerpts, note: matches === 0 ? 'No file of the project has this text.' : undefined };
}

/** Answers one look-up. Among namesakes, those in `near` come first. */
export async function serve(lookup: Lookup, source: Excerpts, near: ReadonlySet<string>, task: Task): Promise<Served> {
  if (lookup.kind === 'search') return search(lookup.text, source, task);
  if (lookup.kind === 'lines') {
    const end = Math.min(lookup.to, lookup.from + MAX_LOOKUP_LINES - 1);
    const excerpt = await source.range(path.posix.normalize(lookup.file), { start: lookup.from, end });
    if (!excerpt) return { excerpts: [], note: 'Refused: that is not a file of the project that may be shown.' };
    if (!excerpt.listing) return { excerpts: [], note: 'The file has no such lines.' };
    return { excerpts: [excerpt], note: end < lookup.to ? `Cut after line ${end}.` : undefined };
  }
  const { snapshot } = source.files;
  const graph = await callGraphOf(snapshot, task);
  const rank = ({ file }: Definition): number => (near.has(file) ? 0 : snapshot.files.get(file)?.test ? 2 : 1);
  const definitions = graph.find(lookup.symbol).sort((a, b) => rank(a) - rank(b));
  if (definitions.length === 0) {
    const { excerpts } = await search(lookup.symbol.split('.').at(-1) || lookup.symbol, source, task);
    return { excerpts, note: 'No definition of that name is known. Any lines shown only hold the same text.' };
  }
  const chosen = definitions.slice(0, MAX_DEFINITIONS);
  const namesakes = notShown(definitions.length - chosen.length, 'namesake');
  if (lookup.kind === 'definition') {
    const excerpts = await Promise.all(chosen.map((one) => source.definition(one, DEFINITION_LENGTH / chosen.length)));
    return { excerpts: present(excerpts), note: namesakes };
  }
  const edges = chosen.flatMap((one) => graph.callersOf(one)).sort((a, b) => rank(a.from) - rank(b.from));
  const possible = chosen.flatMap((one) => graph.possibleCallers(one)).slice(0, MAX_CALLERS);
  const places = possible.map(({ file, line }) => `${quoted(file)} line ${line}`).join(', ');
  return {
    excerpts: present(await Promise.all(edges.slice(0, MAX_CALLERS).map((edge) => source.call(edge, CALL_LENGTH)))),
    note:
      namesakes +
      (edges.length === 0 ? 'No caller is known. ' : notShown(edges.length - MAX_CALLERS, 'caller')) +
      (places && `The name is also used, unresolved, in ${places}.`),
  };
}
