import { z } from 'zod';
import type { FunctionFacts } from '../../../syntax/metrics';
import type { Prediction } from '../quote-check';
import { lastingDigest } from './answers';
import { Shelf } from './files';

const dismissals = new Shelf('dismissals', z.object({ dismissed: z.boolean(), savedAt: z.string() }));

/** The file that a finding is in. */
export interface Place {
  /** With links resolved, so that every spelling of a path agrees. */
  realFile: string;
  lines: readonly string[];
  functions: readonly FunctionFacts[];
}

/**
 * Names a finding by its kind, its function and the text of its line, so that a dismissal outlasts edits elsewhere,
 * a new wording and another provider. Twin lines are numbered, and so are the findings of one line, by `nth`.
 * One without a line is tied to the whole text.
 */
export function findingId(
  { pattern, line }: Pick<Prediction, 'pattern' | 'line'>,
  { realFile, lines, functions }: Place,
  nth = 0,
): string {
  if (line === null) return lastingDigest(realFile, pattern, '', lines.join('\n'));
  const bare = (text = ''): string => text.replace(/\s+/g, '');
  const ownerOf = (at: number): string =>
    functions
      .filter(({ startLine, endLine }) => startLine <= at && at <= endLine)
      .sort((a, b) => b.startLine - a.startLine)[0]?.name ?? '';
  const [owner, code] = [ownerOf(line), bare(lines[line - 1])];
  const twins = lines.slice(0, line - 1).filter((text, i) => bare(text) === code && ownerOf(i + 1) === owner).length;
  return lastingDigest(realFile, pattern, owner, code, ...(twins + nth > 0 ? [`${twins} ${nth}`] : []));
}

export const isDismissed = (id: string): boolean => dismissals.read(id)?.dismissed === true;

export function setDismissed(id: string, dismissed: boolean): void {
  dismissals.write(id, { dismissed, savedAt: new Date().toISOString() });
}
