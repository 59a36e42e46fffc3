import { InputError } from '../../../base/errors';
import type { Task } from '../../../base/task';
import { lookupIn } from '../../../semantics/symbols/graph';
import type { Definition, Lookup } from '../../../semantics/symbols/model';
import { numbered, sendableLines } from '../../predict';
import { ModuleFiles } from '../sandbox/module-files';
import type { Subject } from '../trial';

/** Some lines of one file, with its secrets masked. */
export interface Excerpt {
  file: string;
  lines: readonly string[];
  shown: ReadonlySet<number>;
}

/** All that a model is shown of the project. */
export interface Material {
  line: number;
  source: Excerpt;
  /** What each of its imports is in the sandbox. */
  imports: { specifier: string; is: string }[];
  callers: Excerpt[];
  definitions: Excerpt[];
  /** False if nothing from other files may be sent. */
  hasContext: boolean;
}

/** Shares of the characters that may be sent. The rest is for the instructions, the script and what it did. */
const SHARES = { source: 0.4, callers: 0.2, definitions: 0.2 };
const MAX_CHARACTERS = 80_000;
const MAX_CALLERS = 10;
const MAX_WAYS = 20;
const MAX_CALLER_DEPTH = 3;
const MAX_DEFINITIONS = 24;
const HEAD_LINES = 60;

const range = (from: number, to: number): number[] =>
  Array.from({ length: Math.max(0, to - from + 1) }, (_, i) => from + i);

export const rowsOf = ({ lines, shown }: Excerpt): { line: number; text: string }[] =>
  [...shown].sort((a, b) => a - b).map((line) => ({ line, text: lines[line - 1] ?? '' }));

export const listingOf = (excerpt: Excerpt): string =>
  rowsOf(excerpt)
    .map(({ line, text }) => `${line === 1 || excerpt.shown.has(line - 1) ? '' : '...\n'}${numbered(line, text)}`)
    .join('\n') + (excerpt.shown.has(excerpt.lines.length) ? '' : '\n...');

/** Takes lines, most wanted first, until the budget is spent. */
class Selection {
  private readonly byFile = new Map<string, (Excerpt & { shown: Set<number> }) | undefined>();

  constructor(
    private readonly subject: Subject,
    private left: number,
  ) {}

  get excerpts(): Excerpt[] {
    return [...this.byFile.values()].flatMap((excerpt) => (excerpt?.shown.size ? excerpt : []));
  }

  async add(file: string, wanted: number[]): Promise<void> {
    if (!this.byFile.has(file)) {
      const lines = await sendableLines(this.subject.snapshot, file);
      this.byFile.set(file, lines && { file, lines, shown: new Set() });
    }
    const { lines = [], shown } = this.byFile.get(file) ?? {};
    for (const line of wanted) {
      const size = (lines[line - 1]?.length ?? Infinity) + 8;
      if (!shown || shown.has(line) || size > this.left) continue;
      this.left -= size;
      shown.add(line);
    }
  }
}

const holds = ({ startLine, endLine }: Definition, line: number): boolean => startLine <= line && line <= endLine;

/** The definitions around a line, innermost first, and then those of the same file that name them, and so on. */
async function waysTo(lookup: Lookup, { snapshot }: Subject, file: string, line: number): Promise<Definition[]> {
  const indexed = snapshot.files.get(file);
  const lines = (indexed && snapshot.text(indexed).text)?.split('\n') ?? [];
  const all = (await lookup.definitionsIn(file)).filter(({ name }) => name !== '<module>');
  const around = (at: number): Definition[] => all.filter((each) => holds(each, at)).reverse();
  const ways = new Set(around(line));
  const owners = new Set(all.map(({ owner }) => owner?.name));
  for (const way of ways) {
    const name = way.name.split('.').at(-1) ?? '';
    if (ways.size > MAX_WAYS || owners.has(way.name)) continue;
    for (const [i, text] of lines.entries())
      if (text.includes(name) && text.split(/[^\w$]+/).includes(name)) for (const user of around(i + 1)) ways.add(user);
  }
  // A method's own callers come before the users of its class.
  return [...ways].sort((a, b) => Number(owners.has(a.name)) - Number(owners.has(b.name)));
}

