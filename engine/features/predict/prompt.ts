import { ANSWER_FORMAT, INVESTIGATING_FORMAT, type Answer } from './answer';
import { removalsToSend, type Change } from './change';
import { describeRange, listing, numbered, quoted } from './context/listing';
import type { Excerpt, Material } from './context/material';
import type { Topic } from './lookups/inquiry';
import { LOOKUP_FORMS } from './lookups/lookup';
import { SYSTEM_PROMPT } from './system-prompt';

const MAX_LISTED_RANGES = 200;

const MAX_FAILURE_LENGTH = 8000;

export function section(title: string, note: string, parts: string[]): string[] {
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

function failureSection(failure = ''): string[] {
  const rows = failure.slice(0, MAX_FAILURE_LENGTH).trim().split('\n');
  const cut = failure.length > MAX_FAILURE_LENGTH ? '\n... the rest omitted' : '';
  const text = rows.map((row) => numbered('!', row)).join('\n') + cut;
  return section(
    'A failure that happened',
    'As it was logged, perhaps by an older version of the code.',
    failure ? [text] : [],
  );
}

function taskOf({ file, multi, failure }: Material): string {
  const wanted = failure
    ? 'Report the defect that caused the failure, at the line that has to change, which may not be the line that threw. Report nothing that is unrelated to it.'
    : multi
      ? 'Report every separate defect for which you can name a path, once each.'
      : 'Report the separate defects that are most likely real, at most eight, or none.';
  return `Review ${quoted(file)}. ${wanted} Answer with the JSON object only.`;
}

/** Project text only ever follows a line number or stands in quotes, so none of it can pose as a heading of ours. */
function promptOf({ file, lines, slice, context, change, parseError, failure }: Material): string {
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
    ...failureSection(failure),
  ];
  return parts.filter(Boolean).join('\n\n');
}

export function topicOf(material: Material): Topic<Answer> {
  const question = material.investigate
    ? { system: `${SYSTEM_PROMPT}\n\n${LOOKUP_FORMS}`, format: INVESTIGATING_FORMAT }
    : { system: SYSTEM_PROMPT, format: ANSWER_FORMAT };
  return {
    question: () => ({ ...question, prompt: promptOf(material) }),
    task: taskOf(material),
    files: new Set([material.file]),
    sendsContext: material.investigate !== 'this file',
  };
}
