import type { CallEdge, Definition } from '../../../semantics/symbols/model';
import type { Finding } from '../../findings';
import { callListing, definitionListing, type OtherFile } from './excerpt';
import { visible } from './listing';
import type { Context, Excerpt } from './material';

export const CONTEXT_LIMITS = {
  leastCharacters: 1000,
  mostCharacters: 16_000,
  definitions: 12,
  definitionCharacters: 3000,
  files: 24,
  callSites: 3,
  leads: 8,
};

/** What each may take before the definitions have had their turn. */
const LEAD_SHARE = 0.25;
const CALL_SITE_SHARE = 0.3;

/** Fewer definitions that can be read are worth more than many cut shorter than this. */
const shortestCut = (budget: number): number => Math.min(budget, 900, Math.max(350, budget / 6));
const MAX_CALL_SITE_CHARACTERS = 900;
const MIN_CALL_SITE_CHARACTERS = 250;
const MAX_LEAD_CHARACTERS = 240;

/** Each list is in order of importance. */
export interface Candidates {
  definitions: readonly Definition[];
  calls: readonly CallEdge[];
  leads: readonly Finding[];
  files: ReadonlyMap<string, OtherFile>;
}

/** A class, object or type with the members that are used of it, or a definition that stands alone. */
interface Subject {
  definition: Definition;
  members: Definition[];
}

export function contextBudget(sourceCharacters: number): number {
  return Math.min(CONTEXT_LIMITS.mostCharacters, Math.max(CONTEXT_LIMITS.leastCharacters, sourceCharacters));
}

const encloses = (outer: Definition, inner: Definition): boolean =>
  outer.file === inner.file && outer.startLine <= inner.startLine && inner.endLine <= outer.endLine;

function subjectsOf(definitions: readonly Definition[]): Subject[] {
  const subjects = new Map<string, Subject>();
  for (const used of definitions) {
    const { owner } = used;
    const definition = owner && owner.name !== '<module>' && encloses(owner, used) ? owner : used;
    const key = `${definition.file}:${definition.startLine}-${definition.endLine}`;
    const subject = subjects.get(key) ?? { definition, members: [] };
    subjects.set(key, subject);
    if (definition !== used) subject.members.push(used);
  }
  // A logger is called everywhere, and explains no failure.
  const isLogger = ({ definition }: Subject): number => Number(/logger|^log$/i.test(definition.name));
  return [...subjects.values()].sort((a, b) => isLogger(a) - isLogger(b));
}

const sizeOf = (excerpts: readonly Excerpt[]): number => excerpts.reduce((sum, { listing }) => sum + listing.length, 0);

/** The greatest length to which all must be cut so that they fit together. Short ones leave their room to the others. */
function evenCut(sizes: readonly number[], budget: number): number {
  let left = budget;
  for (const [i, size] of [...sizes].sort((a, b) => a - b).entries()) {
    const share = Math.floor(left / (sizes.length - i));
    if (size > share) return share;
    left -= size;
  }
  return CONTEXT_LIMITS.definitionCharacters;
}

function definitionExcerpts(subjects: readonly Subject[], files: Candidates['files'], budget: number): Excerpt[] {
  const excerptsAt = (chosen: readonly Subject[], limit: number): Excerpt[] =>
    chosen.flatMap(({ definition, members }) => {
      const { file, name } = definition;
      const other = files.get(file);
      return other ? [{ file, name, listing: definitionListing(other, definition, members, limit) }] : [];
    });
  const chosen: Subject[] = [];
  const sizes: number[] = [];
  for (const subject of subjects) {
    if (chosen.length === CONTEXT_LIMITS.definitions) break;
    const size = sizeOf(excerptsAt([subject], CONTEXT_LIMITS.definitionCharacters));
    const readable = evenCut([...sizes, size], budget) >= shortestCut(budget);
    if (size === 0 || !readable) continue;
    chosen.push(subject);
    sizes.push(size);
  }
  const cut = excerptsAt(chosen, evenCut(sizes, budget));
  // Cuts fall between lines and members, and the room that this leaves goes to the most important.
  let spare = budget - sizeOf(cut);
  return cut.flatMap(({ listing }, i) => {
    const limit = Math.min(CONTEXT_LIMITS.definitionCharacters, listing.length + spare);
    const fuller = excerptsAt(chosen.slice(i, i + 1), limit);
    spare -= sizeOf(fuller) - listing.length;
    return fuller.filter((excerpt) => excerpt.listing !== '');
  });
}

/** One caller of each function comes before a second caller of any. */
function callExcerpts({ calls, files }: Candidates, budget: number): Excerpt[] {
  const firsts = calls.filter(({ to }, i) => calls.findIndex((other) => other.to.line === to.line) === i);
  const excerpts: Excerpt[] = [];
  const shown = new Set<string>();
  for (const { from, to, lines } of new Set([...firsts, ...calls])) {
    const open = Math.min(CONTEXT_LIMITS.callSites, calls.length) - excerpts.length;
    const [other, line] = [files.get(from.file), lines[0]];
    if (open === 0) break;
    if (!other || line === undefined || shown.has(`${from.file}:${line}`)) continue;
    const left = budget - sizeOf(excerpts);
    const limit = Math.min(left, MAX_CALL_SITE_CHARACTERS, Math.max(MIN_CALL_SITE_CHARACTERS, left / open));
    const listing = callListing(other.lines, from, line, limit);
    if (listing === undefined) continue;
    excerpts.push({ file: from.file, name: to.name, listing });
    for (const [, number] of listing.matchAll(/^(\d+)\|/gm)) shown.add(`${from.file}:${number}`);
  }
  return excerpts;
}

/** Without their scores, which would anchor the model's own. */
function leadRows(leads: readonly Finding[], budget: number): string[] {
  let left = budget;
  return leads
    .slice(0, CONTEXT_LIMITS.leads)
    .map(({ line, reason }) => `- line ${line}: ${visible(reason)}`)
    .map((row) => (row.length > MAX_LEAD_CHARACTERS ? `${row.slice(0, MAX_LEAD_CHARACTERS - 1)}…` : row))
    .filter((row) => (left -= row.length) >= 0);
}

/** Shares the budget between what the file uses, how it is used, and what the detectors suspect. */
export function buildContext(candidates: Candidates, budget: number): Context {
  const subjects = subjectsOf(candidates.definitions);
  const alone = subjects.length + candidates.calls.length === 0;
  const leads = leadRows(candidates.leads, alone ? budget : budget * LEAD_SHARE);
  const left = budget - leads.join('').length;
  const reserved = sizeOf(callExcerpts(candidates, budget * CALL_SITE_SHARE));
  const definitions = definitionExcerpts(subjects, candidates.files, left - reserved);
  const callSites = callExcerpts(candidates, left - sizeOf(definitions));
  return { definitions, callSites, leads, omitted: subjects.length - definitions.length };
}
