import { numbered, quoted, splitLines } from '../../predict';
import { listingOf, type Excerpt, type Material } from './material';

// Text of the project, of a claim or of a run only ever follows a line number or stands in quotes, so none can pose as ours.

export const scriptListing = (script: string): string =>
  splitLines(script)
    .map((text, i) => numbered(i + 1, text))
    .join('\n');

const excerpts = (list: Excerpt[]): string[] =>
  list.map((excerpt) => `## ${quoted(excerpt.file)}\n${listingOf(excerpt)}`);

export function projectSections({ source, line, callers, definitions, hasContext }: Material, claim: string): string[] {
  const noCallers = hasContext
    ? 'None was found in other files. A framework may call it, or nothing.'
    : 'Other files are withheld.';
  return [
    `# File under review: ${quoted(source.file)}`,
    listingOf(source),
    '# Its callers, and theirs',
    ...(callers.length > 0 ? ['A sample. There may be others.', ...excerpts(callers)] : [noCallers]),
    ...(definitions.length > 0 ? ['# Definitions and types that it uses', ...excerpts(definitions)] : []),
    `# The claim, about line ${line}`,
    quoted(claim),
  ];
}
