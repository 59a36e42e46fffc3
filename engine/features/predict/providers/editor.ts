import { messageOf } from '../../../base/errors';
import { failureFrom } from '../failure';
import type { Provider, Reply, Request, Reviewer } from './provider';

export type AskEditor = (request: Request, signal?: AbortSignal) => Promise<Reply>;

export const editor: Provider<'editor'> = {
  id: 'editor',
  label: "the editor's model",
  description: "The editor's own language models, such as those of GitHub Copilot.",
};

/** One of the editor's own language models. */
export function editorReviewer(askEditor: AskEditor, model?: string): Reviewer<'editor'> {
  return {
    id: editor.id,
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
