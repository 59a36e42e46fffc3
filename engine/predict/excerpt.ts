import type { Definition } from '../graph/model';
import type { Block, Outline } from '../syntax/outline';
import { holds, linesIn, listing, numbered, type Range } from './listing';

/** Another file of the project, as far as context needs it. */
export interface OtherFile {
  lines: readonly string[];
  outline: Outline;
}

/** Room for the row that marks a gap. */
const MARK_LENGTH = 32;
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

/** The lines from `from` on that fit together with `kept`. */
function beginning(lines: readonly string[], from: Range, kept: readonly number[], room: number): number[] {
  const cost = (line: number): number => numbered(line, lines[line - 1] ?? '').length + 1;
  let left = room - kept.reduce((sum, line) => sum + cost(line), 0);
  const taken: number[] = [];
  for (let line = from.start; line <= from.end && (left -= cost(line)) >= 0; line++) taken.push(line);
  return [...kept, ...taken];
}

/** Its first lines. The comment above it goes first when it would crowd out the code. */
function opening(lines: readonly string[], block: Range, firstCodeLine: number, limit: number): string {
  const comment = listing(lines, linesIn({ start: block.start, end: firstCodeLine - 1 }), { start: 1, end: 0 });
  const whole = { start: comment.length > limit / 3 ? firstCodeLine : block.start, end: block.end };
  const shown = beginning(lines, whole, [], limit - MARK_LENGTH);
  if (shown.includes(firstCodeLine)) return listing(lines, shown, whole);
  const cut = numbered(firstCodeLine, lines[firstCodeLine - 1] ?? '').slice(0, Math.max(0, limit - MARK_LENGTH));
  return `${cut}\n... the rest omitted`;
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

/** A definition in at most `limit` characters. If it is too long, `wanted` are the members that matter. */
export function definitionListing(
  { lines, outline }: OtherFile,
  definition: Definition,
  wanted: readonly Definition[],
  limit: number,
): string {
  const block = blockOf(outline, definition);
  if (block.end - block.start < limit) {
    const whole = listing(lines, linesIn(block), block);
    if (whole.length <= limit) return whole;
  }
  const members = block.members ?? [];
  const used = [...new Set(wanted.flatMap(({ line }) => members.filter((member) => holds(member, line))))];
  const [first] = wanted;
  if (!first || used.length === 0) return opening(lines, block, definition.startLine, limit);

  const range = { start: definition.startLine, end: block.end };
  const head = { start: definition.line, end: Math.min((members[0]?.start ?? 0) - 1, definition.line + 2) };
  let shown = [...new Set([definition.line, ...linesIn(head), block.end])];
  const fits = (more: number[]): boolean => listing(lines, more, range).length <= limit;
  const take = (member: Range): boolean => {
    const more = [...shown, ...linesIn(member)];
    if (more.length > limit || !fits(more)) return false;
    shown = more;
    return true;
  };
  if (!fits(shown)) return opening(lines, block, definition.startLine, limit);
  const bare = (member: Block): Range => ({
    start: wanted.find(({ line }) => holds(member, line))?.startLine ?? member.start,
    end: member.end,
  });
  const tooLong = used.filter((member) => !take(member) && !take(bare(member)));
  for (const [i, member] of tooLong.entries()) {
    const left = limit - listing(lines, shown, range).length - MARK_LENGTH;
    const lead = beginning(lines, bare(member), [], left / (tooLong.length - i));
    if (fits([...shown, ...lead])) shown = [...shown, ...lead];
  }
  for (const member of support(used, members)) take(member);
  return listing(lines, shown, range);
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