/** Breadth first: the calls from other files that can lead to the line, then the calls of those. Tests pass what nothing else does. */
async function callerLines(lookup: Lookup, subject: Subject): Promise<[string, number[]][]> {
  const { snapshot, file, line } = subject;
  const found = new Map<string, [string, number[]]>();
  let places = [{ file, line }];
  for (let depth = 0; depth < MAX_CALLER_DEPTH; depth++) {
    const next: typeof places = [];
    for (const place of places) {
      if (found.size >= MAX_CALLERS) break;
      const ways = await waysTo(lookup, subject, place.file, place.line);
      const edges = (await lookup.callSites(place.file)).filter(
        ({ from }) => from.file !== file && !snapshot.files.get(from.file)?.test,
      );
      const leading = ways.flatMap((way) => edges.filter(({ to }) => to.name === way.name && to.line === way.line));
      // Where the way in is a computed call, other uses of the file still show what it is given.
      const chosen = leading.length === 0 && depth === 0 ? edges.slice(0, 3) : leading.slice(0, depth === 0 ? 6 : 2);
      for (const { from, lines } of chosen) {
        const [at = from.line] = lines;
        const head = from.name === '<module>' ? [] : range(from.startLine, Math.min(at, from.startLine + 5));
        const around = range(Math.max(from.startLine, at - (depth === 0 ? 30 : 12)), Math.min(from.endLine, at + 8));
        if (!found.has(`${from.file}:${at}`)) next.push({ file: from.file, line: at });
        found.set(`${from.file}:${at}`, [from.file, [...head, ...around]]);
      }
    }
    places = next;
  }
  return [...found.values()];
}

/** What the file uses from others, nearest to the line first, and then the types that those name. */
async function usedDefinitions(lookup: Lookup, { file, line }: Subject): Promise<Definition[]> {
  const distance = (lines: number[]): number => Math.min(...lines.map((at) => Math.abs(at - line)));
  const used = (await lookup.usedBy(file))
    .filter(({ definition }) => definition.name !== '<module>' && definition.file !== file)
    .sort((a, b) => distance(a.lines) - distance(b.lines))
    .slice(0, MAX_DEFINITIONS)
    .map(({ definition }) => definition);
  const [nearest, rest] = [used.slice(0, 8), used.slice(8)];
  const types: Definition[] = [];
  for (const { file: home, signature } of nearest) {
    const names = new Set(signature.match(/\b[A-Z][\w$]*/g));
    const known = [
      ...(await lookup.definitionsIn(home)),
      ...(await lookup.usedBy(home)).map(({ definition }) => definition),
    ];
    types.push(...known.filter(({ kind, name }) => /^(?:type|interface|enum)$/.test(kind) && names.has(name)));
  }
  return [...nearest, ...types.filter((type) => type.file !== file), ...rest];
}

async function importsOf({ snapshot, file }: Subject, task: Task): Promise<Material['imports']> {
  const indexed = snapshot.files.get(file);
  await snapshot.load(indexed ? [indexed] : [], ['imports'], task);
  const modules = new ModuleFiles({ ...snapshot, files: [...snapshot.files.keys()] });
  const specifiers = indexed
    ?.facts('imports')
    ?.imports.flatMap(({ specifier, typeOnly }) => (typeOnly ? [] : (specifier ?? [])));
  return [...new Set(specifiers)].slice(0, 100).map((specifier) => {
    const { kind, name } = modules.fromProject(file, specifier);
    const absent = /^react(?:-dom)?(?:\/|$)/.test(specifier) ? "the sandbox's own copy" : 'absent, so a stand-in';
    return { specifier, is: { project: name, package: 'installed', builtin: 'built in', absent }[kind] };
  });
}

export async function gatherMaterial(
  subject: Subject,
  limit: number,
  hasContext: boolean,
  task: Task,
): Promise<Material> {
  const { snapshot, file, line, text } = subject;
  const select = (share: number): Selection => new Selection(subject, Math.min(limit, MAX_CHARACTERS) * share);
  const [own, callers, definitions] = [select(SHARES.source), select(SHARES.callers), select(SHARES.definitions)];
  const outwards = range(1, text.split('\n').length).sort((a, b) => Math.abs(a - line) - Math.abs(b - line));
  const lookup = lookupIn(snapshot, task);
  const ways = (await waysTo(lookup, subject, file, line)).flatMap(({ startLine, endLine }) =>
    range(startLine, Math.min(endLine, startLine + HEAD_LINES)),
  );
  await own.add(file, [...outwards.slice(0, 2 * HEAD_LINES), ...range(1, HEAD_LINES), ...ways, ...outwards]);
  const [source] = own.excerpts;
  if (!source?.shown.has(line))
    throw new InputError(
      `Line ${line} of ${file} cannot be sent to a model: it is too long, or the file is a link or may hold credentials.`,
    );
  if (hasContext) {
    for (const [caller, lines] of await callerLines(lookup, subject)) await callers.add(caller, lines);
    for (const { file: home, startLine, endLine } of await usedDefinitions(lookup, subject))
      await definitions.add(home, range(startLine, Math.min(endLine, startLine + 45)));
  }
  const imports = await importsOf(subject, task);
  return { line, source, imports, callers: callers.excerpts, definitions: definitions.excerpts, hasContext };
}
