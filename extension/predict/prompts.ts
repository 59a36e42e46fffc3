import path from 'node:path';
import { InputError, plural } from '../../engine';
import { withProgress } from '../shell/commands';
import type { Preview, Reviewer } from '../shell/sending';
import type { Services } from '../shell/services';
import { requestFor, type Request } from './reviewer';

/** The prompts as they would be sent, and what they would cost. */
export async function previewOf({ engine }: Services, reviewer: Reviewer, requests: Request[]): Promise<Preview> {
  const previews = await withProgress('Preparing the prompt', (task) =>
    Promise.all(requests.map((request) => engine.call('previewPrompts', requestFor(reviewer, request), task))),
  );
  const prompts = previews.flatMap((preview) => preview.prompts);
  const [first] = prompts;
  if (!first) {
    const cause = previews.flatMap(({ failures }) => failures)[0]?.error;
    const idle =
      reviewer.options.provider === 'local' ? 'the provider is the local detectors' : 'there is no code to review';
    throw new InputError(cause ?? `Nothing would be sent: ${idle}.`);
  }
  const unsaved = prompts.filter(({ saved }) => !saved);
  const sum = (count: (prompt: (typeof prompts)[number]) => number): number =>
    unsaved.reduce((total, one) => total + count(one), 0);
  const [saved, masked] = [prompts.length - unsaved.length, sum((prompt) => prompt.masked)];
  const notes = [
    unsaved.length > 0 &&
      `That is ${plural(
        sum(({ text }) => text.length),
        'character',
      )}.`,
    masked > 0 && `${plural(masked, 'secret')} in it will be masked.`,
    saved > 0 && `A saved verdict covers ${plural(saved, 'file')} at no cost.`,
  ];
  const cost = { calls: unsaved.length, notes: [notes.filter(Boolean).join(' ')] };
  if (prompts.length === 1) return { ...cost, name: `Prompt for ${path.basename(first.file)}.txt`, text: first.text };
  const parts = prompts.map(({ file, text }, i) => `━━━━━━━━ Prompt ${i + 1} of ${prompts.length}: ${file}\n${text}`);
  return { ...cost, name: 'Prompts.txt', text: parts.join('\n\n') };
}
