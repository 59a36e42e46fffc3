import { diffTexts } from '../../git/line-diff';
import type { FunctionFacts } from '../../syntax/metrics';
import { maskSecrets, numbered, splitLines } from '../predict';

const CONTEXT_LINES = 4;
/** An enclosing function up to this long is shown whole; of a longer one, its first line and the change's surroundings. */
const MAX_FUNCTION_LINES = 80;
const LINES_IN_LONG_FUNCTION = 15;
/** What a deleted file did matters less than who still uses it, which the analysis says. */
const MAX_DELETED_LINES = 60;

export interface DiffListing {
  /** `+12| added`, `12| unchanged`, `-| removed` and `... 13-20 omitted`, with the lines of the new text. */
  rows: string[];
  /** Lines that were added, or before which something was removed. */
  touched: Set<number>;
}

/** The texts are compared as they are and shown masked, so a changed secret shows as changed. `after` is undefined for a deleted file. */
export async function diffListing(
  before: string,
  after: string | undefined,
  functions: readonly FunctionFacts[],
): Promise<DiffListing> {
  const gone = splitLines(await maskSecrets(before));
  if (after === undefined) {
    const rows = gone.slice(0, MAX_DELETED_LINES).map((text) => numbered('-', text));
    const rest = gone.length - rows.length;
    return { rows: rest > 0 ? [...rows, `... ${rest} more removed lines omitted`] : rows, touched: new Set() };
  }
  const lines = splitLines(await maskSecrets(after));
  const added = new Set<number>();
  const removed = new Map<number, string[]>();
  for (const { oldLine, newLine, rows } of diffTexts(before, after, 0)) {
    const cut = rows.filter((row) => row.startsWith('-')).length;
    if (cut > 0) removed.set(newLine, gone.slice(oldLine - 1, oldLine - 1 + cut));
    for (let line = newLine; line < newLine + rows.length - cut; line++) added.add(line);
  }
  const touched = new Set([...added, ...removed.keys()]);
  const enclosing: (FunctionFacts | undefined)[] = [];
  // Outer functions come first, so an inner one overwrites its own lines.
  for (const facts of functions.filter(({ id }) => id !== 0).sort((a, b) => a.startLine - b.startLine))
    for (let line = facts.startLine; line <= facts.endLine; line++) enclosing[line] = facts;

  const shown = new Uint8Array(lines.length + 2);
  const show = (from: number, to: number): unknown => shown.fill(1, Math.max(1, from), to + 1);
  for (const line of touched) {
    show(line - CONTEXT_LINES, line + CONTEXT_LINES);
    const { startLine, endLine, line: head } = enclosing[line] ?? {};
    if (!startLine || !endLine || !head) continue;
    const reach = endLine - startLine < MAX_FUNCTION_LINES ? Infinity : LINES_IN_LONG_FUNCTION;
    show(Math.max(startLine, line - reach), Math.min(endLine, line + reach));
    show(head, head + CONTEXT_LINES);
  }

  const rows: string[] = [];
  for (let line = 1; line <= lines.length + 1; line++) {
    for (const text of removed.get(line) ?? []) rows.push(numbered('-', text));
    const text = lines[line - 1];
    if (text === undefined) break;
    if (shown[line]) rows.push(numbered(added.has(line) ? `+${line}` : line, text));
    else {
      const next = shown.indexOf(1, line);
      const last = next < 0 ? lines.length : next - 1;
      rows.push(`... ${line}-${last} omitted`);
      line = last;
    }
  }
  return { rows, touched };
}
