import { InputError } from '../../base/errors';
import type { Task } from '../../base/task';
import type { Workspace } from '../../store/workspace';
import { locateOpenFile } from '../findings';

/**
 * The lines above which a `//` comment would become text. Between JSX tags a comment in braces will do. Any other such
 * line has the 1-based columns at which it can be broken in two.
 */
export type TextLines = Record<number, 'jsx' | number[]>;

declare module '../../store/layer' {
  interface Layers {
    textLines: TextLines;
  }
}

/** What to insert on the finding's line, in two parts with room for the reason between them. */
export interface Insertion {
  column: number;
  before: string;
  after: string;
}

/** The comment that silences a detector's finding, and leaves what the program does as it is. */
export async function ignoreComment(
  { file: name, line, column = 1, detector }: { file: string; line: number; column?: number; detector: string },
  workspace: Workspace,
  task: Task,
): Promise<Insertion> {
  const { snapshot, file } = locateOpenFile({ file: name, reuseListing: true }, workspace);
  await snapshot.load([file], ['textLines'], task);
  const lines = file.facts('textLines');
  if (!lines) throw new InputError(`${file.path} ${file.problemWith('textLines')}.`);
  const indent = /^\s*/.exec(snapshot.text(file).text?.split('\n')[line - 1] ?? '')?.[0] ?? '';
  const words = `faultline-ignore ${detector}: `;
  const kind = lines[line];
  if (kind === undefined) return { column: 1, before: `${indent}// ${words}`, after: '\n' };
  if (kind === 'jsx') return { column: 1, before: `${indent}{/* ${words}`, after: ' */}\n' };
  const lastBreak = kind.findLast((candidate) => candidate <= column);
  if (lastBreak === undefined)
    throw new InputError(`A comment on line ${line} would change the text around it. Dismiss this finding instead.`);
  return { column: lastBreak, before: `/* ${words}`, after: ` */\n${indent}` };
}
