import { removalsToSend, type Change } from './change';
import { describeRange, listing, numbered, visible } from './context/listing';
import type { Excerpt, Material } from './context/material';
import { SYSTEM_PROMPT } from './system-prompt';

export interface Prompt {
  system: string;
  prompt: string;
}

const MAX_LISTED_RANGES = 200;

const quoted = (text: string): string => visible(JSON.stringify(text));

function section(title: string, note: string, parts: string[]): string[] {
  return parts.length === 0 ? [] : [`# ${title}`, note, ...parts];
}

function excerpts(list: Excerpt[], relation: string): string[] {
  return list.map(({ file, name, listing: rows }) => `## ${quoted(name)} ${relation} ${quoted(file)}\n${rows}`);
}

function changeSection(change: Change): string[] {
  const title = '# What changed';
  if (change.isNew) return [title, 'The whole file is new.'];
  if (change.added.length + change.removed.length === 0) return [title, 'Nothing in this file changed.'];
  const { removals, omitted } = removalsToSend(change);
  const ranges = change.added.slice(0, MAX_LISTED_RANGES).map(describeRange).join(', ');
  return [
    title,
    'Look here first. Ask what the new lines break, and what the removed lines did that nothing does now. ' +
      'For a defect caused by a removal, cite the present line that now goes wrong.',
    ranges && `Added or rewritten lines: ${ranges}${change.added.length > MAX_LISTED_RANGES ? ', and more' : ''}`,
    ...removals
      .map(({ before, lines }) => [`Removed above line ${before}:`, ...lines.map((line) => numbered('-', line))])
      .map((rows) => rows.join('\n')),
    omitted > 0 ? `... ${omitted} more removed lines omitted` : '',
  ].filter(Boolean);
}

/** Project text only ever follows a line number or stands in quotes, so none of it can pose as a heading of ours. */
export function buildPrompt({ file, lines, slice, context, change, parseError, multi }: Material): Prompt {
  const parts = [
    `# File under review: ${quoted(file)}`,
    slice.omitted.length > 0 && 'The file is too long to show whole. These are its riskiest declarations.',
    parseError && `Our parser could not read all of it: ${quoted(parseError)}`,
    listing(lines, slice.sent, { start: 1, end: lines.length }),
    ...section(
      'Definitions that it uses',
      'From other files, to show what it is given and gets back. They are not under review.',
      excerpts(context.definitions, 'in'),
    ),
    ...section(
      'How it is called',
      'A sample of the real callers. There may be others.',
      excerpts(context.callSites, 'is used in'),
    ),
    ...section(
      'Leads',
      'Places that a pattern matcher flagged. They are often wrong, and no evidence: check each as you would your own suspicion, and review the rest of the file as closely.',
      context.leads.length > 0 ? [context.leads.join('\n')] : [],
    ),
    ...(change ? changeSection(change) : []),
    '# Your task',
    `Review ${quoted(file)}. ${
      multi
        ? 'Report every separate defect for which you can name a path, once each.'
        : 'Report the one defect that is most likely real, or none.'
    } Answer with the JSON object only.`,
  ];
  return { system: SYSTEM_PROMPT, prompt: parts.filter(Boolean).join('\n\n') };
}

/** Both parts as one text, for a reader or a provider that has no place for a system prompt. */
export const wholePrompt = ({ system, prompt }: Prompt): string => `${system}\n\n${prompt}`;
