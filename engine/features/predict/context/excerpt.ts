import type { Definition } from '../../../semantics/symbols/model';
import { holds, linesIn, listing, numbered, type Range } from './listing';
import type { Block, Outline } from './outline';

/** Another file of the project, as far as context needs it. */
export interface OtherFile {
  lines: readonly string[];
  outline: Outline;
}

const CUT = '\n... the rest omitted';
/** Of the room for a function that is too long. */
const COMMENT_SHARE = 0.35;
const EXIT_SHARE = 0.5;
const LINES_BEFORE_CALL = 6;
const LINES_AFTER_CALL = 4;

/** The block that is this declaration, which adds its comment and its members. */
function blockOf(blocks: readonly Block[], { startLine, endLine }: Definition): Block {
  for (let level = blocks; ;) {
    const block = level.find((candidate) => holds(candidate, startLine) && holds(candidate, endLine));
    if (!block) return { start: startLine, end: endLine };
    const parts = block.members ?? block.statements ?? [];
    const inPart = parts.some((part) => holds(part, startLine) && holds(part, endLine));
    if (!inPart && block.end === endLine) return block;
    level = parts;
  }
}

/** Lines of one definition, chosen so that their listing never passes a limit. */
class Selection {
  text = '';
  private shown: number[] = [];

  constructor(
    readonly lines: readonly string[],
    private readonly whole: Range,
    readonly limit: number,
  ) {}

  /** All of them, or none. */
  add(more: readonly number[], limit = this.limit): boolean {
    if (more.length > limit) return false;
    const shown = [...new Set([...this.shown, ...more])];
    const text = listing(this.lines, shown, this.whole);
    if (text.length > limit) return false;
    this.shown = shown;
    this.text = text;
    return true;
  }

  addWhileFitting(groups: readonly (readonly number[])[], room = this.limit): void {
    const limit = Math.min(this.limit, this.text.length + room);
    groups.every((group) => this.add(group, limit));
  }
}

/** Each `return` and `throw` with the condition above it, last first. */
function exitsIn(lines: readonly string[], body: Range): number[][] {
  const isCondition = (line: number): boolean => /^[\s}]*(?:if|else|catch|case)\b/.test(lines[line - 1] ?? '');
  return linesIn(body)
    .filter((line) => /^\s*(?:if \(.*\) )?(?:return|throw)\b/.test(lines[line - 1] ?? ''))
    .map((line) => (line > body.start && isCondition(line - 1) ? [line - 1, line] : [line]))
    .reverse();
}

/** The beginning of a body, and its ways out: a caller is hurt by what a function gives back or throws. */
function addGist(selection: Selection, body: Range, room: number): void {
  const end = selection.text.length + room;
  selection.addWhileFitting(exitsIn(selection.lines, body), room * EXIT_SHARE);
  const beginning = linesIn(body).map((line) => [line]);
  selection.addWhileFitting(beginning, end - selection.text.length);
}

/** What the used members rest on, nearest first: fields and helpers, and the constructor if it sets one of them. */
function support(used: readonly Block[], members: readonly Block[]): Block[] {
  const reached = new Set(used);
  const names = new Set<string>();
  for (const member of reached) {
    for (const name of member.uses ?? []) names.add(name);
    for (const other of members) if (other.name !== undefined && names.has(other.name)) reached.add(other);
  }
  const builders = members.filter(({ name, uses }) => name === 'constructor' && uses?.some((use) => names.has(use)));
  return [...new Set([...reached, ...builders])].slice(used.length);
}

const isComment = (text = ''): boolean => /^\s*(?:\/[/*]|\*)/.test(text);

function withoutComment(lines: readonly string[], { start, end }: Range): Range {
  return { start: linesIn({ start, end }).find((line) => !isComment(lines[line - 1])) ?? start, end };
}

/** Every used member is at least named. Then come their bodies, what they rest on, and last their comments. */
function addMembers(selection: Selection, used: readonly Block[], members: readonly Block[]): void {
  const { lines, limit } = selection;
  const code = (member: Block): Range => withoutComment(lines, member);
  const length = (member: Block): number => listing(lines, linesIn(code(member)), code(member)).length;
  for (const member of used) selection.add([code(member).start]);
  for (const [i, member] of [...used].sort((a, b) => length(a) - length(b)).entries()) {
    const room = (limit - selection.text.length) / (used.length - i);
    if (!selection.add(linesIn(code(member)), selection.text.length + room)) addGist(selection, code(member), room);
  }
  for (const member of support(used, members)) selection.add(linesIn(code(member)));
  for (const member of used) selection.add(linesIn({ start: member.start, end: code(member).start }));
}

/** A definition in at most `limit` characters. If it is too long, `wanted` are the members that matter. */
export function definitionListing(
  { lines, outline }: OtherFile,
  definition: Definition,
  wanted: readonly Definition[],
  limit: number,
): string {
  const block = blockOf(outline, definition);
  const code = { start: definition.startLine, end: block.end };
  const selection = new Selection(lines, code, limit);
  if (selection.add(linesIn(block)) || selection.add(linesIn(code))) return selection.text;
  if (!selection.add([definition.line])) {
    const cut = numbered(definition.line, lines[definition.line - 1] ?? '').slice(0, Math.max(0, limit - CUT.length));
    return cut && cut + CUT;
  }
  const members = block.members ?? [];
  const used = [...new Set(wanted.flatMap(({ line }) => members.filter((member) => holds(member, line))))];
  if (used.length > 0) {
    selection.add([block.end]);
    addMembers(selection, used, members);
  } else if (members.length > 0) {
    selection.addWhileFitting(linesIn(code).flatMap((line) => (isComment(lines[line - 1]) ? [] : [[line]])));
  } else {
    // In JavaScript the comment holds the types.
    selection.add(linesIn({ start: block.start, end: code.start }), limit * COMMENT_SHARE);
    addGist(selection, code, limit - selection.text.length);
  }
  return selection.text;
}

/** A call with the lines around it and the first line of its function. Undefined if not even the call fits. */
export function callListing(
  lines: readonly string[],
  caller: Definition,
  line: number,
  limit: number,
): string | undefined {
  const isModule = caller.name === '<module>';
  const body = isModule ? { start: 1, end: lines.length } : { start: caller.line, end: caller.endLine };
  for (let cut = 0; cut <= LINES_BEFORE_CALL; cut++) {
    const start = Math.min(line, Math.max(body.start, line - LINES_BEFORE_CALL + cut));
    const end = Math.max(line, Math.min(body.end, line + LINES_AFTER_CALL - Math.floor((cut * 2) / 3)));
    const shown = [...(isModule ? [] : [caller.line]), ...linesIn({ start, end })];
    const text = listing(lines, shown, isModule ? { start, end } : body);
    if (text.length <= limit) return text;
  }
  return undefined;
}
