import { plural } from '../../base/plural';
import { quoted, section, type Topic } from '../predict';
import type { Note } from './analysis';
import { ANSWER_FORMAT, type Answer } from './answer';
import type { Related } from './context';
import type { FileDiff } from './diffs';
import { SYSTEM_PROMPT } from './system-prompt';

const MAX_NAMED_FILES = 25;

/** All that a model is first shown of one part of a change. */
export interface Part {
  intent: string;
  diffs: FileDiff[];
  related: Related[];
  notes: Note[];
  /** Every file of the change, in this part or not. */
  changed: readonly string[];
  sendsContext: boolean;
}

function diffSection({ file, change, from, rows }: FileDiff): string {
  const body = rows.length > 0 ? rows.join('\n') : 'Its text is the same.';
  return `## ${quoted(file)} (${from === undefined ? change : `renamed from ${quoted(from)}`})\n${body}`;
}

/** Project text only ever follows a line number or stands in quotes, so none of it can pose as a heading of ours. */
function promptOf({ intent, diffs, related, notes, changed }: Part): string {
  const others = changed.filter((file) => !diffs.some((diff) => diff.file === file));
  const more = others.length > MAX_NAMED_FILES ? `, and ${plural(others.length - MAX_NAMED_FILES, 'more file')}` : '';
  const excerpts = (headings: Related['heading'][], title: (one: Related) => string): string[] =>
    related.filter(({ heading }) => headings.includes(heading)).map((one) => `## ${title(one)}\n${one.listing}`);
  return [
    ...section('What its author says it does', '', intent ? [quoted(intent)] : []),
    ...section('The change', '', diffs.map(diffSection)),
    others.length > 0 &&
      `Also changed, and not shown here: ${others.slice(0, MAX_NAMED_FILES).map(quoted).join(', ')}${more}.`,
    ...section(
      'What the new lines call',
      '',
      excerpts(['callee'], ({ name, file }) => `${quoted(name)} in ${quoted(file)}`),
    ),
    ...section(
      'Callers of changed functions',
      'A sample. There may be others.',
      excerpts(
        ['touched caller', 'untouched caller'],
        ({ name, file, heading }) => `${quoted(name)}: ${heading} in ${quoted(file)}`,
      ),
    ),
    ...section(
      'What static analysis found',
      '',
      notes.length > 0 ? [notes.map(({ text }) => `- ${text}`).join('\n')] : [],
    ),
  ]
    .filter(Boolean)
    .join('\n\n');
}

/** A later round only judges findings, so it is sent only the files that they name. */
function narrowed(part: Part, { findings }: Answer): Part {
  const named = new Set(findings.flatMap(({ file, alsoAt }) => [file, ...alsoAt.map((place) => place.file)]));
  for (const { file, about } of part.related) if (findings.some((finding) => finding.file === file)) named.add(about);
  const diffs = part.diffs.filter(({ file }) => named.has(file));
  if (diffs.length === 0) return part;
  return { ...part, diffs, related: part.related.filter(({ about }) => named.has(about)), notes: [] };
}

export function topicOf(part: Part): Topic<Answer> {
  return {
    question: (latest) => ({
      system: SYSTEM_PROMPT,
      prompt: promptOf(latest ? narrowed(part, latest) : part),
      format: ANSWER_FORMAT,
    }),
    task: 'Review the change. Answer with the JSON object only.',
    files: new Set(part.diffs.map(({ file }) => file)),
    sendsContext: part.sendsContext,
  };
}
