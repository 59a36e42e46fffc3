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
 * a new wording and another provider. One without a line is tied to the whole text.
 */
export function findingId({ pattern, line }: Prediction, { realFile, lines, functions }: Place): string {
  if (line === null) return lastingDigest(realFile, pattern, '', lines.join('\n'));
  const around = functions.filter(({ startLine, endLine }) => startLine <= line && line <= endLine);
  const innermost = around.sort((a, b) => b.startLine - a.startLine)[0];
  return lastingDigest(realFile, pattern, innermost?.name ?? '', (lines[line - 1] ?? '').replace(/\s+/g, ''));
}

export const isDismissed = (id: string): boolean => dismissals.read(id)?.dismissed === true;

export function setDismissed(id: string, dismissed: boolean): void {
  dismissals.write(id, { dismissed, savedAt: new Date().toISOString() });
}
