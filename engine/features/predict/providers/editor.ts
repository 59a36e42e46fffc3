import { messageOf } from '../../../base/errors';
import { failureFrom } from '../failure';
import type { Reply, Request, Reviewer } from './provider';

export type AskEditor = (request: Request, signal?: AbortSignal) => Promise<Reply>;

/** One of the editor's own language models. */
export function editorReviewer(askEditor: AskEditor, model?: string): Reviewer {
  return {
    id: 'editor',
    name: "The editor's model",
    signIn: "Sign in to the editor's model provider, and allow Faultline to use it.",
    model,
    ask: (prompt, signal) =>
      // A model that ignores cancellation must not hold up the call.
      new Promise((resolve, reject) => {
        signal.addEventListener('abort', () => reject(signal.reason), { once: true });
        askEditor({ ...prompt, model }, signal).then(resolve, (error) => reject(failureFrom(messageOf(error))));
      }),
  };
}
