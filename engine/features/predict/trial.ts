import { splitLines } from './context/listing';
import { firstQuestion } from './lookups/inquiry';
import type { Prompt } from './model/prompt';
import { topicOf } from './prompt';

const SOURCE = 'export function last(items) {\n  return items[items.length];\n}\n';

/** A review of three lines of our own, to try a provider without sending any of the user's code. */
export function trialPrompt(): Prompt {
  const lines = splitLines(SOURCE);
  return firstQuestion(
    topicOf({
      file: 'trial.js',
      lines,
      slice: { sent: new Set(lines.map((_, i) => i + 1)), omitted: [] },
      context: { definitions: [], callSites: [], leads: [], omitted: 0 },
      multi: false,
    }),
  );
}
